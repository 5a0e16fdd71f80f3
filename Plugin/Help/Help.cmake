# The icons and the pages for ParaView's Help. Sets help_arguments for paraview_add_plugin.

if(PARAVIEW_USE_QT)
  find_package(${qt} QUIET COMPONENTS Help OPTIONAL_COMPONENTS Tools)
endif()

if(NOT TARGET ${qt}::qhelpgenerator OR NOT PARAMPM_PYTHON)
  message(STATUS "Leaving out the icons and Help pages: they need python3 and ${qt}'s help tools")
  set(help_arguments XML_DOCUMENTATION OFF)
  return()
endif()

set(help_index "${CMAKE_CURRENT_BINARY_DIR}/paraview_help/index.html")
set(help_arguments
  UI_RESOURCES "${CMAKE_CURRENT_LIST_DIR}/icons.qrc"
  DOCUMENTATION_DEPENDENCIES "${help_index}")

# This takes the place of ParaView's generator, which passes over proxies that have a class of their
# own, inherited properties and the materials.
function(paraview_client_documentation)
  cmake_parse_arguments(PARSE_ARGV 0 given "" "TARGET;OUTPUT_DIR" XMLS)
  set(generator "${PROJECT_SOURCE_DIR}/tools/reference.py")
  add_custom_command(OUTPUT "${help_index}"
    COMMAND "${PARAMPM_PYTHON}" "${generator}" "${materials_xml}" --html "${given_OUTPUT_DIR}"
    DEPENDS "${generator}" ${given_XMLS}
    VERBATIM)
  add_custom_target(${given_TARGET} DEPENDS "${help_index}")
endfunction()
