# Installs the C library, with a CMake package and parampm.pc. Both find everything by its path from
# themselves, so the prefix can be moved.
include(CMakePackageConfigHelpers)

# What a program links beside the static library. Plain names serve CMake and pkg-config alike, and
# do not ask that the program's project has the language C.
set(static_needs ${OpenMP_C_LIB_NAMES} m ${opencl_libraries})
if(ZLIB_FOUND)
  list(APPEND static_needs z)
endif()
if(with_cuda)
  # The device code needs the runtime that it was compiled for, and the toolkit may be gone by then.
  install(FILES $<TARGET_FILE:CUDA::cudart_static> DESTINATION "${CMAKE_INSTALL_LIBDIR}"
    RENAME libparampm_cudart.a COMPONENT library)
  target_link_directories(parampm_static INTERFACE "$<INSTALL_INTERFACE:${CMAKE_INSTALL_LIBDIR}>")
  list(APPEND static_needs parampm_cudart stdc++ dl rt)
endif()
list(TRANSFORM static_needs PREPEND -l)
target_link_libraries(parampm_static INTERFACE "$<INSTALL_INTERFACE:${static_needs}>")

install(TARGETS parampm parampm_static EXPORT ParaMPMTargets COMPONENT library
  INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(DIRECTORY include/ TYPE INCLUDE COMPONENT library)

install(EXPORT ParaMPMTargets NAMESPACE ParaMPM:: DESTINATION "${package_dir}" COMPONENT library)
write_basic_package_version_file(ParaMPMConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES package/ParaMPMConfig.cmake "${CMAKE_CURRENT_BINARY_DIR}/ParaMPMConfigVersion.cmake"
  DESTINATION "${package_dir}" COMPONENT library)

cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR BASE_DIRECTORY "${CMAKE_INSTALL_FULL_LIBDIR}"
  OUTPUT_VARIABLE include_from_lib)
list(JOIN static_needs " " static_flags)
configure_file(package/parampm.pc.in parampm.pc @ONLY)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/parampm.pc"
  DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig" COMPONENT library)
