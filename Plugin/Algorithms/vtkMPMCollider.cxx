#include "vtkMPMCollider.h"

#include "vtkMPMGeometry.h"
#include "vtkMPMSettings.h"

#include "vtkAbstractArray.h"
#include "vtkInformation.h"
#include "vtkMath.h"
#include "vtkObjectFactory.h"
#include "vtkTable.h"

vtkStandardNewMacro(vtkMPMCollider);

namespace {
constexpr int MotionPort = 1;

// Column after column, with NaN for what is not a number. The core finds the columns that it knows.
void DescribeMotion(vtkTable* table, vtkMPMSettings& settings) {
  std::vector<std::string> names;
  std::vector<double> values;
  for (vtkIdType index = 0; index < table->GetNumberOfColumns(); ++index) {
    vtkAbstractArray* column = table->GetColumn(index);
    if (!column->GetName() || column->GetNumberOfComponents() != 1) {
      continue;
    }
    names.emplace_back(column->GetName());
    for (vtkIdType row = 0; row < table->GetNumberOfRows(); ++row) {
      // The CSV reader leaves a column short when the last rows are.
      bool isNumber = row < column->GetNumberOfValues();
      const double value = isNumber ? column->GetVariantValue(row).ToDouble(&isNumber) : 0;
      values.push_back(isNumber ? value : vtkMath::Nan());
    }
  }
  settings.SetTexts("MotionNames", names);
  settings.SetNumbers("MotionValues", values);
}
} // namespace

vtkMPMCollider::vtkMPMCollider() {
  this->SetNumberOfInputPorts(2);
}

void vtkMPMCollider::SetMotionConnection(vtkAlgorithmOutput* table) {
  this->SetInputConnection(MotionPort, table);
}

int vtkMPMCollider::FillInputPortInformation(int port, vtkInformation* info) {
  info->Set(INPUT_REQUIRED_DATA_TYPE(), port == MotionPort ? "vtkTable" : "vtkDataObject");
  info->Set(INPUT_IS_OPTIONAL(), port == MotionPort);
  return 1;
}

void vtkMPMCollider::Describe(vtkMPMSettings& settings) {
  settings.SetTexts("Kind", {"Collider"});
  settings.SetNumbers("Contact", {static_cast<double>(this->Contact)});
  settings.SetNumbers("Friction", {this->Friction});
  settings.SetNumbers("AngularVelocity", {this->AngularVelocity, this->AngularVelocity + 3});

  // Measured from the middle, it goes along when a filter moves the surface.
  std::vector<double> offset(3);
  vtkMath::Subtract(this->Center, vtkMPMGeometry::Middle(this->GetInput()).data(), offset.data());
  settings.SetNumbers("CenterOffset", offset);

  if (auto* table = vtkTable::SafeDownCast(this->GetInputDataObject(MotionPort, 0))) {
    DescribeMotion(table, settings);
  }
}
