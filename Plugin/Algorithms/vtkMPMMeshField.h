#ifndef vtkMPMMeshField_h
#define vtkMPMMeshField_h

#include "vtkMPMGradientFit.h"
#include "vtkMPMLocator.h"

#include "vtkCellData.h"
#include "vtkPointData.h"

#include <parampm.h>

#include <optional>

/**
 * The values of a filled mesh's arrays at any point inside it. A point array of reals is
 * interpolated in the cell. Inside a surface it has the value at the nearest place on that, plus
 * what the gradient that fits the connected surface adds, so a linear field is exact. Any other
 * array has the value of that cell, or of its nearest corner.
 */
class vtkMPMMeshField {
public:
  /** Of a mesh from vtkMPMBlocks::Merge. It is indexed only if there is something to sample. */
  vtkMPMMeshField(vtkUnstructuredGrid* mesh, int dimension, const vtkMPMStep& step);

  /** If the mesh has a Velocity. This must then outlive the scene. */
  void GiveVelocityTo(mpm_body_def& body);

  /** The arrays that particles carry, with values that are yet to be set. */
  vtkSmartPointer<vtkPointData> NewArrays(vtkIdType tuples) const;
  /** Sets a tuple of each of those, for a particle that started there. */
  void Sample(const double start[3], vtkPointData* arrays, vtkIdType tuple);

private:
  using Vector = vtkMPMGradientFit::Vector;
  struct Column {
    vtkDataArray* Array;
    int Component;
    double Range[2];
  };

  void ChooseArrays();
  void TakeVelocity();
  void AddColumns(vtkDataArray* array);
  void FitGradients(const vtkMPMStep& step);
  void Locate(const double position[3]);
  double Interpolate(size_t column) const;
  static int SampleVelocities(const double* positions, int64_t count, double* velocities,
                              void* field);

  vtkSmartPointer<vtkUnstructuredGrid> Mesh;
  int Dimension;
  vtkNew<vtkPointData> PointArrays;
  vtkNew<vtkCellData> CellArrays;
  vtkDataArray* PointVelocity = nullptr;
  vtkDataArray* CellVelocity = nullptr;
  uint64_t VelocityKey = 0;
  /** What is interpolated: PointVelocity first, and then the reals among PointArrays. */
  std::vector<Column> Columns;
  /** For each point, which connected component it is in. For each of those, Columns' gradients. */
  std::vector<vtkIdType> Components;
  std::vector<std::vector<Vector>> Gradients;
  std::optional<vtkMPMLocator> Locator;

  /** Of the last position located: its place, that cell's nearest corner, and its offset. */
  const vtkMPMLocator::Place* Place = nullptr;
  vtkIdType Corner = 0;
  Vector Offset{};
};

#endif
