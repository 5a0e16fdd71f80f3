#include "vtkSIMPMSourceProxy.h"

#include "vtkMPMExecutive.h"
#include "vtkSMMPMStop.h"

#include "vtkCommand.h"
#include "vtkNew.h"
#include "vtkObjectFactory.h"
#include "vtkPVCompositeDataPipeline.h"
#include "vtkPVProgressHandler.h"
#include "vtkPVSession.h"
#include "vtkProcessModule.h"

#include <algorithm>

vtkStandardNewMacro(vtkSIMPMSourceProxy);

namespace {
// In seconds. The client looks at its keys and buttons only when it hears of progress, which a
// server would send once a second.
constexpr double ProgressInterval = 0.2;
} // namespace

void vtkSIMPMSourceProxy::OnCreateVTKObjects() {
  auto* algorithm = vtkMPMAlgorithm::SafeDownCast(this->GetVTKObject());
  algorithm->SetExecutive(vtkNew<vtkMPMExecutive<vtkPVCompositeDataPipeline>>());
  for (const auto event :
       {vtkCommand::StartEvent, vtkCommand::ProgressEvent, vtkCommand::EndEvent}) {
    // After ParaView's own observer, in which the GUI may ask to stop.
    algorithm->AddObserver(event, this, &vtkSIMPMSourceProxy::OnUpdate, -1);
  }
  this->Superclass::OnCreateVTKObjects();
}

void vtkSIMPMSourceProxy::OnUpdate(vtkObject* algorithm, unsigned long event, void*) {
  auto* session =
      vtkPVSession::SafeDownCast(vtkProcessModule::GetProcessModule()->GetActiveSession());
  if (!session) {
    return;
  }
  vtkPVProgressHandler* progress = session->GetProgressHandler();
  if (event == vtkCommand::StartEvent) {
    vtkSMMPMStop::Listen(session);
    this->HostsProgressInterval = progress->GetProgressInterval();
    progress->SetProgressInterval(std::min(this->HostsProgressInterval, ProgressInterval));
  } else if (event == vtkCommand::EndEvent) {
    progress->SetProgressInterval(this->HostsProgressInterval);
  } else {
    vtkMPMAlgorithm::SafeDownCast(algorithm)->SetStopRequested(vtkSMMPMStop::IsRequested(session));
  }
}
