#include "vtkMPMArrays.h"

#include "vtkMPMMemory.h"

#include "vtkDataArray.h"
#include "vtkDataSetAttributes.h"
#include "vtkMath.h"

#include <algorithm>
#include <cstring>

std::vector<double> vtkMPMArrays::Doubles(vtkDataArray* array, int components) {
  std::vector<double> values(array->GetNumberOfTuples() * components);
  for (vtkIdType tuple = 0; tuple < array->GetNumberOfTuples(); ++tuple) {
    array->GetTuple(tuple, &values[tuple * components]);
  }
  return values;
}

// FNV-1a on whole words, with a shift so that the high bits reach the low ones.
uint64_t vtkMPMArrays::Hash(uint64_t hash, vtkDataArray* array) {
  const auto stir = [&hash](uint64_t word) {
    hash = (hash ^ word) * 0x100000001b3U;
    hash ^= hash >> 29;
  };
  stir(array ? array->GetNumberOfValues() + 1 : 1);
  for (vtkIdType tuple = 0; array && tuple < array->GetNumberOfTuples(); ++tuple) {
    for (int component = 0; component < array->GetNumberOfComponents(); ++component) {
      const double value = array->GetComponent(tuple, component);
      uint64_t word = 0;
      std::memcpy(&word, &value, sizeof word);
      stir(word);
    }
  }
  return hash;
}

vtkSmartPointer<vtkAbstractArray> vtkMPMArrays::NewLike(vtkAbstractArray* model, int type,
                                                        vtkIdType tuples) {
  auto array = vtk::TakeSmartPointer(vtkAbstractArray::CreateArray(type));
  array->SetName(model->GetName());
  array->SetNumberOfComponents(model->GetNumberOfComponents());
  array->CopyComponentNames(model);
  vtkMPMMemory::Require(tuples * model->GetNumberOfComponents() *
                        std::max(array->GetDataTypeSize(), 1));
  array->SetNumberOfTuples(tuples);
  return array;
}

vtkSmartPointer<vtkAbstractArray> vtkMPMArrays::NewBlank(std::vector<vtkAbstractArray*> sources,
                                                         vtkIdType tuples) {
  sources.erase(std::remove(sources.begin(), sources.end(), nullptr), sources.end());
  vtkAbstractArray* first = sources.front();
  int type = first->GetDataType();
  for (vtkAbstractArray* source : sources) {
    const bool sameType = source->GetDataType() == first->GetDataType();
    if (source->GetNumberOfComponents() != first->GetNumberOfComponents() ||
        !(sameType || (source->IsNumeric() && first->IsNumeric()))) {
      return nullptr;
    }
    type = sameType ? type : VTK_DOUBLE;
  }
  auto array = NewLike(first, type, tuples);
  if (auto* numbers = vtkDataArray::SafeDownCast(array)) {
    numbers->Fill(type == VTK_FLOAT || type == VTK_DOUBLE ? vtkMath::Nan() : 0);
  }
  return array;
}

void vtkMPMArrays::AddInRoles(vtkAbstractArray* array, vtkDataSetAttributes* from,
                              vtkDataSetAttributes* to) {
  const int index = to->AddArray(array);
  vtkAbstractArray* namesake = from->GetAbstractArray(array->GetName());
  for (int role = 0; namesake && role < vtkDataSetAttributes::NUM_ATTRIBUTES; ++role) {
    if (from->GetAbstractAttribute(role) == namesake) {
      to->SetActiveAttribute(index, role);
    }
  }
}

void vtkMPMArrays::CopyRows(vtkDataSetAttributes* from, const std::vector<vtkIdType>& rows,
                            vtkDataSetAttributes* to) {
  const auto count = static_cast<vtkIdType>(rows.size());
  for (int index = 0; index < from->GetNumberOfArrays(); ++index) {
    vtkAbstractArray* source = from->GetAbstractArray(index);
    const auto array = NewLike(source, source->GetDataType(), count);
    for (vtkIdType row = 0; row < count; ++row) {
      array->SetTuple(row, rows[row], source);
    }
    AddInRoles(array, from, to);
  }
}
