#include "vtkMPMOutputs.h"

#include "vtkMPMCore.h"

#include "vtkCellArray.h"
#include "vtkDataArray.h"
#include "vtkNew.h"
#include "vtkPointData.h"
#include "vtkPoints.h"
#include "vtkPolyData.h"
#include "vtkSmartPointer.h"
#include "vtkTable.h"
#include "vtkTypeInt32Array.h"

#include <algorithm>
#include <cstdlib>
#include <new>
#include <numeric>
#include <vector>

namespace {
// We allocate, and the array frees: where VTK's own allocation fails, a build with assertions
// aborts the process.
void Allocate(vtkDataArray* array, vtkIdType tuples, int components) {
  const vtkIdType values = tuples * components;
  void* memory = std::malloc(std::max<size_t>(values, 1) * array->GetDataTypeSize());
  if (!memory) {
    throw std::bad_alloc();
  }
  array->SetNumberOfComponents(components);
  array->SetVoidArray(memory, values, 0, vtkDataArray::VTK_DATA_ARRAY_FREE);
}

vtkSmartPointer<vtkDataArray> NewArray(int vtkType, const char* name, vtkIdType tuples,
                                       int components) {
  auto array = vtk::TakeSmartPointer(vtkDataArray::CreateDataArray(vtkType));
  array->SetName(name);
  Allocate(array, tuples, components);
  return array;
}

struct ValueType {
  mpm_type Core;
  int VTK;
};

ValueType TypeOf(mpm_field field, mpm_precision precision) {
  if (field == MPM_FIELD_ID) {
    return {sizeof(vtkIdType) == sizeof(int64_t) ? MPM_INT64 : MPM_INT32, VTK_ID_TYPE};
  }
  if (field == MPM_FIELD_BODY) {
    return {MPM_INT32, VTK_TYPE_INT32};
  }
  // Points are always double, so that a scene far from the origin keeps its detail.
  if (field == MPM_FIELD_POSITION || precision == MPM_DOUBLE) {
    return {MPM_FLOAT64, VTK_DOUBLE};
  }
  return {MPM_FLOAT32, VTK_FLOAT};
}

vtkSmartPointer<vtkDataArray> ReadField(mpm_sim* simulation, mpm_field field,
                                        mpm_precision precision) {
  const ValueType type = TypeOf(field, precision);
  auto array = NewArray(type.VTK, mpm_field_name(field),
                        vtkMPMCore::Info(simulation).particle_count, mpm_field_components(field));
  vtkMPMCore::Call(mpm_sim_read, simulation, field, type.Core, array->GetVoidPointer(0),
                   array->GetNumberOfValues());
  return array;
}

// Every field but the position, which becomes the points.
std::vector<mpm_field> ArrayFields() {
  std::vector<mpm_field> fields;
  for (int field = MPM_FIELD_ID; mpm_field_name(static_cast<mpm_field>(field)); ++field) {
    fields.push_back(static_cast<mpm_field>(field));
  }
  return fields;
}

// 0, 1, 2 and so on. MPM_MAX_PARTICLES keeps them within 32 bits.
vtkSmartPointer<vtkTypeInt32Array> NewSequence(vtkIdType length) {
  auto sequence = vtkSmartPointer<vtkTypeInt32Array>::New();
  Allocate(sequence, length, 1);
  std::iota(sequence->GetPointer(0), sequence->GetPointer(length), vtkIdType{0});
  return sequence;
}
} // namespace

void vtkMPMOutputs::CheckArrayNames(const std::set<std::string>& arrays) {
  std::set<std::string> unknown = arrays;
  std::string known;
  for (const mpm_field field : ArrayFields()) {
    unknown.erase(mpm_field_name(field));
    known += (known.empty() ? "" : ", ") + std::string(mpm_field_name(field));
  }
  if (!unknown.empty()) {
    throw std::runtime_error("OutputArrays names \"" + *unknown.begin() +
                             "\", which is not one of " + known + ".");
  }
}

void vtkMPMOutputs::FillParticles(mpm_sim* simulation, const std::set<std::string>& arrays,
                                  mpm_precision precision, vtkPolyData* particles) {
  vtkNew<vtkPoints> points;
  points->SetData(ReadField(simulation, MPM_FIELD_POSITION, precision));
  particles->SetPoints(points);

  const vtkIdType count = points->GetNumberOfPoints();
  vtkNew<vtkCellArray> vertices;
  vertices->SetData(NewSequence(count + 1), NewSequence(count));
  particles->SetVerts(vertices);

  vtkPointData* data = particles->GetPointData();
  for (const mpm_field field : ArrayFields()) {
    if (field == MPM_FIELD_ID || arrays.count(mpm_field_name(field)) > 0) {
      data->AddArray(ReadField(simulation, field, precision));
    }
  }
  data->SetActiveGlobalIds(mpm_field_name(MPM_FIELD_ID));
  data->SetActiveVectors(mpm_field_name(MPM_FIELD_VELOCITY));
}

void vtkMPMOutputs::FillWalls(const mpm_sim* simulation, vtkPolyData* walls) {
  const mpm_info info = vtkMPMCore::Info(simulation);
  vtkNew<vtkPoints> corners;
  corners->SetDataTypeToDouble();
  vtkNew<vtkCellArray> edges;
  // Bit `axis` of a corner's number says which end of that axis it is at.
  for (vtkIdType corner = 0; corner < vtkIdType{1} << info.dimension; ++corner) {
    double position[3] = {0, 0, 0};
    for (int axis = 0; axis < info.dimension; ++axis) {
      const vtkIdType bit = vtkIdType{1} << axis;
      position[axis] = (corner & bit) ? info.upper[axis] : info.lower[axis];
      if (corner & bit) {
        edges->InsertNextCell({corner - bit, corner});
      }
    }
    corners->InsertNextPoint(position);
  }
  walls->SetPoints(corners);
  walls->SetLines(edges);
}

void vtkMPMOutputs::FillHistory(const mpm_sim* simulation, vtkTable* history) {
  const vtkIdType rows = vtkMPMCore::Info(simulation).frame + 1;
  for (int index = 0; const char* name = mpm_sim_history_name(simulation, index); ++index) {
    auto column = NewArray(VTK_DOUBLE, name, rows, mpm_sim_history_components(simulation, name));
    vtkMPMCore::Call(mpm_sim_read_history, simulation, name,
                     static_cast<double*>(column->GetVoidPointer(0)), column->GetNumberOfValues());
    history->AddColumn(column);
  }
}
