// Turns any data set, or a composite of them, into the arrays that the core takes.
#ifndef vtkMPMGeometry_h
#define vtkMPMGeometry_h

#include "vtkSmartPointer.h"

#include <parampm.h>

#include <array>
#include <vector>

class vtkDataArray;
class vtkDataObject;
class vtkPointSet;

namespace vtkMPMGeometry {
/** The middle of the bounds. */
std::array<double, 3> Middle(vtkDataObject* data);

/** Every block in one, with the point arrays that all of them have. */
vtkSmartPointer<vtkPointSet> Merge(vtkDataObject* data);

/** The values as doubles, each tuple padded with zeros to that many components. */
std::vector<double> Doubles(vtkDataArray* array, int components);

/** The triangles and segments of a data set's surface. */
class Surface {
public:
  explicit Surface(vtkPointSet* data);

  /** Valid while this lives. */
  mpm_mesh Mesh() const;

private:
  std::vector<double> Points;
  std::vector<int64_t> Triangles;
  std::vector<int64_t> Segments;
};
} // namespace vtkMPMGeometry

#endif
