#include "vtkMPMSettings.h"

#include "vtkDataObject.h"
#include "vtkDoubleArray.h"
#include "vtkFieldData.h"
#include "vtkNew.h"
#include "vtkStringArray.h"

#include <algorithm>

namespace {
constexpr const char* Prefix = "MPM ";

void Require(bool condition, const std::string& key) {
  if (!condition) {
    throw vtkMPMInputError("has lost its setting " + key +
                           " in a filter or a file. Mark it again with MPM Body, MPM Collider "
                           "or MPM Emitter.");
  }
}

template <typename Array, typename Value>
void Store(vtkFieldData* fields, const std::string& key, const std::vector<Value>& values) {
  vtkNew<Array> array;
  array->SetName((Prefix + key).c_str());
  for (const Value& value : values) {
    array->InsertNextValue(value);
  }
  fields->AddArray(array);
}

template <typename Array, typename Value>
std::vector<Value> Load(vtkFieldData* fields, const std::string& key) {
  auto* array = Array::SafeDownCast(fields->GetAbstractArray((Prefix + key).c_str()));
  Require(array, key);
  return {array->GetPointer(0), array->GetPointer(array->GetNumberOfValues())};
}
} // namespace

vtkMPMSettings::vtkMPMSettings(vtkDataObject* data) : Fields(data->GetFieldData()) {}

void vtkMPMSettings::Clear() {
  for (int index = this->Fields->GetNumberOfArrays() - 1; index >= 0; --index) {
    const char* name = this->Fields->GetArrayName(index);
    if (name && std::string(name).rfind(Prefix, 0) == 0) {
      this->Fields->RemoveArray(index);
    }
  }
}

void vtkMPMSettings::SetTexts(const std::string& key, const std::vector<std::string>& texts) {
  Store<vtkStringArray>(this->Fields, key, texts);
}

void vtkMPMSettings::SetNumbers(const std::string& key, const std::vector<double>& numbers) {
  Store<vtkDoubleArray>(this->Fields, key, numbers);
}

bool vtkMPMSettings::Has(const std::string& key) const {
  return this->Fields->HasArray((Prefix + key).c_str());
}

std::vector<std::string> vtkMPMSettings::Texts(const std::string& key) const {
  return Load<vtkStringArray, std::string>(this->Fields, key);
}

std::vector<double> vtkMPMSettings::Numbers(const std::string& key) const {
  return Load<vtkDoubleArray, double>(this->Fields, key);
}

std::string vtkMPMSettings::Text(const std::string& key) const {
  const std::vector<std::string> texts = this->Texts(key);
  Require(texts.size() == 1, key);
  return texts.front();
}

double vtkMPMSettings::Number(const std::string& key) const {
  double number = 0;
  this->Read(key, &number, 1);
  return number;
}

int vtkMPMSettings::Choice(const std::string& key, int last) const {
  const double number = this->Number(key);
  if (number >= 0 && number <= last) {
    return static_cast<int>(number);
  }
  throw vtkMPMInputError("has a " + key + " that is not one of the choices.");
}

void vtkMPMSettings::Read(const std::string& key, double* numbers, size_t count) const {
  const std::vector<double> stored = this->Numbers(key);
  Require(stored.size() == count, key);
  std::copy(stored.begin(), stored.end(), numbers);
}
