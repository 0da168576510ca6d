file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(waymark_engine STATIC ${sources})
waymark_folder(waymark_engine)
# Their loops are written for the vectoriser.
set_source_files_properties(index/postings_writer.cpp search/range_bounds.cpp search/rare_pages.cpp search/scan.cpp
  PROPERTIES COMPILE_OPTIONS "-O3;-fno-trapping-math")
target_link_libraries(waymark_engine
  PUBLIC waymark_schemas fmt::fmt absl::flat_hash_map absl::inlined_vector absl::strings
  PRIVATE simdjson::simdjson Boost::date_time CURL::libcurl ICU::uc PkgConfig::sodium SQLite::SQLite3
          tomlplusplus::tomlplusplus PkgConfig::xxhash PkgConfig::zstd ${CLD2_LIBRARY} ${STEMMER_LIBRARY})
