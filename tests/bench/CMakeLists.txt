# The benchmark. ctest checks only that its yardstick computes the same thing, and times nothing.
find_package(OpenMP REQUIRED COMPONENTS C)
include(CheckCCompilerFlag)
check_c_compiler_flag(-march=native PARAMPM_HAS_MARCH_NATIVE)

add_library(parampm_splash OBJECT splash.c)
target_link_libraries(parampm_splash PUBLIC parampm_test_support)

add_executable(bench_cpu cpu.c)
target_link_libraries(bench_cpu PRIVATE parampm_splash parampm_test_support parampm)
foreach(dimension 2 3)
  add_library(parampm_port_${dimension}d OBJECT port.c)
  target_compile_definitions(parampm_port_${dimension}d PRIVATE
    PORT_DIM=${dimension} PORT_RUN=port_run_${dimension}d)
  target_compile_options(parampm_port_${dimension}d PRIVATE
    -O3 $<$<BOOL:${PARAMPM_HAS_MARCH_NATIVE}>:-march=native>)
  target_link_libraries(parampm_port_${dimension}d PUBLIC parampm_test_support OpenMP::OpenMP_C)
  target_link_libraries(bench_cpu PRIVATE parampm_port_${dimension}d)
endforeach()

add_test(NAME bench.port_agrees COMMAND bench_cpu check)
set_tests_properties(bench.port_agrees PROPERTIES LABELS core)
