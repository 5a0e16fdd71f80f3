# What cpack makes: a .deb for this system's ParaView, and a .tar.gz that unpacks anywhere.
set(CPACK_GENERATOR DEB TGZ)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}")
set(CPACK_PACKAGE_VENDOR "The ParaMPM contributors")
set(CPACK_PACKAGE_CONTACT "${CPACK_PACKAGE_VENDOR}")
set(CPACK_PACKAGE_DESCRIPTION "The C library, with its header and its manual.")
set(CPACK_PROJECT_CONFIG_FILE "${CMAKE_CURRENT_LIST_DIR}/package_contents.cmake")
set(CPACK_BUILD_DIRECTORY "${PROJECT_BINARY_DIR}")
set(CPACK_STRIP_FILES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
# This ties the package to the ParaView that it was built against.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

set(host "")
if(TARGET ParaMPM)
  set(host -paraview-${ParaView_VERSION})
  string(APPEND CPACK_PACKAGE_DESCRIPTION "\nThe plugin for ParaView ${ParaView_VERSION}, with examples.")
  # The first has pvpython, and the GUI's buttons are blank without the second.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "python3-paraview, libqt5svg5")
elseif(PARAMPM_VTK)
  set(host -vtk-${VTK_VERSION})
  set(CPACK_GENERATOR TGZ)
endif()
set(CPACK_PACKAGE_FILE_NAME parampm-${PROJECT_VERSION}${host}-${CMAKE_SYSTEM_PROCESSOR})

include(CPack)
