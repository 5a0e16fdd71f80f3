#include "vtkMPMTable.h"

#include "vtkMPMTableFile.h"
#include "vtkMPMTableLayout.h"

#include "vtkErrorCode.h"
#include "vtkInformation.h"
#include "vtkInformationVector.h"
#include "vtkObjectFactory.h"
#include "vtkStreamingDemandDrivenPipeline.h"
#include "vtkTable.h"

#include <vtksys/FStream.hxx>
#include <vtksys/SystemTools.hxx>

#include <algorithm>
#include <set>

vtkStandardNewMacro(vtkMPMTable);

namespace {
using namespace vtkMPMTableText;

// Tecplot's files name their variables, a molecule's rows begin with an element, and PLOT3D's have
// a line of three counts above rows of other lengths.
bool BeginsAsTable(const std::vector<Line>& lines, bool mayBePlot3D) {
  const char separator = vtkMPMTableLayout::FindSeparator(lines, "");
  std::set<size_t> widths;
  for (const Line& line : lines) {
    const std::string start = LowerCase(Trim(line.Text).substr(0, 9));
    if (start == "variables" || start.rfind("zone", 0) == 0) {
      return false;
    }
    const std::vector<std::string_view> cells = Cells(line.Text, separator);
    if (cells.size() > 1 && Numeral(cells[0]).IsNumber() && Numeral(cells[1]).IsNumber()) {
      widths.insert(cells.size());
    }
  }
  return mayBePlot3D ? widths.size() == 1 : !widths.empty();
}
} // namespace

vtkMPMTable::vtkMPMTable() {
  this->SetNumberOfInputPorts(0);
}

void vtkMPMTable::AddColumn(const char* name) {
  this->Columns.emplace_back(name ? name : "");
  this->Modified();
}

void vtkMPMTable::RemoveAllColumns() {
  this->Columns.clear();
  this->Modified();
}

int vtkMPMTable::CanReadFile(const char* path) {
  const std::string extension =
      LowerCase(vtksys::SystemTools::GetFilenameLastExtension(path ? path : ""));
  if (extension != ".dat" && extension != ".xyz") {
    return 1;
  }
  std::string start(16384, 0);
  vtksys::ifstream file(path, std::ios::binary);
  file.read(start.data(), static_cast<std::streamsize>(start.size()));
  start.resize(file ? start.find_last_of("\r\n") + 1 : static_cast<size_t>(file.gcount()));
  return start.find('\0') == std::string::npos && BeginsAsTable(Lines(start), extension == ".xyz");
}

// Returning 0 would leave what is downstream as it was, and stop it on this rank alone.
int vtkMPMTable::RequestData(vtkInformation*, vtkInformationVector**,
                             vtkInformationVector* outputs) {
  this->Failure.clear();
  vtkInformation* asked = outputs->GetInformationObject(0);
  if (asked->Get(vtkStreamingDemandDrivenPipeline::UPDATE_PIECE_NUMBER()) == 0) {
    try {
      vtkTable::GetData(asked)->ShallowCopy(
          vtkMPMTableFile::Read(this->FileName, this->Columns, ""));
    } catch (const std::runtime_error& fault) {
      this->Failure = fault.what();
      vtkErrorMacro(<< this->Failure);
    }
  }
  // SetErrorCode would mark the reader as modified, and have it read again at each update.
  this->ErrorCode = this->Failure.empty() ? vtkErrorCode::NoError : vtkErrorCode::FileFormatError;
  return 1;
}
