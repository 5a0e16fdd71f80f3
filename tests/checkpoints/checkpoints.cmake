# Checkpoints on disk. Each case makes a directory of its own under the working one.
set(src "${PROJECT_SOURCE_DIR}/src")

parampm_add_suite(unit/cgroups.c LIBRARY parampm_static TARGETS baseline)
target_include_directories(test_cgroups PRIVATE "${src}")
target_compile_definitions(test_cgroups PRIVATE _XOPEN_SOURCE=700)

# The linker takes this file in place of the static library's own.
parampm_add_suite(checkpoints/no_zlib.c LIBRARY parampm_static TARGETS baseline)
target_sources(test_no_zlib PRIVATE "${src}/io/checksum_absent.c")
target_include_directories(test_no_zlib PRIVATE "${src}")
if(NOT ZLIB_FOUND)
  return()
endif()

add_library(parampm_test_files OBJECT checkpoints/files.c)
target_link_libraries(parampm_test_files PUBLIC parampm_test_support ZLIB::ZLIB)
target_link_options(parampm_test_files INTERFACE LINKER:--wrap=mpm_disk_keep)
set(libraries parampm_test_files parampm_static)
parampm_add_suite(checkpoints/resuming.c LIBRARY "${libraries}" TARGETS serial avx2 cuda)
foreach(name across_ranks damage directory handover keys late_frames mishaps network version_1)
  parampm_add_suite(checkpoints/${name}.c LIBRARY "${libraries}" TARGETS baseline)
endforeach()
target_link_options(test_handover PRIVATE LINKER:--wrap=clock_gettime)
target_link_options(test_mishaps PRIVATE LINKER:--wrap=pwrite,--wrap=fsync,--wrap=rename)
target_link_options(test_late_frames PRIVATE LINKER:--wrap=readdir,--wrap=fsync)
target_link_options(test_network PRIVATE
  LINKER:--wrap=pwrite,--wrap=fsync,--wrap=flock,--wrap=gethostname)
target_compile_definitions(parampm_test_files PUBLIC
  STORED_CHECKPOINTS="${PROJECT_SOURCE_DIR}/data/checkpoints")
if(NOT PARAMPM_SIDE_BUILDS)
  return()
endif()

# Clang builds the code for files alone, and links it with the rest as that was built.
add_library(parampm_fuzz_entry OBJECT checkpoints/fuzz.c)
target_link_libraries(parampm_fuzz_entry PRIVATE parampm_test_files)
find_program(PARAMPM_CLANG clang)
if(PARAMPM_CLANG AND NOT PARAMPM_SANITIZE)
  get_property(sources GLOBAL PROPERTY PARAMPM_DISK_SOURCES)
  get_property(objects GLOBAL PROPERTY PARAMPM_CPU_OBJECTS)
  add_test(NAME fuzz.build COMMAND_EXPAND_LISTS COMMAND "${PARAMPM_CLANG}" -o fuzz_checkpoints
    -O1 -g -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all -Wl,--wrap=mpm_disk_keep
    "-I${src}" "-I${src}/include" ${sources} "${src}/backends/gpu/cuda/absent.c"
    "$<FILTER:${objects},EXCLUDE,/io/>" $<TARGET_OBJECTS:parampm_fuzz_entry>
    $<TARGET_OBJECTS:parampm_test_files> $<TARGET_OBJECTS:parampm_test_support>
    $<TARGET_FILE:parampm_test_meshes> ${OpenMP_C_LIBRARIES} ${ZLIB_LIBRARIES} -lm)
  add_test(NAME fuzz.run COMMAND "${CMAKE_CURRENT_BINARY_DIR}/fuzz_checkpoints" -seed=1 -runs=4000 corpus)
  set_tests_properties(fuzz.build PROPERTIES FIXTURES_SETUP fuzzer)
  set_tests_properties(fuzz.run PROPERTIES FIXTURES_REQUIRED fuzzer)
  set_tests_properties(fuzz.build fuzz.run PROPERTIES LABELS side TIMEOUT 600)
endif()
