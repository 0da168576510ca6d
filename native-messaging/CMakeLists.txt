add_executable(waymark-host main.cpp)
waymark_folder(waymark-host)
target_link_libraries(waymark-host PRIVATE waymark_platform nlohmann_json::nlohmann_json)
