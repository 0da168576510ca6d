file(GLOB sources CONFIGURE_DEPENDS lab/*.cpp)
list(FILTER sources EXCLUDE REGEX "/main.cpp$")
add_library(waymark_lab STATIC ${sources})
waymark_folder(waymark_lab)
target_link_libraries(waymark_lab PUBLIC waymark_agent)

add_executable(waymark-lab lab/main.cpp)
waymark_folder(waymark-lab)
target_link_libraries(waymark-lab PRIVATE waymark_lab CLI11::CLI11)
