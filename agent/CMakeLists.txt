file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/agent/cli/[^/]*$")
add_library(waymark_agent STATIC ${sources})
waymark_folder(waymark_agent)
target_link_libraries(waymark_agent
  PUBLIC waymark_engine waymark_platform nlohmann_json::nlohmann_json
  PRIVATE absl::strings absl::time CURL::libcurl ICU::uc PkgConfig::gumbo PkgConfig::sodium PkgConfig::zmq
    pugixml::pugixml SQLite::SQLite3 ZLIB::ZLIB)

file(GLOB sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(waymark ${sources})
waymark_folder(waymark)
target_link_libraries(waymark PRIVATE waymark_agent CLI11::CLI11)
