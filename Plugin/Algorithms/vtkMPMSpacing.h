#ifndef vtkMPMSpacing_h
#define vtkMPMSpacing_h

#include <string>
#include <vector>

namespace vtkMPMSpacing {
/** Gives the points that have vtkMPMBlocks::NoVolume the volumes that they would have alone. */
void FillInVolumes(const std::string& name, int dimension, const std::vector<double>& positions,
                   std::vector<double>& volumes);
} // namespace vtkMPMSpacing

#endif
