#include "vtkMPMTableFile.h"

#include "vtkMPMTableLayout.h"
#include "vtkMPMTablePEER.h"

#include "vtkDoubleArray.h"
#include "vtkInformation.h"
#include "vtkInformationStringKey.h"
#include "vtkMath.h"
#include "vtkNew.h"
#include "vtkStringArray.h"
#include "vtkTable.h"
#include "vtkTextCodec.h"
#include "vtkTextCodecFactory.h"

#include <vtksys/FStream.hxx>
#include <vtksys/SystemTools.hxx>

#include <algorithm>

namespace {
using namespace vtkMPMTableText;
using Row = vtkMPMTableLayout::Row;
using Texts = std::vector<std::string>;
using vtkMPMTableFile::FindUnit;

std::string TextOf(const std::string& path) {
  vtksys::ifstream file(path.c_str(), std::ios::binary);
  if (!file || vtksys::SystemTools::FileIsDirectory(path)) {
    throw std::runtime_error("cannot be opened. Check its name, and that you may read it.");
  }
  const auto codec = vtk::TakeSmartPointer(vtkTextCodecFactory::CodecToHandle(file));
  if (!codec) {
    throw std::runtime_error("is not text in ASCII or Unicode. Save it as CSV UTF-8.");
  }
  return codec->ToString(file);
}

bool IsEmpty(std::string_view cell) {
  return cell.empty() || (cell.size() == 3 && LowerCase(cell) == "nan");
}

// A cell such as 1,234 is read as the file's other numbers show that it must be.
class DecimalMark {
public:
  explicit DecimalMark(const vtkMPMTableLayout& layout) : Separator(layout.Separator) {
    for (const Row& row : layout.Rows) {
      for (const std::string_view cell : row.Cells) {
        const Numeral numeral(cell);
        if (numeral.WithPoint.has_value() != numeral.WithComma.has_value()) {
          (numeral.WithPoint ? this->Points : this->Commas) = true;
          this->Groups |= cell.find(numeral.WithPoint ? ',' : '.') != None;
        }
      }
    }
  }

