#include "vtkSMMPMTimeLimitProperty.h"

#include "vtkSMMPMInGUI.h"

#include "vtkNew.h"
#include "vtkObjectFactory.h"
#include "vtkPVXMLElement.h"

vtkStandardNewMacro(vtkSMMPMTimeLimitProperty);

int vtkSMMPMTimeLimitProperty::ReadXMLAttributes(vtkSMProxy* parent, vtkPVXMLElement* element) {
  vtkNew<vtkPVXMLElement> definition;
  element->CopyTo(definition);
  if (vtkSMMPMInGUI()) {
    definition->SetAttribute("default_values", element->GetAttribute("gui_default_values"));
  }
  return this->Superclass::ReadXMLAttributes(parent, definition);
}
