# The C library. It needs only a C compiler that has OpenMP.
find_package(OpenMP REQUIRED COMPONENTS C)

add_library(parampm_warnings INTERFACE)
target_compile_options(parampm_warnings INTERFACE
  "$<$<COMPILE_LANGUAGE:C,CXX>:-Wall;-Wextra;-Wshadow;$<$<BOOL:${PARAMPM_WERROR}>:-Werror>>")

# Adds sources to the library, as an object library with its own flags.
function(parampm_add_objects name)
  add_library(${name} OBJECT ${ARGN})
  set_target_properties(${name} PROPERTIES
    C_STANDARD 11 C_EXTENSIONS OFF C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
  target_include_directories(${name} PRIVATE "${PROJECT_SOURCE_DIR}/src" "${PROJECT_SOURCE_DIR}/src/include")
  target_compile_definitions(${name} PRIVATE _DEFAULT_SOURCE)
  target_link_libraries(${name} PRIVATE parampm_warnings)
endfunction()

# Builds sources once for each dimension and precision. Appends the targets to the list named `into`.
function(parampm_add_variants into name)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "SOURCES;OPTIONS")
  set(bytes_single 4)
  set(bytes_double 8)
  foreach(dimension 3 2)
    foreach(precision single double)
      set(target ${name}_${dimension}d_${precision})
      parampm_add_objects(${target} ${arg_SOURCES})
      target_compile_definitions(${target} PRIVATE
        MPM_DIM=${dimension} MPM_SCALAR_BYTES=${bytes_${precision}} MPM_VARIANT=${dimension}d_${precision})
      target_compile_options(${target} PRIVATE ${arg_OPTIONS})
      if(PARAMPM_SANITIZE)
        # In the kernels these checks treble the time to compile, and ASan finds the same faults.
        target_compile_options(${target} PRIVATE -fno-sanitize=null,object-size,pointer-overflow,alignment)
        # This one adds nearly half. The scalar build keeps it, for the same physics.
        if(NOT target MATCHES "_scalar_")
          target_compile_options(${target} PRIVATE -fno-sanitize-address-use-after-scope)
        endif()
      endif()
      list(APPEND ${into} ${target})
    endforeach()
  endforeach()
  set(${into} ${${into}} PARENT_SCOPE)
endfunction()

include(io/io.cmake)
# These two are built for each dimension and precision.
set(scalar_sources backends/gpu/sizes.c backends/serial/serial.c contact/collider_probe.c
  solver/halving.c timeline/material_outputs.c timeline/particle_ops.c)
set(simd_sources backends/simd/kernels.c backends/simd/contact.c)
file(GLOB core_sources RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS
  api/*.c timeline/*.c setup/*.c scene/*.c solver/*.c contact/*.c backends/gpu/*.c backends/simd/*.c geometry/*.c
  parallel/*.c model/*.c support/*.c)
list(REMOVE_ITEM core_sources ${scalar_sources} ${simd_sources})

parampm_add_objects(parampm_core ${core_sources} ${disk_sources})
target_compile_definitions(parampm_core PRIVATE MPM_BUILDING_SHARED MPM_VERSION="${PROJECT_VERSION}")
target_link_libraries(parampm_core PRIVATE OpenMP::OpenMP_C ${disk_libraries})
set(parts parampm_core)

parampm_add_variants(parts parampm_scalar SOURCES ${scalar_sources} OPTIONS -Wdouble-promotion)

set(instruction_sets baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  list(APPEND instruction_sets avx2 avx512)
  set(flags_avx2 -mavx2 -mfma)
  set(flags_avx512 -mavx512f -mavx512dq -mavx512vl -mfma)
  target_compile_definitions(parampm_core PRIVATE MPM_HAS_AVX)
  if(PARAMPM_SANITIZE)
    # These two are run little there. With checks that are calls, they compile twice as soon.
    set(flags_baseline $<$<C_COMPILER_ID:GNU>:--param=asan-instrumentation-with-call-threshold=0>)
    list(APPEND flags_avx512 -O1 ${flags_baseline})
  endif()
endif()
foreach(set IN LISTS instruction_sets)
  # The kernels view registers as arrays of numbers, hence no strict aliasing.
  parampm_add_variants(parts parampm_${set} SOURCES ${simd_sources}
    OPTIONS -DMPM_INSTRUCTIONS=${set} ${flags_${set}} -ffp-contract=fast -fno-math-errno -fno-trapping-math -fno-strict-aliasing
            -Wdouble-promotion)
endforeach()

# The tests put their emulation of a GPU beside these.
list(TRANSFORM parts REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
set_property(GLOBAL PROPERTY PARAMPM_CPU_OBJECTS ${objects})

include(backends/gpu/cuda/cuda.cmake)
include(backends/gpu/opencl/opencl.cmake)
list(TRANSFORM cuda_parts REPLACE ".+" "$<TARGET_OBJECTS:\\0>")
list(APPEND objects ${cuda_parts})

add_library(parampm SHARED ${objects})
add_library(parampm_static STATIC ${objects})
set_target_properties(parampm parampm_static PROPERTIES LINKER_LANGUAGE C OUTPUT_NAME parampm)
set_target_properties(parampm PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 1)
foreach(library parampm parampm_static)
  target_include_directories(${library} PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
  # package/install.cmake names these again for the installed static library.
  target_link_libraries(${library} PRIVATE
    "$<BUILD_INTERFACE:OpenMP::OpenMP_C;m;${disk_libraries};${cuda_libraries};${opencl_libraries}>")
  add_library(ParaMPM::${library} ALIAS ${library})
endforeach()
target_link_options(parampm PRIVATE ${cuda_link_options})
target_link_options(parampm_static INTERFACE "$<BUILD_INTERFACE:${cuda_link_options}>")

if(PARAMPM_INSTALL)
  include(package/install.cmake)
endif()
