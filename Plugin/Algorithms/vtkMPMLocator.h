#ifndef vtkMPMLocator_h
#define vtkMPMLocator_h

#include "vtkMPMBoxTree.h"

#include "vtkGenericCell.h"
#include "vtkNew.h"
#include "vtkSmartPointer.h"

#include <functional>
#include <vector>

class vtkUnstructuredGrid;

/** Runs a short piece of work on every rank, and then looks whether to stop. */
using vtkMPMStep = std::function<void(const std::function<void()>&)>;

/** Finds the cell of a mesh that a point is in, or else the nearest one. */
class vtkMPMLocator {
public:
  vtkMPMLocator(vtkUnstructuredGrid* mesh, const vtkMPMStep& step);

  /** The nearest place on the mesh, as a weighted sum of points of that cell. */
  struct Place {
    vtkIdType Cell = 0;
    std::vector<vtkIdType> Points;
    std::vector<double> Weights;
  };
  /** Valid until the next call. */
  const Place& Locate(const double point[3]);

private:
  void AddCells(vtkIdType begin, vtkIdType end);
  vtkIdType Load(int64_t item);
  bool Faces(const double point[3], const double nearest[3]);

  vtkSmartPointer<vtkUnstructuredGrid> Mesh;
  /** Its items are cells, and after them the triangles of polygons. */
  vtkMPMBoxTree Tree;
  std::vector<int64_t> Triangles;
  std::vector<vtkIdType> PolygonOfTriangle;
  vtkNew<vtkGenericCell> Cell;
  std::vector<double> Weights;
  Place Found;
};

#endif
