#include "vtkMPMPart.h"

#include "vtkMPMSettings.h"

#include "vtkDataObject.h"

int vtkMPMPart::RequestData(vtkInformation*, vtkInformationVector** inputs,
                            vtkInformationVector* outputs) {
  vtkDataObject* output = vtkDataObject::GetData(outputs);
  output->ShallowCopy(vtkDataObject::GetData(inputs[0]));

  vtkMPMSettings settings(output);
  settings.Clear();
  settings.SetTexts("Name", {this->Name});
  settings.SetNumbers("Velocity", {this->Velocity, this->Velocity + 3});
  this->Describe(settings);
  return 1;
}
