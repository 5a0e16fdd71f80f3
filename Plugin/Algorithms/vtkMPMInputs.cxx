#include "vtkMPMInputs.h"

#include "vtkMPMBody.h"
#include "vtkMPMCore.h"
#include "vtkMPMGeometry.h"
#include "vtkMPMPieces.h"
#include "vtkMPMRanks.h"
#include "vtkMPMSettings.h"

#include "vtkCompositeDataSet.h"
#include "vtkMath.h"
#include "vtkPointData.h"
#include "vtkPointSet.h"

#include <cmath>

namespace {
using vtkMPMGeometry::Doubles;
using vtkMPMGeometry::Surface;

struct Part {
  std::string Name;
  vtkMPMSettings Settings;
  vtkDataObject* Data;
  vtkSmartPointer<vtkPointSet> Geometry;
  bool IsShare;
};

// Holds the text and numbers that a body's or an emitter's definition points to.
class Material {
public:
  explicit Material(const vtkMPMSettings& settings)
      : Model(settings.Text("Material")), Names(settings.Texts("ParameterNames")) {
    std::vector<double> values(this->Names.size());
    settings.Read("ParameterValues", values.data(), values.size());
    for (size_t index = 0; index < values.size(); ++index) {
      this->Parameters.push_back({this->Names[index].c_str(), values[index]});
    }
  }

