#include "vtkMPMGeometry.h"

#include "vtkAppendFilter.h"
#include "vtkBoundingBox.h"
#include "vtkCellArray.h"
#include "vtkCompositeDataSet.h"
#include "vtkDataSetSurfaceFilter.h"
#include "vtkNew.h"
#include "vtkPolyData.h"
#include "vtkTriangleFilter.h"
#include "vtkUnstructuredGrid.h"

namespace {
std::vector<int64_t> Corners(vtkCellArray* cells, vtkIdType cornersEach) {
  std::vector<int64_t> corners;
  vtkIdType count = 0;
  const vtkIdType* ids = nullptr;
  for (cells->InitTraversal(); cells->GetNextCell(count, ids);) {
    if (count == cornersEach) {
      corners.insert(corners.end(), ids, ids + count);
    }
  }
  return corners;
}
} // namespace

std::array<double, 3> vtkMPMGeometry::Middle(vtkDataObject* data) {
  vtkBoundingBox bounds;
  for (vtkDataSet* block : vtkCompositeDataSet::GetDataSets(data)) {
    bounds.AddBounds(block->GetBounds());
  }
  std::array<double, 3> middle{};
  bounds.GetCenter(middle.data());
  return middle;
}

vtkSmartPointer<vtkPointSet> vtkMPMGeometry::Merge(vtkDataObject* data) {
  vtkNew<vtkAppendFilter> append;
  append->SetOutputPointsPrecision(vtkAlgorithm::DOUBLE_PRECISION);
  // The filter wants an input even where there are no blocks.
  append->AddInputData(vtkNew<vtkUnstructuredGrid>());
  for (vtkDataSet* block : vtkCompositeDataSet::GetDataSets(data)) {
    append->AddInputData(block);
  }
  append->Update();
  return append->GetOutput();
}

std::vector<double> vtkMPMGeometry::Doubles(vtkDataArray* array, int components) {
  std::vector<double> values(array->GetNumberOfTuples() * components);
  for (vtkIdType tuple = 0; tuple < array->GetNumberOfTuples(); ++tuple) {
    array->GetTuple(tuple, &values[tuple * components]);
  }
  return values;
}

vtkMPMGeometry::Surface::Surface(vtkPointSet* data) {
  vtkNew<vtkDataSetSurfaceFilter> skin;
  skin->SetInputData(data);
  vtkNew<vtkTriangleFilter> triangulate;
  triangulate->SetInputConnection(skin->GetOutputPort());
  triangulate->Update();

  vtkPolyData* surface = triangulate->GetOutput();
  if (surface->GetPoints()) {
    this->Points = Doubles(surface->GetPoints()->GetData(), 3);
    this->Triangles = Corners(surface->GetPolys(), 3);
    this->Segments = Corners(surface->GetLines(), 2);
  }
}

mpm_mesh vtkMPMGeometry::Surface::Mesh() const {
  return {this->Points.data(),    static_cast<int64_t>(this->Points.size() / 3),
          this->Triangles.data(), static_cast<int64_t>(this->Triangles.size() / 3),
          this->Segments.data(),  static_cast<int64_t>(this->Segments.size() / 2)};
}
