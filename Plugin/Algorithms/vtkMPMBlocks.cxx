#include "vtkMPMBlocks.h"

#include "vtkMPMArrays.h"
#include "vtkMPMMemory.h"
#include "vtkMPMSettings.h"

#include "vtkAppendFilter.h"
#include "vtkCellArray.h"
#include "vtkCellData.h"
#include "vtkCompositeDataSet.h"
#include "vtkDoubleArray.h"
#include "vtkIdList.h"
#include "vtkNew.h"
#include "vtkPointData.h"
#include "vtkPolyData.h"
#include "vtkUnsignedCharArray.h"
#include "vtkUnstructuredGrid.h"

#include <algorithm>
#include <string>

const std::vector<vtkMPMBlocks::Quantity> vtkMPMBlocks::BodyQuantities = {
    {vtkDataObject::POINT, "Velocity", 3, 0},
    {vtkDataObject::CELL, "Velocity", 3, 0},
    {vtkDataObject::POINT, "Volume", 1, NoVolume}};

namespace {
using Attributes = vtkDataSetAttributes;
using Blocks = std::vector<vtkSmartPointer<vtkDataSet>>;

// In arrays that grow by doubling.
void RequireMemoryToCopy(size_t geometryBytes) {
  vtkMPMMemory::Require(4 * geometryBytes);
}

// The usual large input, which need not be copied.
vtkSmartPointer<vtkUnstructuredGrid> SharePolygons(vtkPolyData* mesh) {
  vtkMPMMemory::Require(mesh->GetNumberOfPolys());
  vtkNew<vtkUnsignedCharArray> types;
  types->SetNumberOfValues(mesh->GetNumberOfPolys());
  for (vtkIdType cell = 0; cell < mesh->GetNumberOfPolys(); ++cell) {
    const vtkIdType size = mesh->GetPolys()->GetCellSize(cell);
    types->SetValue(cell, size == 3 ? VTK_TRIANGLE : (size == 4 ? VTK_QUAD : VTK_POLYGON));
  }
  auto grid = vtkSmartPointer<vtkUnstructuredGrid>::New();
  grid->SetPoints(mesh->GetPoints());
  grid->SetCells(types, mesh->GetPolys());
  return grid;
}

vtkSmartPointer<vtkUnstructuredGrid> AppendGeometry(const Blocks& blocks) {
  auto* mesh = blocks.size() == 1 ? vtkPolyData::SafeDownCast(blocks.front()) : nullptr;
  if (mesh && mesh->GetNumberOfPolys() > 0 &&
      mesh->GetNumberOfPolys() == mesh->GetNumberOfCells()) {
    return SharePolygons(mesh);
  }
  vtkNew<vtkAppendFilter> append;
  append->SetOutputPointsPrecision(vtkAlgorithm::DOUBLE_PRECISION);
  // The filter wants an input even where there are no blocks.
  append->AddInputData(vtkNew<vtkUnstructuredGrid>());
  size_t bytes = 0;
  for (vtkDataSet* block : blocks) {
    const auto bare = vtk::TakeSmartPointer(block->NewInstance());
    bare->CopyStructure(block);
    append->AddInputData(bare);
    bytes += vtkMPMMemory::GeometryBytes(bare);
  }
  RequireMemoryToCopy(bytes);
  append->Update();
  return append->GetOutput();
}

void AppendArrays(const Blocks& blocks, int association, vtkDataSet* whole) {
  Attributes* joined = whole->GetAttributes(association);
  joined->Initialize();
  if (blocks.size() == 1) {
    joined->ShallowCopy(blocks.front()->GetAttributes(association));
    return;
  }
  for (vtkDataSet* owner : blocks) {
    Attributes* arrays = owner->GetAttributes(association);
    for (int index = 0; index < arrays->GetNumberOfArrays(); ++index) {
      const char* name = arrays->GetArrayName(index);
      if (!name || joined->HasArray(name)) {
        continue;
      }
      std::vector<vtkAbstractArray*> sources;
      for (vtkDataSet* block : blocks) {
        sources.push_back(block->GetAttributes(association)->GetAbstractArray(name));
      }
      const auto array = vtkMPMArrays::NewBlank(sources, whole->GetNumberOfElements(association));
      vtkIdType start = 0;
      for (size_t block = 0; array && block < blocks.size(); ++block) {
        const vtkIdType count = blocks[block]->GetNumberOfElements(association);
        if (sources[block]) {
          array->InsertTuples(start, count, 0, sources[block]);
        }
        start += count;
      }
      if (array) {
        vtkMPMArrays::AddInRoles(array, arrays, joined);
      }
    }
  }
}

bool HasFlag(vtkUnsignedCharArray* ghosts, vtkIdType index, int flags) {
  return ghosts && (ghosts->GetValue(index) & flags) != 0;
}

// The points that only they use go too. A cell with a hidden point is hidden, unless it is
// vertices.
vtkSmartPointer<vtkUnstructuredGrid> WithoutGhostCells(vtkUnstructuredGrid* grid) {
  vtkUnsignedCharArray* cellGhosts = grid->GetCellGhostArray();
  vtkUnsignedCharArray* pointGhosts = grid->GetPointGhostArray();
  if (!cellGhosts && !pointGhosts) {
    return grid;
  }
  enum Use : char { Free, Dropped, Kept };
  std::vector<Use> uses(grid->GetNumberOfPoints(), Free);
  std::vector<vtkIdType> cells;
  vtkNew<vtkIdList> corners;
  for (vtkIdType cell = 0; cell < grid->GetNumberOfCells(); ++cell) {
    grid->GetCellPoints(cell, corners);
    const bool dropped =
        HasFlag(cellGhosts, cell,
                Attributes::DUPLICATECELL | Attributes::HIDDENCELL | Attributes::REFINEDCELL) ||
        (grid->GetCellType(cell) > VTK_POLY_VERTEX &&
         std::any_of(corners->begin(), corners->end(), [&](vtkIdType point) {
           return HasFlag(pointGhosts, point, Attributes::HIDDENPOINT);
         }));
    for (const vtkIdType point : *corners) {
      uses[point] = std::max(uses[point], dropped ? Dropped : Kept);
    }
    if (!dropped) {
      cells.push_back(cell);
    }
  }
  if (static_cast<vtkIdType>(cells.size()) == grid->GetNumberOfCells()) {
    return grid;
  }
  std::vector<vtkIdType> points;
  for (vtkIdType point = 0; point < grid->GetNumberOfPoints(); ++point) {
    if (uses[point] != Dropped) {
      points.push_back(point);
    }
  }
  return vtkMPMBlocks::Extract(grid, points, cells);
}
} // namespace

