# The benchmark. ctest checks only that its yardstick computes the same thing, and times nothing.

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

function(parampm_add_bench name library)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE parampm_splash parampm_test_support ${library})
endfunction()

parampm_add_bench(bench_materials parampm materials.c)
parampm_add_bench(bench_scenes parampm scenes.c)
if(with_cuda)
  enable_language(CUDA)
  parampm_add_bench(bench_gpu parampm gpu.c port.cu)
  parampm_add_bench(bench_device_memory parampm device_memory.c)
  target_compile_definitions(bench_device_memory PRIVATE SPLASH_TARGET="cuda")
endif()
if(TARGET parampm_emulated)
  parampm_add_bench(bench_device_memory_emulated parampm_emulated device_memory.c)
  target_compile_definitions(bench_device_memory_emulated PRIVATE SPLASH_TARGET="openmp")
endif()