  template <typename Definition> void GiveTo(Definition& definition) const {
    definition.material = this->Model.c_str();
    definition.parameters = this->Parameters.data();
    definition.parameter_count = this->Parameters.size();
  }

private:
  std::string Model;
  std::vector<std::string> Names;
  std::vector<mpm_parameter> Parameters;
};

bool HasFacesOrLines(vtkPointSet* geometry) {
  for (vtkIdType cell = 0; cell < geometry->GetNumberOfCells(); ++cell) {
    if (geometry->GetCellType(cell) > VTK_POLY_VERTEX) {
      return true;
    }
  }
  return false;
}

bool TakesPoints(const vtkMPMSettings& settings, vtkPointSet* geometry) {
  const int fill = settings.Choice("Fill", vtkMPMBody::POINTS);
  return fill == vtkMPMBody::POINTS || (fill == vtkMPMBody::AUTO && !HasFacesOrLines(geometry));
}

// Triangulation drops a face with such a point, so the core would see only a hole.
void RefusePointsNotFinite(vtkPointSet* geometry) {
  for (vtkIdType point = 0; point < geometry->GetNumberOfPoints(); ++point) {
    const double* at = geometry->GetPoint(point);
    if (!std::isfinite(at[0]) || !std::isfinite(at[1]) || !std::isfinite(at[2])) {
      throw vtkMPMInputError("has NaN or infinity in point " + std::to_string(point) +
                             ". Correct the source or filter that it comes from.");
    }
  }
}

Surface SurfaceOf(const Part& part, const char* cure) {
  if (!HasFacesOrLines(part.Geometry)) {
    throw vtkMPMInputError(std::string("has only points, and no faces or lines. ") + cure);
  }
  RefusePointsNotFinite(part.Geometry);
  return Surface(part.Geometry);
}

// Empty if there is no such array.
std::vector<double> PointArray(const Part& part, const std::string& name, int components) {
  vtkAbstractArray* array = part.Geometry->GetPointData()->GetAbstractArray(name.c_str());
  if (!array) {
    return {};
  }
  // A vector may leave out z.
  const int given = array->GetNumberOfComponents();
  if (!array->IsNumeric() || given > components || given < std::min(components, 2)) {
    throw vtkMPMInputError("has a point array " + name + " that is not " +
                           (components == 1 ? "one number" : "a vector") +
                           " for each point. Correct it, or rename it.");
  }
  return Doubles(vtkDataArray::SafeDownCast(array), components);
}

// Returns the arrays that its particles carry, if any.
vtkSmartPointer<vtkPointData> AddBody(mpm_scene* scene, const Part& part, int randomSeed) {
  mpm_body_def body;
  mpm_body_def_init(&body, sizeof body);
  body.name = part.Name.c_str();
  body.random_seed = randomSeed;
  const Material material(part.Settings);
  material.GiveTo(body);
  part.Settings.Read("Velocity", body.velocity, 3);
  part.Settings.Read("AngularVelocity", body.angular_velocity, 3);

  if (!TakesPoints(part.Settings, part.Geometry)) {
    const Surface surface = SurfaceOf(part, "Set its Fill to Points.");
    body.surface = surface.Mesh();
    vtkMPMCore::Call(mpm_scene_add_body, scene, &body);
    return nullptr;
  }

  const std::vector<double> positions = Doubles(part.Geometry->GetPoints()->GetData(), 3);
  const std::vector<double> velocities = PointArray(part, "Velocity", 3);
  const std::vector<double> volumes = PointArray(part, "Volume", 1);
  body.count = part.Geometry->GetNumberOfPoints();
  body.is_piece = part.IsShare;
  body.positions = positions.data();
  body.velocities = velocities.empty() ? nullptr : velocities.data();
  body.volumes = volumes.empty() ? nullptr : volumes.data();
  vtkMPMCore::Call(mpm_scene_add_body, scene, &body);

  auto carried = vtkSmartPointer<vtkPointData>::New();
  carried->ShallowCopy(part.Geometry->GetPointData());
  carried->RemoveArray("Volume");
  carried->RemoveArray(vtkPointData::GhostArrayName());
  return carried;
}

void AddEmitter(mpm_scene* scene, const Part& part) {
  mpm_emitter_def emitter;
  mpm_emitter_def_init(&emitter, sizeof emitter);
  emitter.name = part.Name.c_str();
  const Material material(part.Settings);
  material.GiveTo(emitter);
  const Surface surface = SurfaceOf(part, "An emitter needs a surface, such as a Disk.");
  emitter.surface = surface.Mesh();
  part.Settings.Read("Velocity", emitter.velocity, 3);
  emitter.start_time = part.Settings.Number("StartTime");
  emitter.stop_time = part.Settings.Number("StopTime");
  vtkMPMCore::Call(mpm_scene_add_emitter, scene, &emitter);
}

void AddCollider(mpm_scene* scene, const Part& part) {
  mpm_collider_def collider;
  mpm_collider_def_init(&collider, sizeof collider);
  collider.name = part.Name.c_str();
  const Surface surface = SurfaceOf(part, "A collider needs a surface: try Delaunay 2D or 3D.");
  collider.surface = surface.Mesh();
  collider.contact = static_cast<mpm_contact>(part.Settings.Choice("Contact", MPM_STICK));
  collider.friction = part.Settings.Number("Friction");
  part.Settings.Read("Velocity", collider.velocity, 3);
  part.Settings.Read("AngularVelocity", collider.angular_velocity, 3);

  double center[3];
  part.Settings.Read("CenterOffset", center, 3);
  vtkMath::Add(center, vtkMPMGeometry::Middle(part.Data).data(), center);
  collider.center = center;

  std::vector<std::string> names;
  std::vector<double> values;
  std::vector<mpm_column> columns;
  if (part.Settings.Has("MotionNames")) {
    names = part.Settings.Texts("MotionNames");
    values = part.Settings.Numbers("MotionValues");
    if (names.empty() || values.empty()) {
      throw vtkMPMInputError("has an empty Motion table. It needs a column Time, and rows.");
    }
    const size_t rows = values.size() / names.size();
    for (const std::string& name : names) {
      columns.push_back({name.c_str(), values.data() + rows * columns.size()});
    }
    collider.motion = columns.data();
    collider.motion_columns = static_cast<int64_t>(columns.size());
    collider.motion_rows = static_cast<int64_t>(rows);
  }
  vtkMPMCore::Call(mpm_scene_add_collider, scene, &collider);
}

// A group takes the field data of its first member, and would pass for one part.
void RefuseGroup(vtkDataObject* data, const std::string& inputName) {
  for (vtkDataSet* block : vtkCompositeDataSet::GetDataSets(data)) {
    if (block != data && vtkMPMSettings(block).Has("Kind")) {
      throw std::runtime_error(
          "The input \"" + inputName +
          "\" is a group of parts. Give each to the solver as an input of its own.");
    }
  }
}

std::string KindOf(vtkDataObject* data) {
  const vtkMPMSettings settings(data);
  std::string kind = settings.Has("Kind") ? settings.Text("Kind") : "";
  if (kind != "Body" && kind != "Collider" && kind != "Emitter") {
    throw vtkMPMInputError("is not a body, a collider or an emitter. Add MPM Body, MPM Collider or "
                           "MPM Emitter to it, and give that to the solver in its place.");
  }
  return kind;
}

// What is wrong with the settings is reported once the pieces are joined.
bool IsBodyOfPoints(vtkPointSet* piece) {
  try {
    return KindOf(piece) == "Body" && TakesPoints(vtkMPMSettings(piece), piece);
  } catch (const vtkMPMInputError&) {
    return false;
  }
}

void AddPart(mpm_scene* scene, const vtkMPMPieces::Joined& input, const std::string& inputName,
             int randomSeed, vtkMPMOutputs::CarriedArrays& carried) {
  vtkDataObject* data = input.Data;
  Part part{inputName, vtkMPMSettings(data), data, vtkPointSet::SafeDownCast(data), input.IsShare};
  try {
    const std::string kind = KindOf(data);
    const std::string name = part.Settings.Text("Name");
    part.Name = name.empty() ? inputName : name;
    if (part.Settings.Has("Fault")) {
      throw vtkMPMInputError(part.Settings.Text("Fault"));
    }
    part.Geometry = part.IsShare ? part.Geometry : vtkMPMGeometry::Merge(data);
    if (!part.IsShare && part.Geometry->GetNumberOfPoints() == 0) {
      throw vtkMPMInputError("is empty. Correct the source or filter that it comes from, or take "
                             "it out of the solver's Input.");
    }
    if (kind == "Body") {
      carried.push_back({AddBody(scene, part, randomSeed), part.IsShare});
    } else if (kind == "Emitter") {
      AddEmitter(scene, part);
      carried.emplace_back();
    } else {
      AddCollider(scene, part);
    }
  } catch (const vtkMPMInputError& fault) {
    throw std::runtime_error("The input \"" + part.Name + "\" " + fault.what());
  }
}
} // namespace

void vtkMPMInputs::Add(const vtkMPMRanks& ranks, mpm_scene* scene, vtkDataObject* data,
                       const std::string& inputName, int randomSeed,
                       vtkMPMOutputs::CarriedArrays& carried) {
  ranks.Together([&] { RefuseGroup(data, inputName); });
  const vtkMPMPieces::Joined input = vtkMPMPieces::Join(ranks, data, IsBodyOfPoints);
  ranks.Together([&] { AddPart(scene, input, inputName, randomSeed, carried); });
}
