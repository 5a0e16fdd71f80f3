# cpack reads this once for each kind of package. The .deb installs into ParaView's own prefix.
if(CPACK_GENERATOR STREQUAL "DEB")
  list(APPEND CPACK_INSTALL_CMAKE_PROJECTS "${CPACK_BUILD_DIRECTORY};ParaMPM;autoload;/")
endif()