vtkAbstractArray* vtkMPMBlocks::Quantity::In(vtkDataSet* data) const {
  return data->GetAttributes(this->Association)->GetAbstractArray(this->Name);
}

void vtkMPMBlocks::Quantity::Standardize(vtkDataSet* data) const {
  vtkAbstractArray* found = this->In(data);
  auto* numbers = vtkDataArray::SafeDownCast(found);
  // A vector may leave out z.
  const int given = found ? found->GetNumberOfComponents() : 0;
  if (found && (!numbers || given > this->Components || given < std::min(this->Components, 2))) {
    const std::string place = this->Association == vtkDataObject::POINT ? "point" : "cell";
    throw vtkMPMInputError("has a " + place + " array " + this->Name + " that is not " +
                           (this->Components == 1 ? "one number" : "a vector") + " for each " +
                           place + ". Correct it, or rename it.");
  }
  if (given == this->Components && found->GetDataType() == VTK_DOUBLE) {
    return;
  }
  vtkNew<vtkDoubleArray> array;
  array->SetName(this->Name);
  array->SetNumberOfComponents(this->Components);
  const vtkIdType count = data->GetNumberOfElements(this->Association);
  vtkMPMMemory::Require(count * this->Components * sizeof(double));
  array->SetNumberOfTuples(count);
  array->Fill(this->Default);
  for (int component = 0; component < given; ++component) {
    array->CopyComponent(component, numbers, component);
  }
  data->GetAttributes(this->Association)->AddArray(array);
}

