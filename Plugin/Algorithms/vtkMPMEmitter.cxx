#include "vtkMPMEmitter.h"

#include "vtkMPMSettings.h"

#include "vtkObjectFactory.h"

vtkStandardNewMacro(vtkMPMEmitter);

vtkMPMEmitter::vtkMPMEmitter() {
  this->Velocity[1] = -1;
}

void vtkMPMEmitter::Describe(vtkMPMSettings& settings) {
  this->Superclass::Describe(settings);
  settings.SetTexts("Kind", {"Emitter"});
  settings.SetNumbers("StartTime", {this->StartTime});
  settings.SetNumbers("StopTime", {this->StopTime});
}
