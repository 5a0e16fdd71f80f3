#include "vtkMPMPieces.h"

#include "vtkMPMAlgorithm.h"
#include "vtkMPMGeometry.h"
#include "vtkMPMRanks.h"
#include "vtkMPMSettings.h"
#include "vtkMPMShares.h"

#include "vtkAlgorithmOutput.h"
#include "vtkAppendFilter.h"
#include "vtkDataArray.h"
#include "vtkFieldData.h"
#include "vtkIdList.h"
#include "vtkInformation.h"
#include "vtkNew.h"
#include "vtkPointData.h"
#include "vtkUnstructuredGrid.h"

#include <algorithm>
#include <numeric>
#include <set>
#include <string_view>

namespace {
struct Upstream {
  bool CutsPieces = false;
  bool Simulates = false;
};

// NOLINTNEXTLINE(misc-no-recursion): as deep as the pipeline, as VTK's own update is
void Explore(vtkAlgorithm* algorithm, Upstream& found) {
  if (vtkMPMAlgorithm::SafeDownCast(algorithm)) {
    found.Simulates = true;
    return;
  }
  for (int port = 0; port < algorithm->GetNumberOfInputPorts(); ++port) {
    for (int index = 0; index < algorithm->GetNumberOfInputConnections(port); ++index) {
      Explore(algorithm->GetInputAlgorithm(port, index), found);
    }
  }
  const bool source = algorithm->GetTotalNumberOfInputConnections() == 0;
  for (int port = 0; source && port < algorithm->GetNumberOfOutputPorts(); ++port) {
    vtkInformation* output = algorithm->GetOutputInformation(port);
    found.CutsPieces |= output->Has(vtkAlgorithm::CAN_HANDLE_PIECE_REQUEST()) ||
                        output->Has(vtkAlgorithm::CAN_PRODUCE_SUB_EXTENT());
  }
}

// Of what the solver reads, but for which points the cells join. Empty if there are no points.
std::string Fingerprint(vtkPointSet* piece) {
  if (piece->GetNumberOfPoints() == 0) {
    return {};
  }
  std::string print = std::to_string(piece->GetNumberOfCells());
  for (vtkDataArray* array :
       {piece->GetPoints()->GetData(), piece->GetPointData()->GetArray("Velocity"),
        piece->GetPointData()->GetArray("Volume")}) {
    const std::vector<double> values =
        array ? vtkMPMGeometry::Doubles(array, array->GetNumberOfComponents())
              : std::vector<double>();
    const std::string_view bytes(reinterpret_cast<const char*>(values.data()),
                                 values.size() * sizeof(double));
    print += " " + std::to_string(std::hash<std::string_view>()(bytes));
  }
  return print;
}

// The points in the order of their global ids if they have them, and each cell just once.
vtkSmartPointer<vtkUnstructuredGrid> Tidy(vtkUnstructuredGrid* joined) {
  std::vector<vtkIdType> order(joined->GetNumberOfPoints());
  std::iota(order.begin(), order.end(), 0);
  if (vtkDataArray* ids = joined->GetPointData()->GetGlobalIds()) {
    std::stable_sort(order.begin(), order.end(), [ids](vtkIdType one, vtkIdType other) {
      return ids->GetComponent(one, 0) < ids->GetComponent(other, 0);
    });
  }
  auto tidy = vtkSmartPointer<vtkUnstructuredGrid>::New();
  vtkNew<vtkPoints> points;
  points->SetDataTypeToDouble();
  tidy->SetPoints(points);
  tidy->GetPointData()->CopyAllOn();
  tidy->GetPointData()->CopyAllocate(joined->GetPointData());
  std::vector<vtkIdType> places(order.size());
  for (const vtkIdType point : order) {
    places[point] = points->InsertNextPoint(joined->GetPoint(point));
    tidy->GetPointData()->CopyData(joined->GetPointData(), point, places[point]);
  }

  tidy->Allocate(joined->GetNumberOfCells());
  std::set<std::vector<vtkIdType>> seen;
  vtkNew<vtkIdList> corners;
  for (vtkIdType cell = 0; cell < joined->GetNumberOfCells(); ++cell) {
    joined->GetCellPoints(cell, corners);
    std::vector<vtkIdType> sorted(corners->begin(), corners->end());
    std::sort(sorted.begin(), sorted.end());
    if (!seen.insert(std::move(sorted)).second) {
      continue;
    }
    if (joined->GetCellType(cell) == VTK_POLYHEDRON) {
      joined->GetFaceStream(cell, corners);
      vtkUnstructuredGrid::ConvertFaceStreamPointIds(corners, places.data());
    } else {
      std::transform(corners->begin(), corners->end(), corners->begin(),
                     [&places](vtkIdType point) { return places[point]; });
    }
    tidy->InsertNextCell(joined->GetCellType(cell), corners);
  }
  return tidy;
}

// Pieces have the points of their seams in common, and may have ghosts of each other's cells.
vtkSmartPointer<vtkDataObject> Weld(const std::vector<vtkSmartPointer<vtkPointSet>>& pieces) {
  vtkNew<vtkAppendFilter> append;
  append->SetOutputPointsPrecision(vtkAlgorithm::DOUBLE_PRECISION);
  append->MergePointsOn();
  for (vtkPointSet* piece : pieces) {
    piece->GetPointData()->RemoveArray(vtkDataSetAttributes::GhostArrayName());
    append->AddInputData(piece);
  }
  append->Update();
  const auto whole = Tidy(append->GetOutput());
  whole->GetFieldData()->DeepCopy(pieces.front()->GetFieldData());

  // A collider's centre was measured from the middle of that piece alone.
  vtkMPMSettings settings(whole);
  if (settings.Has("CenterOffset")) {
    std::vector<double> offset = settings.Numbers("CenterOffset");
    for (size_t axis = 0; axis < std::min<size_t>(offset.size(), 3); ++axis) {
      offset[axis] +=
          vtkMPMGeometry::Middle(pieces.front())[axis] - vtkMPMGeometry::Middle(whole)[axis];
    }
    settings.SetNumbers("CenterOffset", offset);
  }
  return whole;
}
} // namespace

