# Looks for ParaView, builds the plugin against it, and installs it, as lib/ParaMPM/ParaMPM.so.

include(CheckLanguage)
check_language(CXX)
if(CMAKE_CXX_COMPILER)
  enable_language(CXX)
  # With no components named, ParaView asks for the headers of everything that it links. With
  # required ones, a missing header would stop the C library's build too. ParaView 6 gives a module
  # an optional dependency only if that is named here.
  find_package(ParaView 5.11 QUIET
    OPTIONAL_COMPONENTS RemotingServerManager RemotingViews VTKExtensionsIOCore)
else()
  # Look again next time, when one may have been installed.
  unset(CMAKE_CXX_COMPILER CACHE)
endif()

# ParaView counts as found even when a library that it looked for, and that we link, was not.
set(missing "")
foreach(package IN ITEMS GLEW Freetype MPI Python3)
  if(DEFINED ${package}_FOUND AND NOT ${package}_FOUND)
    string(APPEND missing ", and the development files of ${package}")
  endif()
endforeach()

if(missing OR NOT TARGET ParaView::RemotingViews)
  set(reason "it needs a C++ compiler and ParaView 5.11 or later with its headers${missing}")
  if(NOT PARAMPM_PLUGIN STREQUAL "AUTO")
    message(FATAL_ERROR "Cannot build the plugin: ${reason}.")
  endif()
  message(STATUS "Leaving out the ParaView plugin: ${reason}")
  return()
endif()

# ParaView says which Qt it has only from 5.12 on.
set(qt Qt5)
if(PARAVIEW_QT_MAJOR_VERSION)
  set(qt Qt${PARAVIEW_QT_MAJOR_VERSION})
endif()
# Here, since ParaView's targets look for Qt's in their own directory.
if(PARAVIEW_USE_QT)
  find_package(${qt} QUIET COMPONENTS OpenGL Widgets OPTIONAL_COMPONENTS OpenGLWidgets)
endif()

# A function, so that these settings do not reach the rest of the project.
function(parampm_build_plugin)
  set(BUILD_SHARED_LIBS ON)
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)
  set(CMAKE_CXX_STANDARD 17)
  set(CMAKE_CXX_EXTENSIONS OFF)
  paraview_plugin_scan(
    PLUGIN_FILES "${PROJECT_SOURCE_DIR}/Plugin/paraview.plugin"
    PROVIDES_PLUGINS plugins
    ENABLE_BY_DEFAULT ON
    HIDE_PLUGINS_FROM_CACHE ON)
  paraview_plugin_build(PLUGINS ${plugins} LIBRARY_DESTINATION lib ADD_INSTALL_RPATHS OFF)
endfunction()

message(STATUS "Building the plugin for ParaView ${ParaView_VERSION}")
parampm_build_plugin()

# This sets aside ParaView's own rules, which would also install the plugin's parts and headers.
set_property(DIRECTORY Plugin PROPERTY EXCLUDE_FROM_ALL ON)
set_property(TARGET ParaMPM PROPERTY EXCLUDE_FROM_ALL OFF)
install(TARGETS ParaMPM DESTINATION lib/ParaMPM COMPONENT plugin)
install(DIRECTORY data/examples/ DESTINATION "${examples_dir}" COMPONENT plugin
  PATTERN __pycache__ EXCLUDE)

# Each of ParaView's programs loads what it finds in the folder "plugins" beside it. That is of use
# only in ParaView's own prefix, so this link is installed only when its component is asked for.
set(link "${PROJECT_BINARY_DIR}/autoload/ParaMPM.so")
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/autoload")
file(CREATE_LINK ../../lib/ParaMPM/ParaMPM.so "${link}" SYMBOLIC)
install(FILES "${link}" DESTINATION bin/plugins COMPONENT autoload EXCLUDE_FROM_ALL)