vtkSmartPointer<vtkUnstructuredGrid> vtkMPMBlocks::Merge(vtkDataObject* data,
                                                         const std::vector<Quantity>& quantities) {
  Blocks blocks;
  for (vtkDataSet* block : vtkCompositeDataSet::GetDataSets(data)) {
    if (block->GetNumberOfPoints() > 0) {
      blocks.push_back(vtk::TakeSmartPointer(block->NewInstance()));
      blocks.back()->ShallowCopy(block);
      // Where a block has both, the points' is the finer.
      if (block->GetPointData()->HasArray("Velocity")) {
        blocks.back()->GetCellData()->RemoveArray("Velocity");
      }
    }
  }
  for (const Quantity& quantity : quantities) {
    if (std::any_of(blocks.begin(), blocks.end(),
                    [&](vtkDataSet* block) { return quantity.In(block); })) {
      for (vtkDataSet* block : blocks) {
        quantity.Standardize(block);
      }
    }
  }
  const auto whole = AppendGeometry(blocks);
  AppendArrays(blocks, vtkDataObject::POINT, whole);
  AppendArrays(blocks, vtkDataObject::CELL, whole);
  whole->GetFieldData()->ShallowCopy(data->GetFieldData());
  return WithoutGhostCells(whole);
}

vtkSmartPointer<vtkUnstructuredGrid> vtkMPMBlocks::Extract(vtkUnstructuredGrid* grid,
                                                           const std::vector<vtkIdType>& points,
                                                           const std::vector<vtkIdType>& cells) {
  auto extract = vtkSmartPointer<vtkUnstructuredGrid>::New();
  extract->GetFieldData()->ShallowCopy(grid->GetFieldData());
  vtkMPMArrays::CopyRows(grid->GetPointData(), points, extract->GetPointData());
  vtkMPMArrays::CopyRows(grid->GetCellData(), cells, extract->GetCellData());

  std::vector<vtkIdType> places(grid->GetNumberOfPoints());
  RequireMemoryToCopy(vtkMPMMemory::GeometryBytes(grid));
  vtkNew<vtkPoints> positions;
  positions->SetDataTypeToDouble();
  extract->SetPoints(positions);
  for (const vtkIdType point : points) {
    places[point] = positions->InsertNextPoint(grid->GetPoint(point));
  }
  extract->Allocate(static_cast<vtkIdType>(cells.size()));
  vtkNew<vtkIdList> corners;
  for (const vtkIdType cell : cells) {
    if (grid->GetCellType(cell) == VTK_POLYHEDRON) {
      grid->GetFaceStream(cell, corners);
      vtkUnstructuredGrid::ConvertFaceStreamPointIds(corners, places.data());
    } else {
      grid->GetCellPoints(cell, corners);
      std::transform(corners->begin(), corners->end(), corners->begin(),
                     [&places](vtkIdType point) { return places[point]; });
    }
    extract->InsertNextCell(grid->GetCellType(cell), corners);
  }
  return extract;
}

vtkSmartPointer<vtkUnstructuredGrid> vtkMPMBlocks::WithoutGhostPoints(vtkUnstructuredGrid* grid) {
  vtkUnsignedCharArray* ghosts = grid->GetPointGhostArray();
  if (!ghosts) {
    return grid;
  }
  std::vector<vtkIdType> points;
  for (vtkIdType point = 0; point < grid->GetNumberOfPoints(); ++point) {
    if (!HasFlag(ghosts, point, Attributes::DUPLICATEPOINT | Attributes::HIDDENPOINT)) {
      points.push_back(point);
    }
  }
  auto own = Extract(grid, points, {});
  own->GetPointData()->RemoveArray(Attributes::GhostArrayName());
  return own;
}
