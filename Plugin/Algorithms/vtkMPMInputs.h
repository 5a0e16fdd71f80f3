#ifndef vtkMPMInputs_h
#define vtkMPMInputs_h

#include "vtkMPMOutputs.h"

#include <string>

class vtkDataObject;

namespace vtkMPMInputs {
/**
 * Adds what a vtkMPMPart marked to every rank's scene, or throws on all. `inputName` serves if the
 * part has no Name. A body or an emitter adds its entry to `carried`.
 */
void Add(const vtkMPMRanks& ranks, mpm_scene* scene, vtkDataObject* data,
         const std::string& inputName, int randomSeed, vtkMPMOutputs::CarriedArrays& carried);
} // namespace vtkMPMInputs

#endif
