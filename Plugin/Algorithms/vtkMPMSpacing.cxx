#include "vtkMPMSpacing.h"

#include "vtkMPMBlocks.h"
#include "vtkMPMCore.h"

// The core judges volumes by spacing only for a whole body, so they are read from a scene of those
// points alone: at a density of 1 they are the masses.
void vtkMPMSpacing::FillInVolumes(const std::string& name, int dimension,
                                  const std::vector<double>& positions,
                                  std::vector<double>& volumes) {
  std::vector<size_t> lacking;
  std::vector<double> points;
  for (size_t point = 0; point < volumes.size(); ++point) {
    if (volumes[point] == vtkMPMBlocks::NoVolume) {
      lacking.push_back(point);
      points.insert(points.end(), &positions[3 * point], &positions[3 * point] + 3);
    }
  }
  if (lacking.empty()) {
    return;
  }

  mpm_scene_def box;
  mpm_scene_def_init(&box, sizeof box);
  box.dimension = dimension;
  mpm_scene* newScene = nullptr;
  vtkMPMCore::Call(mpm_scene_create, &box, &newScene);
  const vtkMPMCore::Scene scene(newScene, mpm_scene_destroy);

  const mpm_parameter density = {"Density", 1};
  mpm_body_def body;
  mpm_body_def_init(&body, sizeof body);
  body.name = name.c_str();
  body.parameters = &density;
  body.parameter_count = 1;
  body.count = static_cast<int64_t>(lacking.size());
  body.positions = points.data();
  vtkMPMCore::Call(mpm_scene_add_body, scene.get(), &body);

  // Every machine then gives the same bits.
  mpm_run_def run;
  mpm_run_def_init(&run, sizeof run);
  run.backend = MPM_BACKEND_SERIAL;
  run.precision = MPM_DOUBLE;
  mpm_sim* newSimulation = nullptr;
  vtkMPMCore::Call(mpm_sim_create, &newSimulation);
  const std::unique_ptr<mpm_sim, void (*)(mpm_sim*)> simulation(newSimulation, mpm_sim_destroy);
  vtkMPMCore::Call(mpm_sim_configure, simulation.get(), scene.get(), &run);
  vtkMPMCore::Call(mpm_sim_seek, simulation.get(), 0, nullptr);

  std::vector<double> masses(lacking.size());
  vtkMPMCore::Call(mpm_sim_read, simulation.get(), MPM_FIELD_MASS, MPM_FLOAT64, masses.data(),
                   masses.size());
  for (size_t index = 0; index < lacking.size(); ++index) {
    volumes[lacking[index]] = masses[index];
  }
}
