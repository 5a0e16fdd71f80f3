#include "vtkMPMAlgorithm.h"

#include "vtkMPMCore.h"
#include "vtkMPMOutputs.h"

#include "vtkFieldData.h"
#include "vtkInformation.h"
#include "vtkInformationVector.h"
#include "vtkNew.h"
#include "vtkPolyData.h"
#include "vtkStreamingDemandDrivenPipeline.h"
#include "vtkStringArray.h"
#include "vtkTable.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <sstream>
#include <stdexcept>
#include <vector>

namespace {
using Pipeline = vtkStreamingDemandDrivenPipeline;

constexpr const char* ErrorPrefix = "Error: ";

// Runs `work`, and returns the message of its failure or an empty string.
template <typename Work> std::string Attempt(Work work) {
  try {
    work();
    return {};
  } catch (const std::bad_alloc&) {
    return "Out of memory for the outputs. Use fewer particles or OutputArrays, or a lower "
           "CacheLimit.";
  } catch (const std::runtime_error& failure) {
    return failure.what();
  }
}

// Only the port that started this update is sure to carry its time.
double RequestedTime(vtkInformation* request, vtkInformationVector* outputs) {
  const int port = std::max(request->Get(Pipeline::FROM_OUTPUT_PORT()), 0);
  return outputs->GetInformationObject(port)->Get(Pipeline::UPDATE_TIME_STEP());
}

int ReportProgress(double fraction, void* userData) {
  auto* algorithm = static_cast<vtkAlgorithm*>(userData);
  algorithm->UpdateProgress(fraction);
  return algorithm->CheckAbort() ? 1 : 0;
}

void AttachStatus(vtkDataObject* output, const std::string& text) {
  vtkNew<vtkStringArray> status;
  status->SetName("Status");
  status->InsertNextValue(text);
  output->GetFieldData()->AddArray(status);
}
} // namespace

vtkMPMAlgorithm::vtkMPMAlgorithm() {
  this->SetNumberOfOutputPorts(NUMBER_OF_PORTS);
}

vtkMPMAlgorithm::~vtkMPMAlgorithm() {
  mpm_sim_destroy(this->Simulation);
}

void vtkMPMAlgorithm::SetOutputArrayStatus(const char* name, int enabled) {
  if (name &&
      (enabled ? this->OutputArrays.insert(name).second : this->OutputArrays.erase(name) > 0)) {
    this->Modified();
  }
}

void vtkMPMAlgorithm::ClearOutputArrays() {
  this->OutputArrays.clear();
  this->Modified();
}

void vtkMPMAlgorithm::Continue() {
  if (this->CutShort) {
    this->Modified();
  }
}

void vtkMPMAlgorithm::SetHoldAbort(bool hold) {
  this->HoldAbort = hold;
  if (!hold) {
    this->AbortExecute = 0;
  }
}

int vtkMPMAlgorithm::FillOutputPortInformation(int port, vtkInformation* info) {
  info->Set(vtkDataObject::DATA_TYPE_NAME(), port == HISTORY_PORT ? "vtkTable" : "vtkPolyData");
  return 1;
}

// CAN_HANDLE_PIECE_REQUEST is left unset, so VTK runs only piece 0 and leaves the others empty.
int vtkMPMAlgorithm::RequestInformation(vtkInformation*, vtkInformationVector** inputs,
                                        vtkInformationVector* outputs) {
  for (int port = 0; port < NUMBER_OF_PORTS; ++port) {
    outputs->GetInformationObject(port)->Remove(Pipeline::TIME_STEPS());
    outputs->GetInformationObject(port)->Remove(Pipeline::TIME_RANGE());
  }
  this->Refusal = Attempt([&] {
    this->Configure(inputs);
    this->PublishTimes(outputs);
  });
  this->Status =
      this->Refusal.empty() ? mpm_sim_describe(this->Simulation) : ErrorPrefix + this->Refusal;
  return 1;
}

// It returns 1 even on failure: after 0, VTK adds an error of its own and tries again for each
// port.
int vtkMPMAlgorithm::RequestData(vtkInformation* request, vtkInformationVector**,
                                 vtkInformationVector* outputs) {
  this->CutShort = false;
  std::string failure = this->Refusal;
  if (failure.empty()) {
    failure = Attempt([&] {
      if (this->Seek(RequestedTime(request, outputs))) {
        this->FillOutputs(outputs);
      }
    });
    this->PassOnWarnings();
  }
  if (!failure.empty()) {
    this->Status = ErrorPrefix + failure;
    vtkErrorMacro(<< failure);
  }
  for (int port = 0; port < NUMBER_OF_PORTS; ++port) {
    vtkDataObject* output = vtkDataObject::GetData(outputs, port);
    if (!failure.empty()) {
      output->Initialize();
    }
    AttachStatus(output, this->Status);
  }
  // VTK never clears this flag, which would stop every later update.
  if (!this->HoldAbort) {
    this->AbortExecute = 0;
  }
  return 1;
}

