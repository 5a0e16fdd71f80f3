#include "vtkSMMPMSolverProxy.h"

#include "vtkCommand.h"
#include "vtkObjectFactory.h"
#include "vtkSMSessionProxyManager.h"
#include "vtkSMStringVectorProperty.h"
#include "vtkSMUncheckedPropertyHelper.h"

#include <utility>

vtkStandardNewMacro(vtkSMMPMSolverProxy);

// Unchecked values are those in the panel, before Apply.
int vtkSMMPMSolverProxy::ReadXMLAttributes(vtkSMSessionProxyManager* manager,
                                           vtkPVXMLElement* element) {
  if (!this->Superclass::ReadXMLAttributes(manager, element)) {
    return 0;
  }
  const auto edited = vtkCommand::UncheckedPropertyModifiedEvent;
  this->GetProperty("Bounds")->AddObserver(edited, this, &vtkSMMPMSolverProxy::MoveBoxToBounds);
  for (const char* name : {"BoxCorner", "BoxSize"}) {
    this->GetProperty(name)->AddObserver(edited, this, &vtkSMMPMSolverProxy::MoveBoundsToBox);
  }
  return 1;
}

void vtkSMMPMSolverProxy::UpdateVTKObjects() {
  this->NameInputs();
  this->Superclass::UpdateVTKObjects();
}

void vtkSMMPMSolverProxy::PostUpdateData(bool usingCache) {
  this->Superclass::PostUpdateData(usingCache);
  this->MoveBoxToBounds();
}

// An input that is being renamed has both names just now.
void vtkSMMPMSolverProxy::OnRegistered(const Registered& registered) {
  this->Superclass::OnRegistered(registered);
  if (this->ObjectsCreated && std::string(registered.GroupName) == "sources") {
    this->NameInputs(registered.Proxy, registered.ProxyName);
    this->UpdateProperty("InputNames");
  }
}

void vtkSMMPMSolverProxy::NameInputs(vtkSMProxy* renamed, const char* newName) {
  vtkSMPropertyHelper inputs(this, "Input");
  std::vector<std::string> names;
  for (unsigned int index = 0; index < inputs.GetNumberOfElements(); ++index) {
    vtkSMProxy* input = inputs.GetAsProxy(index);
    const char* name =
        input == renamed ? newName : this->GetSessionProxyManager()->GetProxyName("sources", input);
    names.emplace_back(name ? name : "");
  }
  vtkSMStringVectorProperty::SafeDownCast(this->GetProperty("InputNames"))->SetElements(names);
}

void vtkSMMPMSolverProxy::MoveBoxToBounds() {
  if (std::exchange(this->Following, true)) {
    return;
  }
  std::vector<double> bounds = vtkSMUncheckedPropertyHelper(this, "Bounds").GetDoubleArray();
  if (bounds.size() != 6 || bounds == std::vector<double>(6, 0.0)) {
    bounds = vtkSMPropertyHelper(this, "WallBounds").GetDoubleArray();
  }
  this->Corner = {bounds[0], bounds[2], bounds[4]};
  this->Size = {bounds[1] - bounds[0], bounds[3] - bounds[2], bounds[5] - bounds[4]};
  for (const auto& [name, values] :
       {std::pair{"BoxCorner", this->Corner}, {"BoxSize", this->Size}}) {
    vtkSMPropertyHelper(this, name).Set(values.data(), 3);
    vtkSMUncheckedPropertyHelper(this, name).Set(values.data(), 3);
  }
  this->Following = false;
}

// The panel also reports a box that has not moved, which must leave automatic Bounds at zero.
void vtkSMMPMSolverProxy::MoveBoundsToBox() {
  const auto corner = vtkSMUncheckedPropertyHelper(this, "BoxCorner").GetDoubleArray();
  const auto size = vtkSMUncheckedPropertyHelper(this, "BoxSize").GetDoubleArray();
  if ((corner == this->Corner && size == this->Size) || std::exchange(this->Following, true)) {
    return;
  }
  this->Corner = corner;
  this->Size = size;
  double bounds[6];
  for (int side = 0; side < 6; ++side) {
    bounds[side] = corner[side / 2] + (side % 2 ? size[side / 2] : 0);
  }
  vtkSMUncheckedPropertyHelper(this, "Bounds").Set(bounds, 6);
  this->Following = false;
}