// Another simulation's particles are only ever in pieces, which their ids put in order.
bool vtkMPMPieces::ShouldAskForWhole(vtkAlgorithm* producer) {
  Upstream found;
  Explore(producer, found);
  return found.CutsPieces && !found.Simulates;
}

vtkMPMPieces::Joined vtkMPMPieces::Join(const vtkMPMRanks& ranks, vtkDataObject* own,
                                        bool (*isOnlyPoints)(vtkPointSet*)) {
  if (!ranks.AreMany()) {
    return {own};
  }
  vtkSmartPointer<vtkPointSet> merged;
  std::string print;
  ranks.Together([&] {
    merged = vtkMPMGeometry::Merge(own);
    merged->GetFieldData()->ShallowCopy(own->GetFieldData());
    print = Fingerprint(merged);
  });
  const std::vector<std::string> prints = ranks.Gather(print);
  if (std::set<std::string>(prints.begin(), prints.end()).size() == 1) {
    return {own};
  }

  std::vector<int> holders;
  std::set<std::string> seen = {""};
  for (int rank = 0; rank < static_cast<int>(prints.size()); ++rank) {
    if (seen.insert(prints[rank]).second) {
      holders.push_back(rank);
    }
  }
  if (!ranks.Any(!print.empty() && !isOnlyPoints(merged))) {
    return {vtkMPMShares::Divide(ranks, merged, holders), true};
  }

  std::vector<vtkSmartPointer<vtkPointSet>> pieces;
  for (const int rank : holders) {
    pieces.push_back(merged);
    if (rank != ranks.Rank()) {
      pieces.back() = vtkSmartPointer<vtkUnstructuredGrid>::New();
    }
    ranks.Broadcast(pieces.back(), rank);
  }
  vtkSmartPointer<vtkDataObject> whole = pieces.front();
  ranks.Together([&] { whole = pieces.size() > 1 ? Weld(pieces) : whole; });
  return {whole};
}
