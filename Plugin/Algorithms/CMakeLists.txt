vtk_module_add_module(ParaMPM::Algorithms
  FORCE_STATIC
  CLASSES
    vtkMPMAlgorithm vtkMPMBody vtkMPMCollider vtkMPMEmitter vtkMPMMaterial vtkMPMMaterialPart
    vtkMPMPart vtkMPMSimulation vtkMPMSolver
  PRIVATE_CLASSES vtkMPMGeometry vtkMPMInputs vtkMPMOutputs vtkMPMSettings)
vtk_module_link(ParaMPM::Algorithms PRIVATE parampm_static)
