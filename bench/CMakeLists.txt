pkg_check_modules(xapian REQUIRED IMPORTED_TARGET xapian-core>=1.4)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS lab/*.cpp)
list(FILTER sources EXCLUDE REGEX "/main.cpp$")
add_library(waymark_lab STATIC ${sources})
waymark_folder(waymark_lab)
target_link_libraries(waymark_lab PUBLIC waymark_agent PRIVATE PkgConfig::xapian SQLite::SQLite3)

# `waymark-lab speed` builds the Tantivy driver when it needs it, so that nothing else needs Rust.
set_source_files_properties(lab/speed/tantivy_engine.cpp PROPERTIES COMPILE_DEFINITIONS
  "TANTIVY_SOURCE=\"${CMAKE_CURRENT_SOURCE_DIR}/tantivy\";TANTIVY_BUILD=\"${CMAKE_CURRENT_BINARY_DIR}/tantivy\"")

add_executable(waymark-lab lab/main.cpp)
waymark_folder(waymark-lab)
target_link_libraries(waymark-lab PRIVATE waymark_lab CLI11::CLI11)
