vtk_module_add_module(ParaMPM::Algorithms
  FORCE_STATIC
  CLASSES vtkMPMAlgorithm vtkMPMSimulation
  PRIVATE_CLASSES vtkMPMOutputs)
vtk_module_link(ParaMPM::Algorithms PRIVATE parampm_static)
