#include "vtkSMMPMViewTime.h"

#include "vtkClientServerStream.h"
#include "vtkCommand.h"
#include "vtkNew.h"
#include "vtkSMParaViewPipelineController.h"
#include "vtkSMProperty.h"
#include "vtkSMPropertyHelper.h"
#include "vtkSMProxy.h"
#include "vtkSMSession.h"

vtkSMMPMViewTime::vtkSMMPMViewTime(vtkSMProxy* simulation) : Simulation(simulation) {
  vtkNew<vtkSMParaViewPipelineController> controller;
  this->TimeKeeper = controller->FindTimeKeeper(simulation->GetSession());
  vtkSMProxy* scene = controller->FindAnimationScene(simulation->GetSession());
  if (!this->TimeKeeper || !scene) {
    return;
  }
  vtkObject* player = vtkObject::SafeDownCast(scene->GetClientSideObject());
  vtkObject* time = this->TimeKeeper->GetProperty("Time");
  for (const auto& [subject, event] : {std::pair{time, vtkCommand::ModifiedEvent},
                                       {player, vtkCommand::StartEvent},
                                       {player, vtkCommand::EndEvent}}) {
    this->Observers.emplace_back(subject,
                                 subject->AddObserver(event, this, &vtkSMMPMViewTime::OnChange, 1));
  }
  this->OnChange(time, vtkCommand::ModifiedEvent, nullptr);
}

vtkSMMPMViewTime::~vtkSMMPMViewTime() {
  for (const auto& [subject, observer] : this->Observers) {
    if (subject) {
      subject->RemoveObserver(observer);
    }
  }
}

double vtkSMMPMViewTime::Time() const {
  return this->TimeKeeper ? vtkSMPropertyHelper(this->TimeKeeper, "Time").GetAsDouble() : 0;
}

// Not a property: setting one would mark the pipeline as modified.
void vtkSMMPMViewTime::OnChange(vtkObject*, unsigned long event, void*) {
  if (event != vtkCommand::ModifiedEvent) {
    this->Playing = event == vtkCommand::StartEvent;
  }
  if (vtkSMSession* session = this->Simulation->GetSession()) {
    vtkClientServerStream stream;
    stream << vtkClientServerStream::Invoke << VTKOBJECT(this->Simulation) << "SetViewTime"
           << this->Time() << int{this->Playing} << vtkClientServerStream::End;
    session->ExecuteStream(this->Simulation->GetLocation(), stream);
  }
}
