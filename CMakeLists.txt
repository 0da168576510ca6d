cmake_minimum_required(VERSION 3.22)
project(Waymark VERSION 0.1.0 LANGUAGES CXX)

option(WAYMARK_TESTS "Build the tests" OFF)
option(WAYMARK_WERROR "Treat warnings in the source as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

include(GNUInstallDirs)
include(cmake/dependencies.cmake)

# Each folder is a target whose headers are visible only to the targets that link it.
function(waymark_folder target)
  target_include_directories(${target} PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers
    -fstack-protector-strong $<$<BOOL:${WAYMARK_WERROR}>:-Werror>)
endfunction()

add_subdirectory(schemas)
add_subdirectory(platform)
add_subdirectory(engine)
add_subdirectory(agent)
add_subdirectory(native-messaging)
add_subdirectory(bench)
if(WAYMARK_TESTS)
  add_subdirectory(tests)
endif()

install(TARGETS waymark waymark-host)
