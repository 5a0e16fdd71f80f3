#include "vtkSMMPMInputUpdater.h"

#include "vtkObjectFactory.h"
#include "vtkSMPropertyHelper.h"
#include "vtkSMSourceProxy.h"

vtkStandardNewMacro(vtkSMMPMInputUpdater);

void vtkSMMPMInputUpdater::PostInitializeProxy(vtkSMProxy* proxy, vtkPVXMLElement*, vtkMTimeType) {
  if (auto* input =
          vtkSMSourceProxy::SafeDownCast(vtkSMPropertyHelper(proxy, "Input").GetAsProxy())) {
    input->UpdatePipeline();
  }
}
