# Tests that build the core afresh in another way, with a C compiler alone, and run its tests.
include(ProcessorCount)
ProcessorCount(cores)

# The programs of the tests whose names match. Each is named for one half of its test's name.
function(parampm_programs_of into tests)
  get_property(suites DIRECTORY PROPERTY TESTS)
  get_property(geometry DIRECTORY geometry PROPERTY TESTS)
  list(APPEND suites ${geometry})
  list(FILTER suites INCLUDE REGEX "${tests}")
  list(TRANSFORM suites REPLACE "^geometry[.]" "")
  list(TRANSFORM suites REPLACE "^([^.]+).*" "test_\\1")
  list(REMOVE_DUPLICATES suites)
  set(${into} ${suites} PARENT_SCOPE)
endfunction()

# Three tests, since ctest --build-and-test would build on one core.
function(parampm_add_side_build name run_cores tests)
  set(directory "${PROJECT_BINARY_DIR}/${name}")
  add_test(NAME ${name}.configure COMMAND "${CMAKE_COMMAND}"
    -S "${PROJECT_SOURCE_DIR}" -B "${directory}" -G "${CMAKE_GENERATOR}"
    -DCMAKE_CXX_COMPILER=none -DPARAMPM_PLUGIN=OFF -DPARAMPM_CUDA=OFF -DPARAMPM_OPENCL=OFF
    -DPARAMPM_WERROR=${PARAMPM_WERROR} ${ARGN})
  parampm_programs_of(programs "${tests}")
  add_test(NAME ${name}.build COMMAND "${CMAKE_COMMAND}" --build "${directory}" --parallel ${cores}
    --target ${programs})
  add_test(NAME ${name}.run COMMAND "${CMAKE_CTEST_COMMAND}" --test-dir "${directory}"
    --parallel ${run_cores} --output-on-failure --no-tests=error -R "${tests}")
  set_tests_properties(${name}.configure PROPERTIES FIXTURES_SETUP ${name}_configured)
  set_tests_properties(${name}.build PROPERTIES
    FIXTURES_REQUIRED ${name}_configured FIXTURES_SETUP ${name}_built)
  set_tests_properties(${name}.run PROPERTIES FIXTURES_REQUIRED ${name}_built)
  set_tests_properties(${name}.configure ${name}.build ${name}.run PROPERTIES
    LABELS side TIMEOUT 1500 COST 1000) # the costly start first, so no core idles at the end
  set_tests_properties(${name}.build PROPERTIES PROCESSORS ${cores})
  set_tests_properties(${name}.run PROPERTIES PROCESSORS ${run_cores})
endfunction()

# Hard scenes run at every width, and the rest at one. The long runs take no path of their own.
parampm_add_side_build(sanitized ${cores}
  "^(balances|breaking|load_parity|crushes|growth|memory|resuming|yielding)[.]avx2|^(hard|random)_scenes|^(api|bodies|damage|directory|laws|motion|point|timeline|streams)[.]|^geometry.(mending|flat|queries|fills|faults|clouds)|^(shortage|random_assemblies|halves|load_refusals).openmp"
  "-DCMAKE_C_COMPILER=${CMAKE_C_COMPILER}" "-DCMAKE_C_FLAGS_RELWITHDEBINFO=-O1 -g1"
  -DCMAKE_BUILD_TYPE=RelWithDebInfo -DPARAMPM_SANITIZE=ON)

find_program(PARAMPM_ARM_COMPILER aarch64-linux-gnu-gcc)
find_program(PARAMPM_ARM_EMULATOR qemu-aarch64)
if(PARAMPM_ARM_COMPILER AND PARAMPM_ARM_EMULATOR)
  # Most of the run is one test, so it takes one core and leaves the rest to others. At -O3 the
  # build would take twice as long.
  parampm_add_side_build(arm 1 "^(oracle|api).baseline"
    -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 -DCMAKE_C_FLAGS_RELEASE=-O1
    "-DCMAKE_C_COMPILER=${PARAMPM_ARM_COMPILER}"
    "-DCMAKE_CROSSCOMPILING_EMULATOR=${PARAMPM_ARM_EMULATOR}")
  set_property(TEST arm.run APPEND PROPERTY ENVIRONMENT QEMU_LD_PREFIX=/usr/aarch64-linux-gnu)
endif()

# On a processor with no AVX at all, any that leaked out of its own build would be fatal.
find_program(PARAMPM_X86_EMULATOR qemu-x86_64)
if(PARAMPM_X86_EMULATOR AND CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64" AND NOT PARAMPM_SANITIZE)
  add_test(NAME choice.old_processor
    COMMAND "${PARAMPM_X86_EMULATOR}" -cpu qemu64 $<TARGET_FILE:test_choice> baseline)
  set_tests_properties(choice.old_processor PROPERTIES LABELS side)
endif()
