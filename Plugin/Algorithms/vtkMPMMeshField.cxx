#include "vtkMPMMeshField.h"

#include "vtkMPMArrays.h"
#include "vtkMPMComponents.h"
#include "vtkMPMOutputs.h"
#include "vtkMPMSettings.h"

#include "vtkMath.h"
#include "vtkUnstructuredGrid.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace {
using Attributes = vtkDataSetAttributes;

// Not what serves to draw the mesh, or to keep track of its points and cells.
bool IsCarried(Attributes* arrays, int index) {
  static const std::set<std::string> ForDrawing = {"Normals", "Tangents", "TCoords",
                                                   "STLSolidLabeling"};
  const char* name = arrays->GetArrayName(index);
  for (const int role :
       {Attributes::NORMALS, Attributes::TCOORDS, Attributes::TANGENTS, Attributes::EDGEFLAG,
        Attributes::RATIONALWEIGHTS, Attributes::HIGHERORDERDEGREES}) {
    if (arrays->GetAbstractAttribute(role) == arrays->GetAbstractArray(index)) {
      return false;
    }
  }
  return vtkMPMOutputs::CanCarry(name) && ForDrawing.count(name) == 0 &&
         std::string(name).rfind("vtk", 0) != 0;
}

bool HasReals(vtkAbstractArray* array) {
  return array->GetDataType() == VTK_FLOAT || array->GetDataType() == VTK_DOUBLE;
}

// Null if it is all zeros, so that the scene is the one that it would be with none.
vtkDataArray* VelocityOf(Attributes* arrays, const std::string& place) {
  vtkDataArray* velocity = arrays->GetArray("Velocity");
  bool moves = false;
  for (vtkIdType tuple = 0; velocity && tuple < velocity->GetNumberOfTuples(); ++tuple) {
    const double speed = vtkMath::Norm(velocity->GetTuple(tuple));
    if (!std::isfinite(speed)) {
      throw vtkMPMInputError("has NaN or infinity in the Velocity of " + place + " " +
                             std::to_string(tuple) + ". Correct that array, or rename it.");
    }
    moves = moves || speed > 0;
  }
  return moves ? velocity : nullptr;
}
} // namespace

vtkMPMMeshField::vtkMPMMeshField(vtkUnstructuredGrid* mesh, int dimension, const vtkMPMStep& step)
    : Mesh(mesh), Dimension(dimension) {
  step([&] { this->TakeVelocity(); });
  step([&] { this->ChooseArrays(); });
  if (this->VelocityKey == 0 &&
      this->PointArrays->GetNumberOfArrays() + this->CellArrays->GetNumberOfArrays() == 0) {
    return;
  }
  this->Locator.emplace(mesh, step);
  if (!this->Columns.empty()) {
    this->FitGradients(step);
  }
}

void vtkMPMMeshField::TakeVelocity() {
  this->PointVelocity = VelocityOf(this->Mesh->GetPointData(), "point");
  this->CellVelocity = VelocityOf(this->Mesh->GetCellData(), "cell");
  if (this->PointVelocity) {
    this->AddColumns(this->PointVelocity);
  }
  if (this->PointVelocity || this->CellVelocity) {
    for (vtkDataArray* array :
         {this->PointVelocity, this->CellVelocity, this->Mesh->GetPoints()->GetData(),
          this->Mesh->GetCells()->GetConnectivityArray()}) {
      this->VelocityKey = vtkMPMArrays::Hash(this->VelocityKey, array);
    }
    this->VelocityKey |= 1;
  }
}

void vtkMPMMeshField::ChooseArrays() {
  vtkPointData* points = this->Mesh->GetPointData();
  for (int index = 0; index < points->GetNumberOfArrays(); ++index) {
    if (IsCarried(points, index)) {
      this->PointArrays->AddArray(points->GetAbstractArray(index));
      if (HasReals(points->GetAbstractArray(index))) {
        this->AddColumns(points->GetArray(index));
      }
    }
  }
  vtkCellData* cells = this->Mesh->GetCellData();
  for (int index = 0; index < cells->GetNumberOfArrays(); ++index) {
    if (IsCarried(cells, index) && !this->PointArrays->HasArray(cells->GetArrayName(index))) {
      this->CellArrays->AddArray(cells->GetAbstractArray(index));
    }
  }
}

void vtkMPMMeshField::AddColumns(vtkDataArray* array) {
  for (int component = 0; component < array->GetNumberOfComponents(); ++component) {
    this->Columns.push_back({array, component, {}});
    array->GetRange(this->Columns.back().Range, component);
  }
}

