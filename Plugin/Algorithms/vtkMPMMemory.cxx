#include "vtkMPMMemory.h"

#include "vtkCellArray.h"
#include "vtkPolyData.h"
#include "vtkUnstructuredGrid.h"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <new>
#include <sys/mman.h>
#include <vector>

namespace {
// Each frame's arrays are new, and taking them a small page at a time costs more than filling them.
void AskForHugePages([[maybe_unused]] void* memory, [[maybe_unused]] size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr size_t HugePage = size_t{2} << 20;
  if (bytes >= 2 * HugePage) {
    const size_t skip = -reinterpret_cast<uintptr_t>(memory) % HugePage;
    madvise(static_cast<char*>(memory) + skip, (bytes - skip) / HugePage * HugePage, MADV_HUGEPAGE);
  }
#endif
}
} // namespace

void vtkMPMMemory::Allocate(vtkDataArray* array, vtkIdType tuples, int components) {
  const vtkIdType values = tuples * components;
  const size_t bytes = std::max<size_t>(values, 1) * array->GetDataTypeSize();
  void* memory = std::malloc(bytes);
  if (!memory) {
    throw std::bad_alloc();
  }
  AskForHugePages(memory, bytes);
  array->SetNumberOfComponents(components);
  array->SetVoidArray(memory, values, 0, vtkDataArray::VTK_DATA_ARRAY_FREE);
}

// In chunks, as the arrays will be: the system refuses a single request for more than it has.
void vtkMPMMemory::Require(size_t bytes) {
  constexpr size_t Chunk = size_t{1} << 28;
  constexpr size_t ForSmallObjects = size_t{1} << 20;
  std::vector<std::vector<char>> held;
  for (size_t left = bytes + ForSmallObjects; left > 0; left -= std::min(left, Chunk)) {
    held.emplace_back().reserve(std::min(left, Chunk));
  }
}

size_t vtkMPMMemory::GeometryBytes(vtkDataSet* data) {
  constexpr size_t Word = 8;
  size_t words = 3 * data->GetNumberOfPoints() + 2 * data->GetNumberOfCells();
  if (auto* mesh = vtkPolyData::SafeDownCast(data)) {
    for (vtkCellArray* cells :
         {mesh->GetVerts(), mesh->GetLines(), mesh->GetPolys(), mesh->GetStrips()}) {
      words += cells->GetNumberOfConnectivityIds();
    }
  } else if (auto* grid = vtkUnstructuredGrid::SafeDownCast(data); grid && grid->GetCells()) {
    // The structure's own size has the faces of polyhedra.
    vtkNew<vtkUnstructuredGrid> structure;
    structure->CopyStructure(grid);
    return std::max<size_t>(Word * (words + grid->GetCells()->GetNumberOfConnectivityIds()),
                            size_t{1024} * structure->GetActualMemorySize());
  } else if (data->GetNumberOfCells() > 0) {
    words += data->GetNumberOfCells() * data->GetMaxCellSize();
  }
  return Word * words;
}
