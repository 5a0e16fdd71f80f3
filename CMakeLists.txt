cmake_minimum_required(VERSION 3.21)
project(ParaMPM VERSION 0.1.0 LANGUAGES C)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES AND PROJECT_IS_TOP_LEVEL)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(plugin_default AUTO)
else()
  set(plugin_default OFF)
endif()

set(PARAMPM_PLUGIN ${plugin_default} CACHE STRING
  "Build the ParaView plugin: ON, OFF, or AUTO if ParaView is found")
set_property(CACHE PARAMPM_PLUGIN PROPERTY STRINGS AUTO ON OFF)
option(PARAMPM_TESTS "Build the tests and the benchmark" ${PROJECT_IS_TOP_LEVEL})
option(PARAMPM_WERROR "Treat compiler warnings as errors" OFF)
option(PARAMPM_SANITIZE "Build with ASan and UBSan, for the C tests" OFF)
if(PARAMPM_SANITIZE)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  add_compile_options("$<$<COMPILE_LANGUAGE:C>:${sanitizers}>")
  add_link_options(${sanitizers})
endif()

add_subdirectory(src)

if(PARAMPM_PLUGIN)
  include(Plugin/FindAndBuild.cmake)
endif()

if(PARAMPM_TESTS)
  enable_testing()
  add_subdirectory(tests)
  if(TARGET ParaMPM)
    add_subdirectory(tests/paraview)
  endif()
endif()
