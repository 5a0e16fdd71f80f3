#include "vtkMPMOutputs.h"

#include "vtkMPMArrays.h"
#include "vtkMPMCore.h"
#include "vtkMPMMemory.h"
#include "vtkMPMRanks.h"
#include "vtkMPMSamples.h"
#include "vtkMPMShares.h"

#include "vtkCellArray.h"
#include "vtkDataArray.h"
#include "vtkMath.h"
#include "vtkNew.h"
#include "vtkPointData.h"
#include "vtkPoints.h"
#include "vtkPolyData.h"
#include "vtkSmartPointer.h"
#include "vtkTypeInt32Array.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>
#include <vector>

namespace {
vtkSmartPointer<vtkDataArray> NewArray(int vtkType, const char* name, vtkIdType tuples,
                                       int components) {
  auto array = vtk::TakeSmartPointer(vtkDataArray::CreateDataArray(vtkType));
  array->SetName(name);
  vtkMPMMemory::Allocate(array, tuples, components);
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
  if (field == MPM_FIELD_BODY || field == MPM_FIELD_POINT_INDEX) {
    return {MPM_INT32, VTK_TYPE_INT32};
  }
  // Points are always double, so that a scene far from the origin keeps its detail.
  if (field == MPM_FIELD_POSITION || precision == MPM_DOUBLE) {
    return {MPM_FLOAT64, VTK_DOUBLE};
  }
  return {MPM_FLOAT32, VTK_FLOAT};
}

std::vector<vtkSmartPointer<vtkDataArray>> ReadFields(const vtkMPMRanks& ranks, mpm_sim* simulation,
                                                      const std::vector<mpm_field>& fields,
                                                      mpm_precision precision) {
  std::vector<vtkSmartPointer<vtkDataArray>> arrays;
  std::vector<mpm_type> types;
  std::vector<void*> values;
  std::vector<size_t> capacities;
  ranks.Together([&] {
    const vtkIdType count = vtkMPMCore::Info(simulation).particle_count;
    for (const mpm_field field : fields) {
      const ValueType type = TypeOf(field, precision);
      arrays.push_back(
          NewArray(type.VTK, mpm_field_name(field), count, mpm_field_components(field)));
      types.push_back(type.Core);
      values.push_back(arrays.back()->GetVoidPointer(0));
      capacities.push_back(arrays.back()->GetNumberOfValues());
    }
  });
  vtkMPMCore::Call(mpm_sim_read_fields, simulation, static_cast<int64_t>(fields.size()),
                   fields.data(), types.data(), values.data(), capacities.data());
  return arrays;
}

vtkSmartPointer<vtkDataArray> ReadField(const vtkMPMRanks& ranks, mpm_sim* simulation,
                                        mpm_field field, mpm_precision precision) {
  return ReadFields(ranks, simulation, {field}, precision).front();
}

// Every field but the position, which becomes the points, and the index that carries arrays.
std::vector<mpm_field> ArrayFields() {
  std::vector<mpm_field> fields;
  for (int field = MPM_FIELD_ID; mpm_field_name(static_cast<mpm_field>(field)); ++field) {
    if (field != MPM_FIELD_POINT_INDEX) {
      fields.push_back(static_cast<mpm_field>(field));
    }
  }
  return fields;
}

// 0, 1, 2 and so on. MPM_MAX_PARTICLES keeps them within 32 bits.
vtkSmartPointer<vtkTypeInt32Array> NewSequence(vtkIdType length) {
  auto sequence = vtkSmartPointer<vtkTypeInt32Array>::New();
  vtkMPMMemory::Allocate(sequence, length, 1);
  std::iota(sequence->GetPointer(0), sequence->GetPointer(length), vtkIdType{0});
  return sequence;
}

// For each name that can be carried, each body's array of that name or null.
using ArraysByName = std::map<std::string, std::vector<vtkAbstractArray*>>;
ArraysByName GroupByName(const vtkMPMOutputs::CarriedArrays& carried) {
  ArraysByName groups;
  for (size_t body = 0; body < carried.size(); ++body) {
    vtkPointData* arrays = carried[body].Arrays;
    for (int index = 0; arrays && index < arrays->GetNumberOfArrays(); ++index) {
      if (const char* name = arrays->GetArrayName(index); vtkMPMOutputs::CanCarry(name)) {
        groups[name].resize(carried.size());
        groups[name][body] = arrays->GetAbstractArray(index);
      }
    }
  }
  return groups;
}

// Fetches the tuples that this rank's particles of a body carry, and points those at them.
vtkMPMCarried FetchCarried(const vtkMPMRanks& ranks, const ArraysByName& groups, size_t number,
                           const int32_t* body, int32_t* point, vtkIdType count) {
  vtkNew<vtkPointData> share;
  for (const auto& [name, sources] : groups) {
    share->AddArray(sources[number]);
  }
  if (share->GetNumberOfArrays() == 0) {
    return {};
  }
  std::vector<vtkIdType> wanted;
  ranks.Together([&] {
    for (vtkIdType particle = 0; particle < count; ++particle) {
      if (static_cast<size_t>(body[particle]) == number) {
        wanted.push_back(std::exchange(point[particle], static_cast<int32_t>(wanted.size())));
      }
    }
  });
  return {vtkMPMShares::Fetch(ranks, share, wanted)};
}

// Samples a filled mesh for this rank's particles of a body, and points those at their tuples.
vtkMPMCarried SampleCarried(const vtkMPMRanks& ranks, mpm_sim* simulation, vtkMPMSamples& samples,
                            vtkPolyData* particles, vtkDataArray* moves, size_t number,
                            const int32_t* body, int32_t* point) {
  vtkDataArray* ids = particles->GetPointData()->GetGlobalIds();
  ranks.Together([&] {
    std::vector<vtkMPMSamples::Particle> wanted;
    for (vtkIdType particle = 0; particle < particles->GetNumberOfPoints(); ++particle) {
      if (static_cast<size_t>(body[particle]) == number) {
        point[particle] = static_cast<int32_t>(wanted.size());
        wanted.push_back({static_cast<vtkIdType>(ids->GetComponent(particle, 0)), {}});
        vtkMath::Subtract(particles->GetPoint(particle), moves->GetTuple(particle),
                          wanted.back().Start.data());
      }
    }
    samples.Keep(std::move(wanted), 1e-3 * vtkMPMCore::Info(simulation).particle_radius);
  });
  samples.Complete(ranks);
  return {samples.Arrays()};
}
} // namespace

