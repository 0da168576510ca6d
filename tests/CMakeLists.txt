find_package(Catch2 2.13 REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS support/*.cpp engine/*.cpp agent/*.cpp)
add_executable(waymark-tests ${sources})
target_include_directories(waymark-tests PRIVATE .)
target_compile_definitions(waymark-tests PRIVATE FORMATS_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/formats")
# The code under test is optimised; the tests themselves only need to compile quickly.
target_compile_options(waymark-tests PRIVATE -O0)
target_link_libraries(waymark-tests PRIVATE waymark_lab Catch2::Catch2)

add_library(waymark-tap MODULE tap/tap.cpp)
set_target_properties(waymark-tap PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
target_link_libraries(waymark-tap PRIVATE PkgConfig::zmq ${CMAKE_DL_LIBS})
