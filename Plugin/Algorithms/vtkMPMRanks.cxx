#include "vtkMPMRanks.h"

#include "vtkMPMCore.h"

#include "vtkInformation.h"
#include "vtkMultiProcessController.h"
#include "vtkStreamingDemandDrivenPipeline.h"

#if VTK_MODULE_ENABLE_VTK_ParallelMPI
#include "vtkMPI.h"
#include "vtkMPICommunicator.h"

#include <parampm_mpi.h>
#endif

#include <algorithm>

namespace {
mpm_ranks_def Define([[maybe_unused]] vtkMultiProcessController* controller) {
  mpm_ranks_def ranks;
  mpm_ranks_def_init(&ranks, sizeof ranks);
#if VTK_MODULE_ENABLE_VTK_ParallelMPI
  if (controller) {
    auto* communicator = vtkMPICommunicator::SafeDownCast(controller->GetCommunicator());
    mpm_ranks_def_init_mpi(&ranks, sizeof ranks, *communicator->GetMPIComm()->GetHandle());
  }
#endif
  return ranks;
}
} // namespace

vtkMPMRanks::vtkMPMRanks([[maybe_unused]] vtkInformation* request) {
#if VTK_MODULE_ENABLE_VTK_ParallelMPI
  using Pipeline = vtkStreamingDemandDrivenPipeline;
  vtkMultiProcessController* all = vtkMultiProcessController::GetGlobalController();
  if (all && all->GetNumberOfProcesses() > 1 &&
      vtkMPICommunicator::SafeDownCast(all->GetCommunicator()) &&
      request->Get(Pipeline::UPDATE_NUMBER_OF_PIECES()) == all->GetNumberOfProcesses() &&
      request->Get(Pipeline::UPDATE_PIECE_NUMBER()) == all->GetLocalProcessId()) {
    this->Controller = all;
  }
#endif
}

int vtkMPMRanks::Rank() const {
  return this->Controller ? this->Controller->GetLocalProcessId() : 0;
}

int vtkMPMRanks::Count() const {
  return this->Controller ? this->Controller->GetNumberOfProcesses() : 1;
}

std::string vtkMPMRanks::Attempt(const std::function<void()>& work) {
  try {
    work();
    return {};
  } catch (const std::bad_alloc&) {
    return "Out of memory for the outputs or the inputs' meshes. Use fewer particles or "
           "OutputArrays, or a lower CacheLimit.";
  } catch (const std::runtime_error& failure) {
    return failure.what();
  }
}

void vtkMPMRanks::Together(const std::function<void()>& work) const {
  if (!this->Controller) {
    work();
    return;
  }
  const std::vector<std::string> failures = this->Gather(Attempt(work));
  const auto first = std::find_if(failures.begin(), failures.end(),
                                  [](const std::string& failure) { return !failure.empty(); });
  if (first != failures.end()) {
    const bool everywhere = std::count(failures.begin(), failures.end(), "") == 0;
    throw std::runtime_error(everywhere ? *first
                                        : "On rank " + std::to_string(first - failures.begin()) +
                                              ": " + *first);
  }
}

bool vtkMPMRanks::Any(bool own) const {
  const int given = own;
  int any = given;
  if (this->Controller) {
    this->Controller->AllReduce(&given, &any, 1, vtkCommunicator::MAX_OP);
  }
  return any != 0;
}

std::vector<vtkIdType> vtkMPMRanks::GatherNumbers(const std::vector<vtkIdType>& own) const {
  std::vector<vtkIdType> all;
  for (const auto& part : this->AllToAll(std::vector<std::vector<vtkIdType>>(this->Count(), own))) {
    all.insert(all.end(), part.begin(), part.end());
  }
  return all;
}

std::vector<std::string> vtkMPMRanks::Gather(const std::string& own) const {
  if (!this->Controller) {
    return {own};
  }
  const auto length = static_cast<vtkIdType>(own.size());
  std::vector<vtkIdType> lengths(this->Controller->GetNumberOfProcesses());
  this->Controller->AllGather(&length, lengths.data(), 1);
  std::vector<vtkIdType> starts = {0};
  for (const vtkIdType each : lengths) {
    starts.push_back(starts.back() + each);
  }
  std::string joined(starts.back(), ' ');
  this->Controller->AllGatherV(own.data(), joined.data(), length, lengths.data(), starts.data());
  std::vector<std::string> texts;
  for (size_t rank = 0; rank < lengths.size(); ++rank) {
    texts.push_back(joined.substr(starts[rank], lengths[rank]));
  }
  return texts;
}

void vtkMPMRanks::Broadcast(vtkDataObject* data, int root) const {
  if (this->Controller) {
    this->Controller->Broadcast(data, root);
  }
}

std::vector<size_t> vtkMPMRanks::Announce(const std::vector<mpm_message>& sends) const {
  std::vector<mpm_message> out = sends;
  std::vector<mpm_message> in = sends;
  std::vector<size_t> bytes(sends.size());
  for (size_t rank = 0; rank < sends.size(); ++rank) {
    out[rank] = {const_cast<size_t*>(&sends[rank].bytes), sizeof(size_t)};
    in[rank] = {&bytes[rank], sizeof(size_t)};
  }
  this->Exchange(out, in);
  return bytes;
}

// VTK's controller has no call by which all ranks send to all.
void vtkMPMRanks::Exchange(const std::vector<mpm_message>& sends,
                           const std::vector<mpm_message>& receives) const {
  if (this->Controller) {
    const mpm_ranks_def ranks = Define(this->Controller);
    ranks.exchange(ranks.context, sends.data(), receives.data());
  }
}

mpm_sim* vtkMPMRanks::CreateSimulation() const {
  const mpm_ranks_def ranks = Define(this->Controller);
  mpm_sim* simulation = nullptr;
  vtkMPMCore::Call(mpm_sim_create_shared, &ranks, &simulation);
  return simulation;
}
