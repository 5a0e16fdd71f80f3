#ifndef vtkMPMInputs_h
#define vtkMPMInputs_h

#include "vtkMPMOutputs.h"

#include <string>

class vtkDataObject;

namespace vtkMPMInputs {
/**
 * Adds what a vtkMPMPart marked to the scene, or throws. `inputName` serves if the part has no
 * Name. A body or an emitter adds its entry to `carried`.
 */
void Add(mpm_scene* scene, vtkDataObject* data, const std::string& inputName, int randomSeed,
         vtkMPMOutputs::CarriedArrays& carried);
} // namespace vtkMPMInputs

#endif
