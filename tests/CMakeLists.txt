# The C tests. Those of the plugin are in paraview/.
add_library(parampm_test_support OBJECT support/harness.c support/scenes.c)
target_include_directories(parampm_test_support PUBLIC . ../src/include)
target_compile_definitions(parampm_test_support PUBLIC _DEFAULT_SOURCE
  REFERENCE_DIRECTORY="${PROJECT_SOURCE_DIR}/data/reference")
target_link_libraries(parampm_test_support PUBLIC parampm_warnings m)

# Builds the cases in `source` against a library, and adds a test of them for each of TARGETS.
function(parampm_add_suite source)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "LIBRARY" "TARGETS")
  cmake_path(GET source STEM name)
  add_executable(test_${name} ${source})
  target_link_libraries(test_${name} PRIVATE parampm_test_support ${arg_LIBRARY})
  foreach(target IN LISTS arg_TARGETS)
    add_test(NAME ${name}.${target} COMMAND test_${name} ${target})
    set_tests_properties(${name}.${target} PROPERTIES
      SKIP_RETURN_CODE 77 LABELS "core;${target}" TIMEOUT 600)
  endforeach()
endfunction()

set(tuned baseline avx2 avx512)
parampm_add_suite(unit/api.c LIBRARY parampm TARGETS baseline)
parampm_add_suite(unit/timeline.c LIBRARY parampm TARGETS baseline)
parampm_add_suite(unit/hard_scenes.c LIBRARY parampm TARGETS serial ${tuned})
parampm_add_suite(unit/random_scenes.c LIBRARY parampm TARGETS serial ${tuned})
parampm_add_suite(unit/memory.c LIBRARY parampm_static TARGETS serial ${tuned})
parampm_add_suite(parity/agreement.c LIBRARY parampm TARGETS ${tuned})
parampm_add_suite(parity/same_bits.c LIBRARY parampm TARGETS serial ${tuned})
parampm_add_suite(validation/balances.c LIBRARY parampm TARGETS serial ${tuned})
parampm_add_suite(validation/oracle.c LIBRARY parampm TARGETS serial ${tuned})
target_link_options(test_memory PRIVATE LINKER:--wrap=malloc,--wrap=calloc,--wrap=aligned_alloc)

add_subdirectory(bench)
