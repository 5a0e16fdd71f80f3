#ifndef vtkMPMTableFile_h
#define vtkMPMTableFile_h

#include "vtkSmartPointer.h"

#include <string>
#include <vector>

class vtkTable;

namespace vtkMPMTableFile {
/**
 * Reads a table, or throws the cause and the cure. A column of numbers has NaN for an empty cell.
 * Where one of `names` has no unit, the column has the file's as its UNITS_LABEL. `separators` are
 * tried before the usual ones.
 */
vtkSmartPointer<vtkTable> Read(const std::string& path, const std::vector<std::string>& names,
                               const std::string& separators);

/** Where the unit in brackets begins, if a column's name has one. */
size_t FindUnit(const std::string& name);
} // namespace vtkMPMTableFile

#endif
