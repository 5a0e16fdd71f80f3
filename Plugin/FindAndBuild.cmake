# Looks for ParaView and builds the plugin against it, as lib/ParaMPM/ParaMPM.so.

include(CheckLanguage)
check_language(CXX)
if(CMAKE_CXX_COMPILER)
  enable_language(CXX)
  # With no components named, ParaView asks for the headers of everything that it links.
  find_package(ParaView 5.11 QUIET COMPONENTS RemotingServerManager RemotingViews)
else()
  # Look again next time, when one may have been installed.
  unset(CMAKE_CXX_COMPILER CACHE)
endif()

# ParaView counts as found without GLEW, but its views then fail to link.
if(NOT ParaView_FOUND OR (DEFINED GLEW_FOUND AND NOT GLEW_FOUND))
  set(reason "it needs a C++ compiler and the development files of ParaView (5.11 or later) and GLEW")
  if(NOT PARAMPM_PLUGIN STREQUAL "AUTO")
    message(FATAL_ERROR "Cannot build the plugin: ${reason}. ${ParaView_NOT_FOUND_MESSAGE}")
  endif()
  message(STATUS "Leaving out the ParaView plugin: ${reason}")
  return()
endif()

# A function, so that these settings do not reach the rest of the project.
function(parampm_build_plugin)
  set(BUILD_SHARED_LIBS ON)
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)
  set(CMAKE_CXX_STANDARD 17)
  set(CMAKE_CXX_EXTENSIONS OFF)
  include(GNUInstallDirs)
  paraview_plugin_scan(
    PLUGIN_FILES "${PROJECT_SOURCE_DIR}/Plugin/paraview.plugin"
    PROVIDES_PLUGINS plugins
    ENABLE_BY_DEFAULT ON
    HIDE_PLUGINS_FROM_CACHE ON)
  paraview_plugin_build(PLUGINS ${plugins} LIBRARY_DESTINATION lib)
endfunction()

message(STATUS "Building the plugin for ParaView ${ParaView_VERSION}")
parampm_build_plugin()
