#include "vtkMPMTableOrigin.h"

#include "vtkMPMAlgorithm.h"
#include "vtkMPMTable.h"
#include "vtkMPMTableFile.h"
#include "vtkMPMTableText.h"

#include "vtkDataArray.h"
#include "vtkDelimitedTextReader.h"
#include "vtkTable.h"

#if VTK_MODULE_ENABLE_ParaView_VTKExtensionsIOCore
#include "vtkMetaReader.h"
#endif

#include <cmath>

namespace {
using namespace vtkMPMTableText;

vtkDelimitedTextReader* DelimitedReader(vtkAlgorithm* source) {
#if VTK_MODULE_ENABLE_ParaView_VTKExtensionsIOCore
  if (auto* series = vtkMetaReader::SafeDownCast(source)) {
    source = series->GetReader();
  }
#endif
  return vtkDelimitedTextReader::SafeDownCast(source);
}

// A simulation answers for its own inputs.
std::vector<vtkAlgorithm*> Upstream(vtkAlgorithm* producer) {
  std::vector<vtkAlgorithm*> found{producer};
  for (size_t at = 0; at < found.size(); ++at) {
    vtkAlgorithm* each = found[at];
    const int ports = vtkMPMAlgorithm::SafeDownCast(each) ? 0 : each->GetNumberOfInputPorts();
    for (int port = 0; port < ports; ++port) {
      for (int index = 0; index < each->GetNumberOfInputConnections(port); ++index) {
        found.push_back(each->GetInputAlgorithm(port, index));
      }
    }
  }
  return found;
}

bool SharesAllColumns(vtkTable* one, vtkTable* other) {
  bool same = one->GetNumberOfColumns() == other->GetNumberOfColumns();
  for (vtkIdType index = 0; same && index < one->GetNumberOfColumns(); ++index) {
    same = one->GetColumn(index) == other->GetColumn(index);
  }
  return same;
}

// Text that is no plain number will be refused if it is used.
bool Agrees(vtkAbstractArray* column, vtkIdType row, double right) {
  if (row >= column->GetNumberOfValues()) {
    return false;
  }
  const vtkVariant cell = column->GetVariantValue(row);
  const double value =
      cell.IsString() ? PlainNumber(cell.ToString()).value_or(right) : cell.ToDouble();
  return value == right || (std::isnan(value) && std::isnan(right));
}

// Empty if the reader gave the numbers that are in the file.
std::string Difference(vtkTable* given, vtkTable* inFile) {
  if (given->GetNumberOfRows() != inFile->GetNumberOfRows()) {
    return "gives " + std::to_string(given->GetNumberOfRows()) + " rows for the " +
           std::to_string(inFile->GetNumberOfRows()) + " rows of numbers";
  }
  for (vtkIdType index = 0; index < inFile->GetNumberOfColumns(); ++index) {
    const std::string name = inFile->GetColumnName(index);
    const char* givenName =
        index < given->GetNumberOfColumns() ? given->GetColumnName(index) : nullptr;
    const std::string_view bare = Trim(givenName ? givenName : "", " \t\"");
    if (!givenName || (!bare.empty() && bare != name)) {
      return "misses the column " + Quoted(name);
    }
    auto* right = vtkDataArray::SafeDownCast(inFile->GetColumn(index));
    for (vtkIdType row = 0; right && row < right->GetNumberOfTuples(); ++row) {
      if (!Agrees(given->GetColumn(index), row, right->GetTuple1(row))) {
        return (std::isnan(right->GetTuple1(row)) ? "makes up a number for the empty cell"
                                                  : "gives another number than the one") +
               (" in row " + std::to_string(row + 1) + " of column " + Quoted(name));
      }
    }
  }
  return "";
}
} // namespace

vtkSmartPointer<vtkTable> vtkMPMTableOrigin::Verify(vtkTable* table, vtkAlgorithm* producer) {
  for (vtkAlgorithm* source : Upstream(producer)) {
    if (auto* ours = vtkMPMTable::SafeDownCast(source); ours && *ours->GetFailure()) {
      throw std::runtime_error(ours->GetFailure());
    }
    vtkDelimitedTextReader* reader = DelimitedReader(source);
    if (!reader || !reader->GetFileName() || reader->GetReadFromInputString()) {
      continue;
    }
    const std::string path = reader->GetFileName();
    const char* separators = reader->GetFieldDelimiterCharacters();
    // A comma is its default, and says nothing about the file.
    const bool isTold = separators && std::string(separators).find(',') == std::string::npos;
    vtkSmartPointer<vtkTable> inFile = vtkMPMTableFile::Read(path, {}, isTold ? separators : "");
    auto* given = vtkTable::SafeDownCast(source->GetOutputDataObject(0));
    if (!given || SharesAllColumns(table, given)) {
      return inFile;
    }
    if (std::string difference = Difference(given, inFile); !difference.empty()) {
      throw std::runtime_error("The CSV reader " + difference.append(" in \"").append(path) +
                               "\". Open that with MPM Table, or correct it and reload it.");
    }
  }
  return table;
}
