# Adds the OpenCL driver, or its absence, to parampm_core. It needs only the headers: the library is
# loaded at run time, and the kernels are compiled then.
set(PARAMPM_OPENCL AUTO CACHE STRING "Build the OpenCL backend: ON, OFF, or AUTO if its headers are found")

if(PARAMPM_OPENCL)
  find_path(PARAMPM_OPENCL_HEADERS CL/cl_version.h HINTS ${CUDAToolkit_INCLUDE_DIRS}
    DOC "The directory that holds CL/cl.h")
  if(NOT PARAMPM_OPENCL_HEADERS AND NOT PARAMPM_OPENCL STREQUAL "AUTO")
    message(FATAL_ERROR "PARAMPM_OPENCL is ON, but the OpenCL headers were not found. "
      "Install them (opencl-c-headers on Debian), or set PARAMPM_OPENCL_HEADERS.")
  endif()
endif()

if(NOT PARAMPM_OPENCL OR NOT PARAMPM_OPENCL_HEADERS)
  message(STATUS "ParaMPM: building without the OpenCL backend")
  target_sources(parampm_core PRIVATE backends/gpu/opencl/absent.c)
  return()
endif()
message(STATUS "ParaMPM: building the OpenCL backend")

file(GLOB_RECURSE kernel_headers CONFIGURE_DEPENDS
  backends/*.h include/*.h math/*.h model/*.h physics/*.h support/*.h)
set(kernel_text "${CMAKE_CURRENT_BINARY_DIR}/opencl_source.c")
add_custom_command(OUTPUT "${kernel_text}"
  COMMAND "${CMAKE_COMMAND}" "-DSOURCES=${CMAKE_CURRENT_SOURCE_DIR}" "-DOUTPUT=${kernel_text}"
          -P "${CMAKE_CURRENT_LIST_DIR}/embed.cmake"
  DEPENDS ${kernel_headers} backends/gpu/opencl/embed.cmake backends/gpu/opencl/prelude.cl VERBATIM)

set(opencl_sources devices.c driver.c library.c program_cache.c programs.c)
list(TRANSFORM opencl_sources PREPEND backends/gpu/opencl/)
target_sources(parampm_core PRIVATE ${opencl_sources} "${kernel_text}")
target_include_directories(parampm_core SYSTEM PRIVATE "${PARAMPM_OPENCL_HEADERS}")
set(opencl_libraries ${CMAKE_DL_LIBS} pthread)
set_property(GLOBAL PROPERTY PARAMPM_WITH_OPENCL ON)
