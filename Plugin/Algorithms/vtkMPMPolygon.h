#ifndef vtkMPMPolygon_h
#define vtkMPMPolygon_h

#include "vtkIdList.h"
#include "vtkNew.h"
#include "vtkPolygon.h"

#include <cstdint>
#include <vector>

/**
 * Triangulates polygons, and checks the triangles' area against the polygon's: VTK's ear cutting
 * fails silently where an outline touches itself, as it does along the slit that leads to a hole.
 */
class vtkMPMPolygon {
public:
  /** Adds three of the ids for each triangle. */
  void Triangulate(vtkPoints* points, vtkIdType count, const vtkIdType* ids,
                   std::vector<int64_t>& triangles);

  /** Throws if polygons that cross themselves have spoilt more than a trace of the area so far. */
  void CheckArea() const;

private:
  vtkNew<vtkPolygon> Polygon;
  vtkNew<vtkIdList> Corners;
  double Area = 0;
  double WrongArea = 0;
  double WrongPlace[3] = {0, 0, 0};
};

#endif
