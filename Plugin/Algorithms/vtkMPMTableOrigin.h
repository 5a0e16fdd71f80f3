#ifndef vtkMPMTableOrigin_h
#define vtkMPMTableOrigin_h

#include "vtkSmartPointer.h"

class vtkAlgorithm;
class vtkTable;

namespace vtkMPMTableOrigin {
/**
 * Checks a table, which `producer` made, against the files that it comes from. VTK's reader of
 * delimited text fills empty cells with zeros and drops cells, and leaves no trace of either. Gives
 * the table to follow, which is the file's own if no filter has changed it. Throws if there is
 * none.
 */
vtkSmartPointer<vtkTable> Verify(vtkTable* table, vtkAlgorithm* producer);
} // namespace vtkMPMTableOrigin

#endif
