#ifndef vtkMPMComponents_h
#define vtkMPMComponents_h

#include "vtkMPMLocator.h"

namespace vtkMPMComponents {
/**
 * For each point, the number of its connected component, from 0 in the order of the points. Points
 * that coincide are connected, as those of an unwelded seam are.
 */
std::vector<vtkIdType> Label(vtkUnstructuredGrid* mesh, const vtkMPMStep& step);
} // namespace vtkMPMComponents

#endif
