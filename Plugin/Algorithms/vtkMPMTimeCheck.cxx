#include "vtkMPMTimeCheck.h"

#include "vtkMPMArrays.h"
#include "vtkMPMRanks.h"

#include "vtkAlgorithm.h"
#include "vtkAlgorithmOutput.h"
#include "vtkCompositeDataSet.h"
#include "vtkDoubleArray.h"
#include "vtkInformation.h"
#include "vtkNew.h"
#include "vtkPointSet.h"
#include "vtkStreamingDemandDrivenPipeline.h"

#include <set>

namespace {
using Pipeline = vtkStreamingDemandDrivenPipeline;

// A source that has a range, and no steps, is tried at times that fall in step with no period.
std::set<double> Times(vtkInformation* output) {
  if (const double* steps = output->Get(Pipeline::TIME_STEPS())) {
    return {steps, steps + output->Length(Pipeline::TIME_STEPS())};
  }
  std::set<double> times;
  if (const double* range = output->Get(Pipeline::TIME_RANGE())) {
    for (const double fraction : {0.0, 0.146, 0.382, 0.618, 0.854, 1.0}) {
      times.insert(range[0] + fraction * (range[1] - range[0]));
    }
  }
  return times;
}

uint64_t HashGeometry(vtkDataObject* data) {
  uint64_t hash = 0;
  for (vtkDataSet* block : vtkCompositeDataSet::GetDataSets(data)) {
    vtkNew<vtkDoubleArray> bounds;
    bounds->SetNumberOfComponents(6);
    bounds->InsertNextTuple(block->GetBounds());
    hash = vtkMPMArrays::Hash(hash + block->GetNumberOfCells(), bounds);
    auto* mesh = vtkPointSet::SafeDownCast(block);
    if (mesh && mesh->GetPoints()) {
      hash = vtkMPMArrays::Hash(hash, mesh->GetPoints()->GetData());
    }
  }
  return hash;
}

std::optional<double> Scan(const vtkMPMRanks& ranks, vtkExecutive* executive, int port,
                           const std::function<void()>& checkStop) {
  vtkInformation* output = executive->GetOutputInformation(port);
  const std::set<double> times = Times(output);
  const double now = output->Get(Pipeline::UPDATE_TIME_STEP());
  const auto update = [&](double time) {
    output->Set(Pipeline::UPDATE_TIME_STEP(), time);
    executive->Update(port);
  };
  const uint64_t hash = HashGeometry(executive->GetOutputData(port));
  std::optional<double> change;
  for (auto time = times.begin(); time != times.end() && !change; ++time) {
    update(*time);
    try {
      checkStop();
    } catch (...) {
      update(now);
      throw;
    }
    if (ranks.Any(HashGeometry(executive->GetOutputData(port)) != hash)) {
      change = *time;
    }
  }
  update(now);
  return change;
}
} // namespace

// NOLINTNEXTLINE(misc-no-recursion): as deep as the pipeline, as VTK's own update is
std::optional<double> vtkMPMTimeCheck::FindChange(const vtkMPMRanks& ranks,
                                                  vtkAlgorithmOutput* input,
                                                  const std::function<void()>& checkStop) {
  vtkAlgorithm* producer = input->GetProducer();
  const std::set<double> times = Times(producer->GetOutputInformation(input->GetIndex()));
  if (times.size() > 1) {
    auto* executive = Pipeline::SafeDownCast(producer->GetExecutive());
    auto& [stamp, answer] = this->Answers[input];
    if (ranks.Any(stamp != executive->GetPipelineMTime())) {
      answer = Scan(ranks, executive, input->GetIndex(), checkStop);
      stamp = executive->GetPipelineMTime();
    }
    return answer;
  }
  // A filter has the times of its first input alone. One that has others has chosen a time.
  const int count =
      producer->GetNumberOfInputPorts() > 0 ? producer->GetNumberOfInputConnections(0) : 0;
  if (count == 0 || Times(producer->GetInputInformation(0, 0)) != times) {
    return {};
  }
  std::optional<double> change;
  for (int index = 0; index < count && !change; ++index) {
    change = this->FindChange(ranks, producer->GetInputConnection(0, index), checkStop);
  }
  return change;
}
