add_library(parampm_test_meshes STATIC meshes.c)
target_include_directories(parampm_test_meshes PUBLIC .. "${PROJECT_SOURCE_DIR}/src/include")
target_link_libraries(parampm_test_meshes PRIVATE parampm_warnings m)

# These look inside the library, and depend on no backend.
foreach(name mending flat queries fills faults clouds ground progress)
  add_executable(test_${name} ${name}.c checks.c)
  target_include_directories(test_${name} PRIVATE "${PROJECT_SOURCE_DIR}/src")
  target_link_libraries(test_${name} PRIVATE parampm_test_meshes parampm_test_support parampm_static)
  add_test(NAME geometry.${name} COMMAND test_${name} serial)
  set_tests_properties(geometry.${name} PROPERTIES LABELS core TIMEOUT 300)
endforeach()
target_link_options(test_faults PRIVATE LINKER:--wrap=aligned_alloc)
target_link_options(test_progress PRIVATE LINKER:--wrap=aligned_alloc,--wrap=free)
