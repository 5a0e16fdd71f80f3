#include "vtkMPMLocator.h"

#include "vtkMPMPolygon.h"

#include "vtkMath.h"
#include "vtkTriangle.h"
#include "vtkUnstructuredGrid.h"

#include <algorithm>
#include <cmath>

vtkMPMLocator::vtkMPMLocator(vtkUnstructuredGrid* mesh, const vtkMPMStep& step) : Mesh(mesh) {
  constexpr vtkIdType CellsAtATime = 1 << 20;
  const vtkIdType cells = mesh->GetNumberOfCells();
  for (vtkIdType begin = 0; begin < cells; begin += CellsAtATime) {
    step([&] { this->AddCells(begin, std::min(begin + CellsAtATime, cells)); });
  }
  for (bool more = true; more;) {
    step([&] { more = this->Tree.Sort(); });
  }
}

// VTK's own search in a polygon casts random rays.
void vtkMPMLocator::AddCells(vtkIdType begin, vtkIdType end) {
  vtkMPMPolygon polygon;
  vtkNew<vtkIdList> corners;
  vtkMPMBoxTree::Item item{};
  for (vtkIdType cell = begin; cell < end; ++cell) {
    const int type = this->Mesh->GetCellType(cell);
    if (type == VTK_POLYGON) {
      this->Mesh->GetCellPoints(cell, corners);
      polygon.Triangulate(this->Mesh->GetPoints(), corners->GetNumberOfIds(), corners->begin(),
                          this->Triangles);
      while (3 * this->PolygonOfTriangle.size() < this->Triangles.size()) {
        item.Number =
            this->Mesh->GetNumberOfCells() + static_cast<int64_t>(this->PolygonOfTriangle.size());
        this->PolygonOfTriangle.push_back(cell);
        this->Load(item.Number);
        this->Cell->GetBounds(item.Bounds.data());
        this->Tree.Add(item);
      }
    } else if (type > VTK_POLY_VERTEX) {
      item.Number = cell;
      this->Mesh->GetCellBounds(cell, item.Bounds.data());
      this->Tree.Add(item);
    }
  }
}

// Into Cell. Returns which of the mesh's cells it is, or is a part of.
vtkIdType vtkMPMLocator::Load(int64_t item) {
  const int64_t triangle = item - this->Mesh->GetNumberOfCells();
  if (triangle < 0) {
    this->Mesh->GetCell(item, this->Cell);
    return item;
  }
  this->Cell->SetCellTypeToTriangle();
  for (int corner = 0; corner < 3; ++corner) {
    const vtkIdType point = this->Triangles[3 * triangle + corner];
    this->Cell->GetPointIds()->SetId(corner, point);
    this->Cell->GetPoints()->SetPoint(corner, this->Mesh->GetPoint(point));
  }
  return this->PolygonOfTriangle[triangle];
}

// Whether Cell is a face that has the point on its outer side.
bool vtkMPMLocator::Faces(const double point[3], const double nearest[3]) {
  if (this->Cell->GetCellDimension() != 2) {
    return false;
  }
  double normal[3];
  double away[3];
  const vtkIdType corners[3] = {0, 1, 2};
  vtkTriangle::ComputeNormal(this->Cell->GetPoints(), 3, corners, normal);
  vtkMath::Subtract(point, nearest, away);
  return vtkMath::Dot(normal, away) > 0;
}

const vtkMPMLocator::Place& vtkMPMLocator::Locate(const double point[3]) {
  int64_t best = -1;
  double least = INFINITY;
  double place[3] = {0, 0, 0};
  int piece = 0;
  double parameters[3];
  this->Tree.Search(point, [&](int64_t item) {
    this->Load(item);
    this->Weights.resize(this->Cell->GetNumberOfPoints());
    double nearest[3];
    double distance = 0;
    if (this->Cell->EvaluatePosition(point, nearest, piece, parameters, distance,
                                     this->Weights.data()) >= 0) {
      // Where two solids touch, a point belongs to the one whose face it is behind.
      distance *= distance < least && this->Faces(point, nearest) ? 1.001 : 1;
      if (distance < least) {
        best = item;
        least = distance;
        std::copy_n(nearest, 3, place);
        this->Found.Weights = this->Weights;
      }
    }
    return least > 0 ? least : -1;
  });
  if (best < 0) {
    return this->Found = {0, {0}, {1}};
  }
  this->Found.Cell = this->Load(best);
  this->Found.Points.assign(this->Cell->GetPointIds()->begin(), this->Cell->GetPointIds()->end());
  // The weights of a point outside would extrapolate.
  double nearest[3];
  this->Weights.resize(this->Found.Weights.size());
  if (least > 0 && this->Cell->EvaluatePosition(place, nearest, piece, parameters, least,
                                                this->Weights.data()) >= 0) {
    this->Found.Weights = this->Weights;
  }
  return this->Found;
}
