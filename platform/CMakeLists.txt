file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(waymark_platform STATIC ${sources})
waymark_folder(waymark_platform)
target_link_libraries(waymark_platform PUBLIC Threads::Threads PRIVATE PkgConfig::systemd)