void vtkMPMAlgorithm::Configure(vtkInformationVector** inputs) {
  // The core sees these two only after a run, which may be long.
  vtkMPMOutputs::CheckArrayNames(this->OutputArrays);
  if (!std::isfinite(this->TimeLimit) || this->TimeLimit < 0) {
    throw std::runtime_error("TimeLimit must be a finite number of seconds, from 0 (no limit) up.");
  }

  mpm_run_def run;
  mpm_run_def_init(&run, sizeof run);
  run.backend = static_cast<mpm_backend>(this->Backend);
  run.precision = static_cast<mpm_precision>(this->Precision);
  run.time_stepping = static_cast<mpm_time_stepping>(this->TimeStepping);
  run.time_step = this->TimeStep;
  run.duration = this->Duration;
  run.frame_interval = this->FrameInterval;
  run.threads = this->Threads;
  run.cache_limit = this->CacheLimit;
  run.memory_limit = this->MemoryLimit;

  const std::unique_ptr<mpm_scene, void (*)(mpm_scene*)> scene(this->CreateScene(inputs),
                                                               mpm_scene_destroy);
  if (!this->Simulation) {
    vtkMPMCore::Call(mpm_sim_create, &this->Simulation);
  }
  vtkMPMCore::Call(mpm_sim_configure, this->Simulation, scene.get(), &run);
}

void vtkMPMAlgorithm::PublishTimes(vtkInformationVector* outputs) {
  const mpm_info info = vtkMPMCore::Info(this->Simulation);
  std::vector<double> times(info.frame_count);
  for (size_t frame = 0; frame < times.size(); ++frame) {
    times[frame] = static_cast<double>(frame) * info.frame_interval;
  }
  const double range[2] = {times.front(), times.back()};
  for (int port = 0; port < NUMBER_OF_PORTS; ++port) {
    vtkInformation* output = outputs->GetInformationObject(port);
    output->Set(Pipeline::TIME_STEPS(), times.data(), static_cast<int>(times.size()));
    output->Set(Pipeline::TIME_RANGE(), range, 2);
  }
}

// Returns whether there is a frame to show, as there is unless the update was aborted.
bool vtkMPMAlgorithm::Seek(double time) {
  mpm_seek_def options;
  mpm_seek_def_init(&options, sizeof options);
  options.progress = ReportProgress;
  options.user_data = this;
  options.time_limit = this->TimeLimit;

  mpm_error error;
  const int64_t frame = mpm_sim_frame_at(this->Simulation, time);
  const mpm_status status =
      this->CheckAbort() ? MPM_CANCELLED : mpm_sim_seek(this->Simulation, frame, &options, &error);
  if (status == MPM_CANCELLED || this->GetAbortOutput()) {
    this->Status = "Aborted. The next update goes on.";
    return false;
  }
  if (status != MPM_OK && status != MPM_OUT_OF_TIME) {
    throw std::runtime_error(error.message);
  }

  this->Status = mpm_sim_describe(this->Simulation);
  this->CutShort = status == MPM_OUT_OF_TIME;
  if (this->CutShort) {
    std::ostringstream warning;
    warning << "TimeLimit (" << this->TimeLimit << " s) stopped the jump to time " << time
            << ", so this is time " << vtkMPMCore::Info(this->Simulation).time
            << ". To go on, press Continue in the Properties panel, or call UpdatePipeline again.";
    vtkWarningMacro(<< warning.str());
    this->Status = warning.str() + "\n" + this->Status;
  }
  return true;
}

void vtkMPMAlgorithm::FillOutputs(vtkInformationVector* outputs) {
  vtkMPMOutputs::FillParticles(this->Simulation, this->OutputArrays,
                               static_cast<mpm_precision>(this->Precision),
                               vtkPolyData::GetData(outputs, PARTICLES_PORT));
  vtkMPMOutputs::FillWalls(this->Simulation, vtkPolyData::GetData(outputs, WALLS_PORT));
  vtkMPMOutputs::FillHistory(this->Simulation, vtkTable::GetData(outputs, HISTORY_PORT));

  const double time = vtkMPMCore::Info(this->Simulation).time;
  for (int port = 0; port < NUMBER_OF_PORTS; ++port) {
    vtkDataObject::GetData(outputs, port)
        ->GetInformation()
        ->Set(vtkDataObject::DATA_TIME_STEP(), time);
  }
}

void vtkMPMAlgorithm::PassOnWarnings() {
  while (const char* warning = mpm_sim_next_warning(this->Simulation)) {
    vtkWarningMacro(<< warning);
  }
}