bool vtkMPMOutputs::CanCarry(const char* name) {
  const std::vector<mpm_field> fields = ArrayFields();
  return name && name != std::string("Volume") &&
         std::none_of(fields.begin(), fields.end(), [name](mpm_field field) {
           return name == std::string(mpm_field_name(field));
         });
}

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

void vtkMPMOutputs::FillParticles(const vtkMPMRanks& ranks, mpm_sim* simulation,
                                  const std::set<std::string>& arrays, mpm_precision precision,
                                  vtkSmartPointer<vtkCellArray>& vertices, vtkPolyData* particles) {
  std::vector<mpm_field> fields = {MPM_FIELD_POSITION};
  for (const mpm_field field : ArrayFields()) {
    if (field == MPM_FIELD_ID || arrays.count(mpm_field_name(field)) > 0) {
      fields.push_back(field);
    }
  }
  const auto read = ReadFields(ranks, simulation, fields, precision);
  vtkNew<vtkPoints> points;
  points->SetData(read.front());
  particles->SetPoints(points);

  const vtkIdType count = points->GetNumberOfPoints();
  ranks.Together([&] {
    if (!vertices || vertices->GetNumberOfCells() != count) {
      // An earlier frame that is held downstream keeps its own.
      vertices = vtkSmartPointer<vtkCellArray>::New();
      vertices->SetData(NewSequence(count + 1), NewSequence(count));
    }
  });
  particles->SetVerts(vertices);

  vtkPointData* data = particles->GetPointData();
  for (size_t index = 1; index < read.size(); ++index) {
    data->AddArray(read[index]);
  }
  data->SetActiveGlobalIds(mpm_field_name(MPM_FIELD_ID));
  data->SetActiveVectors(mpm_field_name(MPM_FIELD_VELOCITY));
}

void vtkMPMOutputs::AddCarriedArrays(const vtkMPMRanks& ranks, mpm_sim* simulation,
                                     const CarriedArrays& carried, vtkPolyData* particles) {
  const ArraysByName groups = GroupByName(carried);
  if (!ranks.Any(!groups.empty())) {
    return;
  }
  const auto bodies = ReadField(ranks, simulation, MPM_FIELD_BODY, MPM_DOUBLE);
  const auto points = ReadField(ranks, simulation, MPM_FIELD_POINT_INDEX, MPM_DOUBLE);
  const auto* body = static_cast<const int32_t*>(bodies->GetVoidPointer(0));
  auto* point = static_cast<int32_t*>(points->GetVoidPointer(0));
  const vtkIdType count = particles->GetNumberOfPoints();
  CarriedArrays here = carried;
  vtkSmartPointer<vtkDataArray> moves;
  for (size_t number = 0; number < here.size(); ++number) {
    if (here[number].IsShare) {
      here[number] = FetchCarried(ranks, groups, number, body, point, count);
    } else if (const auto samples = here[number].Samples) {
      moves = moves ? moves : ReadField(ranks, simulation, MPM_FIELD_DISPLACEMENT, MPM_DOUBLE);
      here[number] =
          SampleCarried(ranks, simulation, *samples, particles, moves, number, body, point);
    }
  }
  ranks.Together([&] {
    for (const auto& [name, sources] : GroupByName(here)) {
      if (const auto array = vtkMPMArrays::NewBlank(sources, count)) {
        for (vtkIdType particle = 0; particle < count; ++particle) {
          if (vtkAbstractArray* source = sources[body[particle]]) {
            array->SetTuple(particle, point[particle], source);
          }
        }
        particles->GetPointData()->AddArray(array);
      }
    }
  });
}
