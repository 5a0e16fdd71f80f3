# Sets cuda_parts, the object libraries of the CUDA backend or of its absence, and
# cuda_libraries and cuda_link_options.
set(PARAMPM_CUDA AUTO CACHE STRING "Build the CUDA backend: ON, OFF, or AUTO if nvcc is found")

set(host_sources binning.c cuda.c device.c passes.c sharing.c)
list(TRANSFORM host_sources PREPEND "${CMAKE_CURRENT_LIST_DIR}/")
set_property(GLOBAL PROPERTY PARAMPM_CUDA_HOST_SOURCES ${host_sources})

set(with_cuda ${PARAMPM_CUDA})
if(PARAMPM_CUDA STREQUAL "AUTO")
  include(CheckLanguage)
  check_language(CUDA)
  find_package(CUDAToolkit 11.8 QUIET)
  if(NOT CMAKE_CUDA_COMPILER OR NOT CUDAToolkit_FOUND)
    set(with_cuda OFF)
  endif()
endif()

if(NOT with_cuda)
  message(STATUS "ParaMPM: building without the CUDA backend")
  parampm_add_objects(parampm_no_cuda backends/gpu/cuda/absent.c)
  set(cuda_parts parampm_no_cuda)
  return()
endif()

if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  # 8.0 serves up to 8.9. The last gives PTX too, which later GPUs compile when they load it.
  set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90 CACHE STRING "GPUs to build for")
endif()
enable_language(CUDA)
find_package(CUDAToolkit 11.8 REQUIRED)
message(STATUS "ParaMPM: building the CUDA backend for ${CMAKE_CUDA_ARCHITECTURES}")

parampm_add_objects(parampm_cuda_host ${host_sources})
target_include_directories(parampm_cuda_host SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})

parampm_add_objects(parampm_cuda_sort backends/gpu/cuda/sort_scan.cu)
set(device_parts parampm_cuda_sort)
# With PARAMPM_WERROR, as in CI, a kernel that spills a register on any architecture fails the build.
parampm_add_variants(device_parts parampm_cuda SOURCES backends/gpu/cuda/kernels.cu
  OPTIONS -lineinfo -Xptxas=--warn-on-spills,--warn-on-local-memory-usage
          $<$<BOOL:${PARAMPM_WERROR}>:-Xptxas=--warning-as-error>)
set_target_properties(${device_parts} PROPERTIES CUDA_STANDARD 17 CUDA_VISIBILITY_PRESET hidden)
foreach(part IN LISTS device_parts)
  target_compile_options(${part} PRIVATE $<$<BOOL:${PARAMPM_WERROR}>:-Werror=all-warnings>)
endforeach()

set(cuda_parts parampm_cuda_host ${device_parts})
# The static runtime needs no driver until it is called, so one build serves machines with none.
set(cuda_libraries CUDA::cudart_static stdc++)
# CMake also names the runtime itself, and does not tell a C link where that is.
set(cuda_link_options "-L${CUDAToolkit_LIBRARY_DIR}")
set_property(GLOBAL PROPERTY PARAMPM_WITH_CUDA ON)
