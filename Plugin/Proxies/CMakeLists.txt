vtk_module_add_module(ParaMPM::Proxies
  FORCE_STATIC
  CLASSES vtkSMMPMInputUpdater vtkSMMPMSolverProxy vtkSMMPMSourceProxy vtkSMMPMUnrecordedProperty
  PRIVATE_CLASSES vtkSMMPMDisplay)
