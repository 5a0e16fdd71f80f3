#include "vtkMPMPart.h"

#include "vtkMPMGroups.h"
#include "vtkMPMLandmarks.h"
#include "vtkMPMSettings.h"

#include "vtkDataObject.h"
#include "vtkInformation.h"
#include "vtkInformationVector.h"
#include "vtkStreamingDemandDrivenPipeline.h"

int vtkMPMPart::RequestData(vtkInformation*, vtkInformationVector** inputs,
                            vtkInformationVector* outputs) {
  vtkDataObject* output = vtkDataObject::GetData(outputs);
  output->ShallowCopy(vtkDataObject::GetData(inputs[0]));

  vtkMPMSettings settings(output);
  settings.Clear();
  settings.SetTexts("Name", {this->Name});
  settings.SetNumbers("Velocity", {this->Velocity, this->Velocity + 3});
  this->Describe(settings);
  vtkMPMLandmarks landmarks(output);
  if (outputs->GetInformationObject(0)->Get(
          vtkStreamingDemandDrivenPipeline::UPDATE_NUMBER_OF_PIECES()) > 1) {
    landmarks.ForgetCount();
  }
  landmarks.Store(settings);
  vtkMPMGroups::MarkBlocks(output);
  return 1;
}
