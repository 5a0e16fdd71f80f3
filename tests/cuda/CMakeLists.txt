# The CUDA backend without a GPU: its host code and its kernels, built against an emulated runtime
# and run under ASan and UBSan. This library is never installed, nor offered as a backend.
set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all
  -fno-sanitize=null,object-size,pointer-overflow) # slow, and ASan finds the same

get_property(host_sources GLOBAL PROPERTY PARAMPM_CUDA_HOST_SOURCES)
parampm_add_objects(parampm_emulated_host ${host_sources} emulator/runtime.c)
set(parts parampm_emulated_host)
parampm_add_variants(parts parampm_emulated SOURCES emulator/kernels.c)
foreach(part IN LISTS parts)
  target_include_directories(${part} PRIVATE emulator ..)
  target_compile_options(${part} PRIVATE ${sanitizers} -O2 -g1)
endforeach()

parampm_add_objects(parampm_fibers emulator/fibers.c)
target_include_directories(parampm_fibers PRIVATE ..)
target_compile_options(parampm_fibers PRIVATE -fno-sanitize=all
  $<$<STREQUAL:${CMAKE_SYSTEM_PROCESSOR},x86_64>:-fcf-protection=none>)
list(APPEND parts parampm_fibers)

get_property(cpu_objects GLOBAL PROPERTY PARAMPM_CPU_OBJECTS)
list(TRANSFORM parts REPLACE ".+" "$<TARGET_OBJECTS:\\0>")
add_library(parampm_emulated STATIC ${cpu_objects} ${parts})
target_link_libraries(parampm_emulated PRIVATE OpenMP::OpenMP_C m $<TARGET_NAME_IF_EXISTS:ZLIB::ZLIB>)
target_link_options(parampm_emulated INTERFACE ${sanitizers})

foreach(source IN LISTS backend_suites ITEMS parity/agreement.c parity/yielding.c cuda/emulated.c
    cuda/shared.c ranks/sharing.c parity/inlets.c unit/stopping.c unit/velocity_fields.c)
  parampm_add_suite(${source} LIBRARY parampm_emulated TARGETS cuda AS emulated)
endforeach()
target_include_directories(test_velocity_fields_emulated PRIVATE "${PROJECT_SOURCE_DIR}/src")
