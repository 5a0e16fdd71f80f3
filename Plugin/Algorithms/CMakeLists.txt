# The plugin is one file, with this module inside it.
if(NOT PARAMPM_VTK)
  set(linkage FORCE_STATIC)
endif()
vtk_module_add_module(ParaMPM::Algorithms
  ${linkage}
  CLASSES
    vtkMPMAlgorithm vtkMPMBody vtkMPMCollider vtkMPMEmitter vtkMPMMaterial vtkMPMMaterialPart
    vtkMPMPart vtkMPMSimulation vtkMPMSolver
  PRIVATE_CLASSES
    vtkMPMGeometry vtkMPMInputs vtkMPMOutputs vtkMPMPieces vtkMPMRanks vtkMPMSettings vtkMPMShares)
vtk_module_link(ParaMPM::Algorithms PRIVATE parampm_static)
