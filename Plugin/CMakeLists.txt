# The run properties are pasted into each proxy. Inherited, they would come first in its panel.
set(xml_dir "${PROJECT_SOURCE_DIR}/xml")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
  "${xml_dir}/RunProperties.xml" "${xml_dir}/WallKinds.xml")
file(READ "${xml_dir}/WallKinds.xml" WALL_KINDS)
function(parampm_paste_run_properties file SCENE_ARRAYS)
  file(READ "${xml_dir}/RunProperties.xml" template)
  string(CONFIGURE "${template}" RUN_PROPERTIES @ONLY)
  configure_file("${xml_dir}/${file}" ${file} @ONLY)
endfunction()
parampm_paste_run_properties(MPMSimulation.xml 0)
parampm_paste_run_properties(MPMSolver.xml 1)

paraview_add_plugin(ParaMPM
  VERSION "${PROJECT_VERSION}"
  REQUIRED_ON_CLIENT
  REQUIRED_ON_SERVER
  MODULES ParaMPM::Algorithms ParaMPM::Proxies
  MODULE_FILES
    "${CMAKE_CURRENT_SOURCE_DIR}/Algorithms/vtk.module"
    "${CMAKE_CURRENT_SOURCE_DIR}/Proxies/vtk.module"
  SERVER_MANAGER_XML
    "${xml_dir}/Materials.xml"
    "${xml_dir}/Parts.xml"
    "${CMAKE_CURRENT_BINARY_DIR}/MPMSimulation.xml"
    "${CMAKE_CURRENT_BINARY_DIR}/MPMSolver.xml"
  # ParaView's page generator passes over proxies that have a class of their own.
  XML_DOCUMENTATION OFF)

foreach(module IN ITEMS ParaMPM::Algorithms ParaMPM::Proxies)
  vtk_module_compile_options(${module} PRIVATE -Wall -Wextra $<$<BOOL:${PARAMPM_WERROR}>:-Werror>)
endforeach()
