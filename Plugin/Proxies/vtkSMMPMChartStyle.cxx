#include "vtkSMMPMChartStyle.h"

#include "vtkMPMAlgorithm.h"
#include "vtkSMMPMInGUI.h"

#include "vtkSMPropertyHelper.h"
#include "vtkSMProxy.h"

#include <string>

namespace {
bool DrawsHistory(vtkSMProxy* consumer, vtkSMProxy* simulation) {
  vtkSMPropertyHelper input(consumer, "Input");
  vtkSMProxy* producer = input.GetAsProxy();
  if (producer && std::string(producer->GetXMLName()) == "PlotAttributes") {
    return DrawsHistory(producer, simulation);
  }
  return producer == simulation && input.GetOutputPort() == vtkMPMAlgorithm::HISTORY_PORT;
}
} // namespace

void vtkSMMPMChartStyle::Apply(vtkSMProxy* representation, vtkSMProxy* simulation) {
  if (!vtkSMMPMInClick() || !representation->GetProperty("SeriesVisibility") ||
      !representation->GetProperty("Input") || !DrawsHistory(representation, simulation)) {
    return;
  }
  // Each column's name, and then whether it is drawn.
  vtkSMPropertyHelper series(representation, "SeriesVisibility");
  for (unsigned int index = 0; index + 1 < series.GetNumberOfElements(); index += 2) {
    const std::string name = series.GetAsString(index);
    const bool energy =
        name == "KineticEnergy" || name == "PotentialEnergy" || name == "StrainEnergy";
    series.Set(index + 1, energy ? "1" : "0");
  }
  representation->UpdateVTKObjects();
}
