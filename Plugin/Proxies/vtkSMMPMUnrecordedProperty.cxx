#include "vtkSMMPMUnrecordedProperty.h"

#include "vtkSMMPMInGUI.h"

#include "vtkNew.h"
#include "vtkObjectFactory.h"
#include "vtkPVXMLElement.h"

vtkStandardNewMacro(vtkSMMPMUnrecordedProperty);

int vtkSMMPMUnrecordedProperty::ReadXMLAttributes(vtkSMProxy* parent, vtkPVXMLElement* element) {
  vtkNew<vtkPVXMLElement> definition;
  element->CopyTo(definition);
  const char* inGUI = element->GetAttribute("gui_default_values");
  if (inGUI && vtkSMMPMInGUI()) {
    definition->SetAttribute("default_values", inGUI);
  }
  return this->Superclass::ReadXMLAttributes(parent, definition);
}
