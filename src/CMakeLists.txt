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
      endif()
      list(APPEND ${into} ${target})
    endforeach()
  endforeach()
  set(${into} ${${into}} PARENT_SCOPE)
endfunction()

include(core/disk/disk.cmake)
include(geometry/geometry.cmake)
parampm_add_objects(parampm_core
  ${disk_sources}
  ${geometry_sources}
  backends/block_table.c
  backends/halo.c
  backends/openmp/binning.c
  backends/openmp/census.c
  backends/openmp/dispatch.c
  backends/openmp/layout.c
  backends/openmp/openmp.c
  backends/openmp/schedule.c
  backends/openmp/sharing.c
  core/bricks_samples.c
  core/bricks_twins.c
  core/bricks_voxels.c
  core/check.c
  core/defs.c
  core/division.c
  core/emitter_grid.c
  core/emitter_obstacles.c
  core/emitters.c
  core/estimate.c
  core/fields.c
  core/frames.c
  core/gpu_check.c
  core/history.c
  core/info.c
  core/key.c
  core/materials.c
  core/motion_bounds.c
  core/motion_columns.c
  core/motion_table.c
  core/plan.c
  core/plan_backend.c
  core/plan_legs.c
  core/plan_time.c
  core/plan_warnings.c
  core/population.c
  core/population_divide.c
  core/population_origins.c
  core/poses.c
  core/rollback.c
  core/scene.c
  core/scene_block.c
  core/scene_body.c
  core/scene_collider.c
  core/scene_pieces.c
  core/seek.c
  core/sim.c
  core/stage.c
  core/stage_collider.c
  core/stage_ground.c
  core/stage_layout.c
  core/stage_seeds.c
  core/stage_trim.c
  core/stage_volumes.c
  core/timeline.c
  core/units.c
  support/cgroup.c
  support/error.c
  support/memory.c
  support/parallel.c
  support/progress.c
  support/ranks.c)
target_compile_definitions(parampm_core PRIVATE MPM_BUILDING_SHARED MPM_VERSION="${PROJECT_VERSION}")
target_link_libraries(parampm_core PRIVATE OpenMP::OpenMP_C ${disk_libraries})
set(parts parampm_core)

parampm_add_variants(parts parampm_scalar
  SOURCES backends/serial/serial.c core/measures.c core/particles.c
  OPTIONS -Wdouble-promotion)

set(instruction_sets baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  list(APPEND instruction_sets avx2 avx512)
  set(flags_avx2 -mavx2 -mfma)
  set(flags_avx512 -mavx512f -mavx512dq -mavx512vl -mfma)
  target_compile_definitions(parampm_core PRIVATE MPM_HAS_AVX)
  if(PARAMPM_SANITIZE)
    list(APPEND flags_avx512 -O1) # it is run little there, and compiles much sooner so
  endif()
endif()
foreach(set IN LISTS instruction_sets)
  # The kernels view registers as arrays of numbers, hence no strict aliasing.
  parampm_add_variants(parts parampm_${set} SOURCES backends/openmp/kernels.c backends/openmp/contact.c
    OPTIONS -DMPM_INSTRUCTIONS=${set} ${flags_${set}} -ffp-contract=fast -fno-math-errno -fno-trapping-math -fno-strict-aliasing
            -Wdouble-promotion)
endforeach()

# The tests put their emulation of a GPU beside these.
list(TRANSFORM parts REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
set_property(GLOBAL PROPERTY PARAMPM_CPU_OBJECTS ${objects})

include(backends/cuda/cuda.cmake)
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
    "$<BUILD_INTERFACE:OpenMP::OpenMP_C;m;${disk_libraries};${cuda_libraries}>")
  add_library(ParaMPM::${library} ALIAS ${library})
endforeach()
target_link_options(parampm PRIVATE ${cuda_link_options})
target_link_options(parampm_static INTERFACE "$<BUILD_INTERFACE:${cuda_link_options}>")

if(PARAMPM_INSTALL)
  include(package/install.cmake)
endif()
