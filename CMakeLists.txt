cmake_minimum_required(VERSION 3.21)
project(ParaMPM VERSION 0.1.0 LANGUAGES C)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES AND PROJECT_IS_TOP_LEVEL)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(PARAMPM_PLUGIN AUTO CACHE STRING "Build the ParaView plugin: ON, OFF, or AUTO if ParaView is found")
option(PARAMPM_TESTS "Build the tests and the benchmark" ${PROJECT_IS_TOP_LEVEL})
option(PARAMPM_WERROR "Treat compiler warnings as errors" OFF)

add_subdirectory(src)

if(PARAMPM_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