// To the changes within cells alone, so that a jump from one solid to another is no gradient.
void vtkMPMMeshField::FitGradients(const vtkMPMStep& step) {
  this->Components = vtkMPMComponents::Label(this->Mesh, step);
  std::vector<vtkMPMGradientFit> fits;
  step([&] {
    fits.assign(*std::max_element(this->Components.begin(), this->Components.end()) + 1,
                vtkMPMGradientFit(this->Columns.size()));
  });
  vtkNew<vtkIdList> corners;
  std::vector<double> changes(this->Columns.size());
  const auto add = [&](vtkIdType from, vtkIdType to) {
    Vector edge;
    this->Mesh->GetPoint(to, edge.data());
    vtkMath::Subtract(edge.data(), this->Mesh->GetPoint(from), edge.data());
    std::transform(this->Columns.begin(), this->Columns.end(), changes.begin(),
                   [from, to](const Column& column) {
                     return column.Array->GetComponent(to, column.Component) -
                            column.Array->GetComponent(from, column.Component);
                   });
    fits[this->Components[from]].Add(edge, changes.data());
  };
  const vtkIdType cells = this->Mesh->GetNumberOfCells();
  for (vtkIdType cell = 0; cell < cells;) {
    step([&] {
      for (size_t work = 0; cell < cells && work < (1U << 23); ++cell) {
        this->Mesh->GetCellPoints(cell, corners);
        for (vtkIdType corner = 1; corner < corners->GetNumberOfIds(); ++corner) {
          add(corners->GetId(corner - 1), corners->GetId(corner));
          work += 1 + changes.size();
        }
      }
    });
  }
  step([&] {
    for (const vtkMPMGradientFit& fit : fits) {
      this->Gradients.push_back(fit.Gradients());
    }
  });
}

void vtkMPMMeshField::Locate(const double position[3]) {
  Vector point = {position[0], position[1], position[2]};
  if (this->Dimension == 2) {
    point[2] = this->Mesh->GetCenter()[2];
  }
  this->Place = &this->Locator->Locate(point.data());
  const std::vector<double>& weights = this->Place->Weights;
  this->Corner =
      this->Place->Points[std::max_element(weights.begin(), weights.end()) - weights.begin()];
  Vector origin;
  this->Mesh->GetPoint(this->Corner, origin.data());
  vtkMath::Subtract(point.data(), origin.data(), this->Offset.data());
  for (size_t corner = 0; corner < weights.size(); ++corner) {
    const double* at = this->Mesh->GetPoint(this->Place->Points[corner]);
    for (size_t axis = 0; axis < 3; ++axis) {
      this->Offset[axis] -= weights[corner] * (at[axis] - origin[axis]);
    }
  }
}

// As changes from one corner, so that a constant is exact. It never leaves the array's range.
double vtkMPMMeshField::Interpolate(size_t column) const {
  const auto& [array, component, range] = this->Columns[column];
  const double base = array->GetComponent(this->Corner, component);
  double change = vtkMath::Dot(this->Gradients[this->Components[this->Corner]][column].data(),
                               this->Offset.data());
  for (size_t corner = 0; corner < this->Place->Weights.size(); ++corner) {
    change += this->Place->Weights[corner] *
              (array->GetComponent(this->Place->Points[corner], component) - base);
  }
  return std::isfinite(change) ? std::min(std::max(base + change, range[0]), range[1]) : base;
}

void vtkMPMMeshField::GiveVelocityTo(mpm_body_def& body) {
  if (this->VelocityKey != 0) {
    body.velocity_field = SampleVelocities;
    body.user_data = this;
    body.velocity_field_key = this->VelocityKey;
  }
}

// A block has one of the two velocities, and zeros in the other. No exception may reach the core.
int vtkMPMMeshField::SampleVelocities(const double* positions, int64_t count, double* velocities,
                                      void* field) {
  auto& self = *static_cast<vtkMPMMeshField*>(field);
  try {
    for (int64_t index = 0; index < count; ++index) {
      self.Locate(&positions[3 * index]);
      for (int axis = 0; axis < 3; ++axis) {
        velocities[3 * index + axis] =
            (self.PointVelocity ? self.Interpolate(axis) : 0) +
            (self.CellVelocity ? self.CellVelocity->GetComponent(self.Place->Cell, axis) : 0);
      }
    }
    return 0;
  } catch (...) {
    return 1;
  }
}

vtkSmartPointer<vtkPointData> vtkMPMMeshField::NewArrays(vtkIdType tuples) const {
  auto arrays = vtkSmartPointer<vtkPointData>::New();
  for (Attributes* sources : std::array<Attributes*, 2>{this->PointArrays, this->CellArrays}) {
    for (int index = 0; index < sources->GetNumberOfArrays(); ++index) {
      vtkAbstractArray* source = sources->GetAbstractArray(index);
      arrays->AddArray(vtkMPMArrays::NewLike(source, source->GetDataType(), tuples));
    }
  }
  return arrays;
}

void vtkMPMMeshField::Sample(const double start[3], vtkPointData* arrays, vtkIdType tuple) {
  // Its last bits depend on the frame that it was worked out from, so they are rounded away.
  const double quantum = std::max(this->Mesh->GetLength() * 1e-6 / vtkMath::Pi(),
                                  vtkMath::Norm(this->Mesh->GetCenter()) * 1e-10);
  double position[3];
  std::transform(start, start + 3, position,
                 [quantum](double along) { return std::round(along / quantum) * quantum; });
  this->Locate(position);
  size_t column = this->PointVelocity ? 3 : 0;
  const int pointArrays = this->PointArrays->GetNumberOfArrays();
  for (int index = 0; index < arrays->GetNumberOfArrays(); ++index) {
    vtkAbstractArray* array = arrays->GetAbstractArray(index);
    if (index >= pointArrays) {
      array->SetTuple(tuple, this->Place->Cell,
                      this->CellArrays->GetAbstractArray(index - pointArrays));
    } else if (!HasReals(array)) {
      array->SetTuple(tuple, this->Corner, this->PointArrays->GetAbstractArray(index));
    } else {
      for (int component = 0; component < array->GetNumberOfComponents(); ++component) {
        arrays->GetArray(index)->SetComponent(tuple, component, this->Interpolate(column++));
      }
    }
  }
}
