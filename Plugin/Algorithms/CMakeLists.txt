# The plugin is one file, with this module inside it.
if(NOT PARAMPM_VTK)
  set(linkage FORCE_STATIC)
endif()
file(GLOB private_classes CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cxx)
list(TRANSFORM private_classes REPLACE "\\.cxx$" "")
set(classes
  vtkMPMAlgorithm vtkMPMBody vtkMPMCollider vtkMPMEmitter vtkMPMMaterial vtkMPMMaterialPart
  vtkMPMPart vtkMPMSimulation vtkMPMSolver vtkMPMTable)
list(REMOVE_ITEM private_classes ${classes})
vtk_module_add_module(ParaMPM::Algorithms
  ${linkage}
  CLASSES ${classes}
  PRIVATE_CLASSES ${private_classes})
vtk_module_link(ParaMPM::Algorithms PRIVATE parampm_static)
