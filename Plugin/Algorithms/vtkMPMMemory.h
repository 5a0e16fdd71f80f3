// Where an allocation of VTK's fails, a build with assertions aborts the process. So the memory is
// asked for here first, and a lack of it is thrown as std::bad_alloc.
#ifndef vtkMPMMemory_h
#define vtkMPMMemory_h

#include <cstddef>

class vtkDataSet;

namespace vtkMPMMemory {
/** Throws unless that much could be allocated now. */
void Require(size_t bytes);

/** Of its points and cells as an unstructured grid, without their arrays. */
size_t GeometryBytes(vtkDataSet* data);
} // namespace vtkMPMMemory

#endif
