// Copies a simulation's current frame into VTK data objects. Failures are thrown.
#ifndef vtkMPMOutputs_h
#define vtkMPMOutputs_h

#include <parampm.h>

#include <set>
#include <string>

class vtkPolyData;
class vtkTable;

namespace vtkMPMOutputs {
/** Throws if a name is not that of a particle array. */
void CheckArrayNames(const std::set<std::string>& arrays);

void FillParticles(mpm_sim* simulation, const std::set<std::string>& arrays,
                   mpm_precision precision, vtkPolyData* particles);

/** The box's edges as lines, since faces would hide the particles. */
void FillWalls(const mpm_sim* simulation, vtkPolyData* walls);

void FillHistory(const mpm_sim* simulation, vtkTable* history);
} // namespace vtkMPMOutputs

#endif
