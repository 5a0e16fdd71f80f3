vtk_module_add_module(ParaMPM::Proxies
  FORCE_STATIC
  CLASSES vtkSMMPMSourceProxy vtkSMMPMTimeLimitProperty
  PRIVATE_CLASSES vtkSMMPMDisplay)
