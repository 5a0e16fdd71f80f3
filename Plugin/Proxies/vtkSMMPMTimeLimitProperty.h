/**
 * @class vtkSMMPMTimeLimitProperty
 * @brief A number that belongs to the running program, not to the scene.
 *
 * In the GUI its default is the XML's `gui_default_values`. It stays out of state files and traces,
 * since a script that inherited the GUI's limit would go on with the wrong frame.
 */
#ifndef vtkSMMPMTimeLimitProperty_h
#define vtkSMMPMTimeLimitProperty_h

#include "vtkMPMProxiesModule.h"
#include "vtkSMDoubleVectorProperty.h"

class VTKMPMPROXIES_EXPORT vtkSMMPMTimeLimitProperty : public vtkSMDoubleVectorProperty {
public:
  static vtkSMMPMTimeLimitProperty* New();
  vtkTypeMacro(vtkSMMPMTimeLimitProperty, vtkSMDoubleVectorProperty);

  /** Always 0: a trace records each property whose time has moved. Edits travel by events. */
  vtkMTimeType GetMTime() override {
    return 0;
  }

protected:
  vtkSMMPMTimeLimitProperty() = default;
  ~vtkSMMPMTimeLimitProperty() override = default;

  int ReadXMLAttributes(vtkSMProxy* parent, vtkPVXMLElement* element) override;
  void SaveState(vtkPVXMLElement*, const char*, const char*, int) override {}

private:
  vtkSMMPMTimeLimitProperty(const vtkSMMPMTimeLimitProperty&) = delete;
  void operator=(const vtkSMMPMTimeLimitProperty&) = delete;
};

#endif
