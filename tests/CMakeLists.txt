# The C tests. Those of the plugin are in paraview/.
find_package(Threads REQUIRED)
add_library(parampm_test_support OBJECT support/crew.c support/harness.c support/scenes.c
  support/staging.c)
target_include_directories(parampm_test_support PUBLIC . ../src/include)
target_compile_definitions(parampm_test_support PUBLIC _DEFAULT_SOURCE
  REFERENCE_DIRECTORY="${PROJECT_SOURCE_DIR}/data/reference")
target_link_libraries(parampm_test_support PUBLIC parampm_test_meshes parampm_warnings m Threads::Threads)

# Builds the cases in `source` against a library, and adds a test of them for each of TARGETS. AS
# names the tests in the target's place, and CASES is a word in the names of those to run.
function(parampm_add_suite source)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "LIBRARY;AS;CASES" "TARGETS")
  cmake_path(GET source STEM name)
  string(JOIN _ program test ${name} ${arg_AS})
  add_executable(${program} "${PROJECT_SOURCE_DIR}/tests/${source}")
  target_link_libraries(${program} PRIVATE parampm_test_support ${arg_LIBRARY})
  if(name STREQUAL "memory")
    target_link_options(${program} PRIVATE LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=aligned_alloc)
  endif()
  if(name STREQUAL "stopping")
    target_link_options(${program} PRIVATE LINKER:--wrap=clock_gettime)
  endif()
  foreach(target IN LISTS arg_TARGETS)
    set(label ${target})
    if(arg_AS)
      set(label ${arg_AS})
    endif()
    add_test(NAME ${name}.${label} COMMAND ${program} ${target} ${arg_CASES})
    set_tests_properties(${name}.${label} PROPERTIES LABELS "core;${label}" TIMEOUT 900
      ENVIRONMENT OMP_WAIT_POLICY=passive) # tests run side by side, so no thread should spin
    # The emulated GPU is always there, so a skip would hide a fault.
    if(NOT arg_AS)
      set_tests_properties(${name}.${label} PROPERTIES SKIP_RETURN_CODE 77)
    endif()
  endforeach()
endfunction()

find_package(OpenMP REQUIRED COMPONENTS C)

set(tuned baseline avx2 avx512 cuda)
set(backend_suites unit/hard_scenes.c unit/random_scenes.c unit/memory.c parity/same_bits.c
  validation/balances.c validation/oracle.c)
parampm_add_suite(unit/api.c LIBRARY parampm TARGETS baseline)
foreach(source unit/bodies.c unit/estimates.c unit/motion.c unit/stiffness.c unit/timeline.c)
  parampm_add_suite(${source} LIBRARY parampm TARGETS baseline)
endforeach()
foreach(name surface_vectors assemblies)
  parampm_add_suite(unit/${name}.c LIBRARY parampm_static TARGETS baseline)
  target_include_directories(test_${name} PRIVATE "${PROJECT_SOURCE_DIR}/src")
endforeach()
foreach(dimension 2 3)
  parampm_add_suite(unit/flat_stencils.c LIBRARY parampm_static TARGETS baseline AS ${dimension}d)
  target_include_directories(test_flat_stencils_${dimension}d PRIVATE "${PROJECT_SOURCE_DIR}/src")
  target_compile_definitions(test_flat_stencils_${dimension}d PRIVATE
    MPM_DIM=${dimension} MPM_SCALAR_BYTES=4)
endforeach()
parampm_add_suite(unit/growth.c LIBRARY parampm TARGETS serial baseline avx2 avx512)
parampm_add_suite(unit/stopping.c LIBRARY parampm_static TARGETS serial openmp cuda)
parampm_add_suite(parity/inlets.c LIBRARY parampm_static TARGETS serial openmp cuda)
parampm_add_suite(unit/crushes.c LIBRARY parampm TARGETS serial avx2 avx512 cuda)
parampm_add_suite(unit/guest.c LIBRARY "parampm;OpenMP::OpenMP_C" TARGETS baseline)
parampm_add_suite(parity/agreement.c LIBRARY parampm_static TARGETS ${tuned})
foreach(source IN LISTS backend_suites)
  parampm_add_suite(${source} LIBRARY parampm_static TARGETS serial ${tuned})
endforeach()

# These are long, so they run only where they are quick. parity/ ties the other backends to those.
foreach(source unit/colliders.c unit/wedges.c unit/streams.c unit/blocked_streams.c validation/liquids.c
    validation/solids.c validation/contact.c validation/rigid.c validation/surfaces.c
    validation/axisymmetric.c)
  parampm_add_suite(${source} LIBRARY parampm TARGETS openmp cuda)
endforeach()

get_property(with_cuda GLOBAL PROPERTY PARAMPM_WITH_CUDA)
parampm_add_suite(cuda/choice.c LIBRARY parampm TARGETS baseline)
target_compile_definitions(test_choice PRIVATE WITH_CUDA=$<BOOL:${with_cuda}>)

find_package(ZLIB 1.2.9 QUIET)
if(PARAMPM_SIDE_BUILDS)
  add_subdirectory(cuda)
  # Once all the tests are known.
  cmake_language(DEFER CALL include side_builds.cmake)
endif()

include(ranks/ranks.cmake)
include(checkpoints/checkpoints.cmake)
include(history/history.cmake)
include(loads/loads.cmake)
include(fracture/fracture.cmake)
include(soils/soils.cmake)
include(pore/pore.cmake)
include(sides/sides.cmake)
include(terrain/terrain.cmake)
include(adaptivity/adaptivity.cmake)
add_subdirectory(geometry)
include(materials/materials.cmake)
add_subdirectory(bench)

get_property(with_opencl GLOBAL PROPERTY PARAMPM_WITH_OPENCL)
if(with_opencl)
  include(opencl/opencl.cmake)
endif()

# The manual's C example, as it stands there.
set(manual "${PROJECT_SOURCE_DIR}/docs/c-api.md")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${manual}")
file(READ "${manual}" text)
string(REGEX MATCH "```c\n([^`]*)```" example "${text}")
file(GENERATE OUTPUT manual_example.c CONTENT "${CMAKE_MATCH_1}")
add_executable(manual_example "${CMAKE_CURRENT_BINARY_DIR}/manual_example.c")
target_link_libraries(manual_example PRIVATE parampm parampm_warnings)
add_test(NAME manual.c_example COMMAND manual_example)
set_tests_properties(manual.c_example PROPERTIES LABELS core PASS_REGULAR_EXPRESSION "Particle 0 is at 0")
