#include "vtkMPMBody.h"

#include "vtkMPMSettings.h"

#include "vtkObjectFactory.h"

vtkStandardNewMacro(vtkMPMBody);

void vtkMPMBody::Describe(vtkMPMSettings& settings) {
  this->Superclass::Describe(settings);
  settings.SetTexts("Kind", {"Body"});
  settings.SetNumbers("Fill", {static_cast<double>(this->Fill)});
  settings.SetNumbers("AngularVelocity", {this->AngularVelocity, this->AngularVelocity + 3});
  // Auto is left out, as it is in a body that an earlier release wrote to a file.
  if (this->InitialStress != 0) {
    settings.SetNumbers("InitialStress", {static_cast<double>(this->InitialStress)});
  }
}
