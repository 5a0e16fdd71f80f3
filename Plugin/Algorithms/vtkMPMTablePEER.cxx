#include "vtkMPMTablePEER.h"

#include <algorithm>

namespace {
using namespace vtkMPMTableText;
constexpr size_t CountLine = 3;

std::string NameOf(const Line& line) {
  const std::string text = LowerCase(Plain(line.Text));
  const std::string lead = "units of ";
  const size_t at = text.find(lead);
  for (const std::string quantity : {"Acceleration", "Velocity", "Displacement"}) {
    if (at != None && text.find(LowerCase(quantity)) < at) {
      const std::string_view rest = Trim(std::string_view(text).substr(at + lead.size()));
      return (quantity == "Displacement" ? "" : quantity) + "X (" +
             std::string(Trim(rest.substr(0, rest.find_first_of(" \t,;")), ".")) + ")";
    }
  }
  throw line.Fault(Quoted(line.Text) + ", where a PEER record names its quantity and unit. Write "
                                       "one such as ACCELERATION TIME SERIES IN UNITS OF G.");
}

// "NPTS= 4000, DT= .0050 SEC", or in older records "4000 .0050 NPTS, DT".
std::pair<double, double> CountAndInterval(const Line& line) {
  std::string text = Plain(line.Text);
  std::replace_if(
      text.begin(), text.end(), [](char letter) { return letter == '=' || letter == ','; }, ' ');
  std::vector<double> numbers;
  for (const std::string_view cell : Cells(text, ' ')) {
    if (const std::optional<double> number = Numeral(cell).WithPoint) {
      numbers.push_back(*number);
    }
  }
  text = LowerCase(text);
  if (numbers.size() < 2 || numbers[0] < 1 || numbers[1] <= 0 || text.find("ms") != None) {
    throw line.Fault(Quoted(line.Text) + ", where a PEER record has a count and an interval in "
                                         "seconds. Write one such as NPTS= 4000, DT= .0050 SEC.");
  }
  return {numbers[0], numbers[1]};
}

// In fields of fixed width, a minus sign may touch the value before it.
void AppendValues(const Line& line, std::vector<double>& values) {
  for (std::string_view cell : Cells(line.Text, ' ')) {
    while (!cell.empty()) {
      size_t end = cell.find('-', 1);
      while (end != None && std::string_view("eEdD").find(cell[end - 1]) != None) {
        end = cell.find('-', end + 1);
      }
      const std::optional<double> value = PlainNumber(cell.substr(0, end));
      if (!value) {
        throw line.Fault(Quoted(cell) + ", which is not a number. Correct it.");
      }
      values.push_back(*value);
      cell.remove_prefix(std::min(end, cell.size()));
    }
  }
}
} // namespace

std::optional<vtkMPMTablePEER> vtkMPMTablePEER::Read(const std::vector<Line>& lines) {
  const auto searched =
      lines.begin() + static_cast<std::ptrdiff_t>(std::min(lines.size(), 2 * CountLine));
  const auto counted = std::find_if(lines.begin(), searched, [](const Line& line) {
    const std::string text = LowerCase(line.Text);
    return text.find("dt", text.find("npts")) != None && Trim(text).find_first_of("#%") != 0;
  });
  // A table that was made from a record may keep its heading, above names of its own.
  if (counted == searched || counted == lines.begin() ||
      (counted + 1 != lines.end() && LowerCase(counted[1].Text).find("time") != None)) {
    return std::nullopt;
  }
  vtkMPMTablePEER record;
  record.Name = NameOf(counted[-1]);
  const auto [count, interval] = CountAndInterval(*counted);
  for (auto line = counted + 1; line != lines.end(); ++line) {
    if (line + 1 != lines.end() || line->Text.find_first_of("0123456789") != None) {
      AppendValues(*line, record.Values);
    }
  }
  // Some fill their last line with zeros.
  while (static_cast<double>(record.Values.size()) > count && record.Values.back() == 0) {
    record.Values.pop_back();
  }
  if (static_cast<double>(record.Values.size()) != count) {
    throw counted->Fault(Quoted(Trim(counted->Text)) + ", but " +
                         std::to_string(record.Values.size()) +
                         " values follow. Check that the file is whole, or correct NPTS.");
  }
  for (size_t sample = 0; sample < record.Values.size(); ++sample) {
    record.Seconds.push_back(static_cast<double>(sample) * interval);
  }
  return record;
}
