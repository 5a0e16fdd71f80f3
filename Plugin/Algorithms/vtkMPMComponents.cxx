#include "vtkMPMComponents.h"

#include "vtkUnstructuredGrid.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace {
// Union-find, in which a set's root is its first point.
struct Sets {
  vtkIdType Root(vtkIdType point) {
    while (this->Parents[point] != point) {
      point = this->Parents[point] = this->Parents[this->Parents[point]];
    }
    return point;
  }

  void Unite(vtkIdType one, vtkIdType other) {
    one = this->Root(one);
    other = this->Root(other);
    this->Parents[std::max(one, other)] = std::min(one, other);
  }

  std::vector<vtkIdType> Parents;
};

void UniteCorners(vtkUnstructuredGrid* mesh, Sets& sets) {
  vtkNew<vtkIdList> corners;
  for (vtkIdType cell = 0; cell < mesh->GetNumberOfCells(); ++cell) {
    mesh->GetCellPoints(cell, corners);
    for (const vtkIdType corner : *corners) {
      sets.Unite(corners->GetId(0), corner);
    }
  }
}

// Those that round to the same node of a fine grid.
void UniteCoincident(vtkUnstructuredGrid* mesh, Sets& sets) {
  constexpr int Bits = 17;
  const double scale = mesh->GetLength() > 0 ? ((1 << Bits) - 1) / mesh->GetLength() : 0;
  double bounds[6];
  mesh->GetBounds(bounds);
  std::vector<std::pair<int64_t, vtkIdType>> nodes(mesh->GetNumberOfPoints());
  for (vtkIdType point = 0; point < mesh->GetNumberOfPoints(); ++point) {
    const double* position = mesh->GetPoint(point);
    int64_t node = 0;
    for (size_t axis = 0; axis < 3; ++axis) {
      node = node << Bits | std::lround((position[axis] - bounds[2 * axis]) * scale);
    }
    nodes[point] = {node, point};
  }
  std::sort(nodes.begin(), nodes.end());
  for (size_t index = 1; index < nodes.size(); ++index) {
    if (nodes[index - 1].first == nodes[index].first) {
      sets.Unite(nodes[index - 1].second, nodes[index].second);
    }
  }
}
} // namespace

std::vector<vtkIdType> vtkMPMComponents::Label(vtkUnstructuredGrid* mesh, const vtkMPMStep& step) {
  Sets sets;
  step([&] {
    sets.Parents.resize(mesh->GetNumberOfPoints());
    std::iota(sets.Parents.begin(), sets.Parents.end(), 0);
    UniteCorners(mesh, sets);
  });
  step([&] { UniteCoincident(mesh, sets); });
  // A parent comes before its child, and so has its label by then.
  std::vector<vtkIdType> labels = std::move(sets.Parents);
  vtkIdType count = 0;
  for (vtkIdType point = 0; point < mesh->GetNumberOfPoints(); ++point) {
    labels[point] = labels[point] == point ? count++ : labels[labels[point]];
  }
  return labels;
}
