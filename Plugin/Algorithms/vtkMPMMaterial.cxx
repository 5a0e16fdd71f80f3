#include "vtkMPMMaterial.h"

#include "vtkObjectFactory.h"

vtkStandardNewMacro(vtkMPMMaterial);

void vtkMPMMaterial::SetParameter(const char* name, double value) {
  if (name) {
    this->Parameters[name] = value;
    this->Modified();
  }
}
