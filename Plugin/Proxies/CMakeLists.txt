vtk_module_add_module(ParaMPM::Proxies
  FORCE_STATIC
  CLASSES
    vtkSIMPMSourceProxy vtkSMMPMInputUpdater vtkSMMPMSolverProxy vtkSMMPMSourceProxy
    vtkSMMPMUnrecordedProperty
  PRIVATE_CLASSES
    vtkSMMPMChartStyle vtkSMMPMDisplay vtkSMMPMParticleStyle vtkSMMPMStop vtkSMMPMViewTime)