  double Value(const Row& row, size_t column) const {
    const std::string_view cell = row.Cells[column];
    const Numeral numeral(cell);
    if (!numeral.WithPoint || !numeral.WithComma || *numeral.WithPoint == *numeral.WithComma) {
      return numeral.WithPoint.value_or(numeral.WithComma.value_or(vtkMath::Nan()));
    }
    const bool hasPoint = cell.find('.') != None;
    const bool groups = this->Groups || (this->Separator == ',' && !hasPoint);
    if (this->Points != this->Commas && (this->Points == hasPoint || groups)) {
      return this->Points ? *numeral.WithPoint : *numeral.WithComma;
    }
    if (hasPoint && !this->Commas && this->Separator != ';') {
      return *numeral.WithPoint;
    }
    throw row.Line.Fault(Quoted(cell) + ", whose " + (hasPoint ? "point" : "comma") +
                         " may mark either decimals or thousands. For decimals, add a 0 to each "
                         "such number. For thousands, take the mark out.");
  }

private:
  char Separator;
  bool Points = false, Commas = false, Groups = false;
};

// A word in any other column makes it one of text.
bool MustBeNumbers(const std::string& name) {
  const std::string word = LowerCase(name.substr(0, name.find_first_of(" ([_")));
  const std::string stem = word.substr(0, 5);
  return word == "time" || word == "x" || word == "y" || word == "z" || word == "field" ||
         stem == "displ" || stem == "veloc" || stem == "accel" || stem == "rotat";
}

std::string UnitOf(const std::string& name) {
  const size_t open = FindUnit(name);
  return open == None ? "" : name.substr(open + 1, name.find_last_of(")]") - open - 1);
}

// The first row whose cell is not a number, or is not in the unit of the others. Adds a unit that
// is typed in the cells to the name.
const Row* FindMisfit(const std::vector<Row>& rows, size_t column, std::string& name) {
  const std::string stated = UnitOf(name);
  std::optional<std::string> unit;
  for (const Row& row : rows) {
    if (!IsEmpty(row.Cells[column])) {
      const Numeral numeral(row.Cells[column]);
      const std::string& own = numeral.Unit.empty() ? stated : numeral.Unit;
      unit = unit.value_or(stated.empty() ? own : stated);
      if (!numeral.IsNumber() || LowerCase(own) != LowerCase(*unit)) {
        return &row;
      }
    }
  }
  name += unit.value_or(stated) == stated ? "" : " (" + unit.value_or("") + ")";
  return nullptr;
}

// `given` is the user's name for it, or empty.
void AddColumn(vtkTable* table, vtkAbstractArray* column, const std::string& inFile,
               const std::string& given) {
  std::string name = given.empty() ? inFile : given;
  if (FindUnit(name) == None && FindUnit(inFile) != None) {
    column->GetInformation()->Set(vtkDataArray::UNITS_LABEL(), UnitOf(inFile).c_str());
  }
  // A second column of the same name would take the place of the first.
  while (table->GetColumnByName(name.c_str())) {
    name += " ";
  }
  column->SetName(name.c_str());
  table->AddColumn(column);
}

Texts OneForEach(Texts names, size_t columns) {
  if (std::all_of(names.begin(), names.end(), [](const auto& name) { return name.empty(); })) {
    return Texts(columns);
  }
  if (names.size() != columns) {
    throw std::runtime_error("has " + std::to_string(columns) + " columns, but Columns names " +
                             std::to_string(names.size()) + ". Give a name for each, or none.");
  }
  return names;
}

void AddRecord(vtkTable* table, const vtkMPMTablePEER& record, const Texts& given) {
  const Texts names = OneForEach(given, 2);
  for (const bool isTime : {true, false}) {
    const std::vector<double>& values = isTime ? record.Seconds : record.Values;
    vtkNew<vtkDoubleArray> column;
    column->SetNumberOfValues(static_cast<vtkIdType>(values.size()));
    std::copy(values.begin(), values.end(), column->GetPointer(0));
    AddColumn(table, column, isTime ? "Time (s)" : record.Name, names[isTime ? 0 : 1]);
  }
}

void AddCells(vtkTable* table, const vtkMPMTableLayout& layout, const DecimalMark& mark,
              size_t column, const std::string& given) {
  const std::vector<Row>& rows = layout.Rows;
  std::string name = layout.Names[column];
  if (Trim(name.substr(0, FindUnit(name))).empty()) {
    name = "Field " + std::to_string(column) + name;
  }
  const Row* misfit = FindMisfit(rows, column, name);
  if (!misfit) {
    vtkNew<vtkDoubleArray> numbers;
    for (const Row& row : rows) {
      numbers->InsertNextValue(mark.Value(row, column));
    }
    AddColumn(table, numbers, name, given);
    return;
  }
  const std::string& shown = given.empty() ? name : given;
  const auto isNumber = [column](const Row& row) { return Numeral(row.Cells[column]).IsNumber(); };
  if (MustBeNumbers(shown) && std::any_of(rows.begin(), rows.end(), isNumber)) {
    throw misfit->Line.Fault(
        Quoted(misfit->Cells[column]) + " for column " + shown +
        (isNumber(*misfit) ? ", which is not in the unit of the rest" : ", which is not a number") +
        ". Correct it, or put # before that line.");
  }
  vtkNew<vtkStringArray> texts;
  for (const Row& row : rows) {
    texts->InsertNextValue(std::string(row.Cells[column]));
  }
  AddColumn(table, texts, name, given);
}

void AddRows(vtkTable* table, const vtkMPMTableLayout& layout, const Texts& given) {
  // A separator at the end of each line makes no column.
  std::vector<size_t> columns;
  for (size_t column = 0; column < layout.Names.size(); ++column) {
    const auto isFilled = [column](const Row& row) { return !row.Cells[column].empty(); };
    if (!layout.Names[column].empty() ||
        std::any_of(layout.Rows.begin(), layout.Rows.end(), isFilled)) {
      columns.push_back(column);
    }
  }
  const Texts names = OneForEach(given, columns.size());
  const DecimalMark mark(layout);
  for (size_t at = 0; at < columns.size(); ++at) {
    AddCells(table, layout, mark, columns[at], names[at]);
  }
}
} // namespace

size_t vtkMPMTableFile::FindUnit(const std::string& name) {
  return name.find_first_of("([");
}

vtkSmartPointer<vtkTable> vtkMPMTableFile::Read(const std::string& path, const Texts& names,
                                                const std::string& separators) {
  const std::string subject = "The file \"" + path + "\" ";
  try {
    const std::string text = TextOf(path);
    const std::vector<Line> lines = Lines(text);
    auto table = vtkSmartPointer<vtkTable>::New();
    if (const auto record = vtkMPMTablePEER::Read(lines)) {
      AddRecord(table, *record, names);
    } else {
      AddRows(table, vtkMPMTableLayout(lines, separators), names);
    }
    return table;
  } catch (const std::runtime_error& fault) {
    throw std::runtime_error(subject + fault.what());
  } catch (const std::bad_alloc&) {
    throw std::runtime_error(subject + "is too large for this machine's memory. Use fewer rows.");
  }
}
