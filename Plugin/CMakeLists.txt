# The run properties are pasted into each proxy. Inherited, they would come first in its panel.
set(xml_dir "${PROJECT_SOURCE_DIR}/xml")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${xml_dir}/RunProperties.xml")
file(READ "${xml_dir}/RunProperties.xml" RUN_PROPERTIES)
configure_file("${xml_dir}/MPMSimulation.xml" MPMSimulation.xml @ONLY)

paraview_add_plugin(ParaMPM
  VERSION "${PROJECT_VERSION}"
  REQUIRED_ON_CLIENT
  REQUIRED_ON_SERVER
  MODULES ParaMPM::Algorithms ParaMPM::Proxies
  MODULE_FILES
    "${CMAKE_CURRENT_SOURCE_DIR}/Algorithms/vtk.module"
    "${CMAKE_CURRENT_SOURCE_DIR}/Proxies/vtk.module"
  SERVER_MANAGER_XML "${CMAKE_CURRENT_BINARY_DIR}/MPMSimulation.xml"
  # ParaView's page generator passes over proxies that have a class of their own.
  XML_DOCUMENTATION OFF)

foreach(module IN ITEMS ParaMPM::Algorithms ParaMPM::Proxies)
  vtk_module_compile_options(${module} PRIVATE -Wall -Wextra $<$<BOOL:${PARAMPM_WERROR}>:-Werror>)
endforeach()
