/**
 * @class vtkSMMPMUnrecordedProperty
 * @brief Numbers that belong to the running program, and stay out of state files and traces.
 *
 * A script that inherited the GUI's TimeLimit would go on with the wrong frame, and one that set
 * the box widget's terms would fail. In the GUI the default is `gui_default_values`, if given.
 */
#ifndef vtkSMMPMUnrecordedProperty_h
#define vtkSMMPMUnrecordedProperty_h

#include "vtkMPMProxiesModule.h"
#include "vtkSMDoubleVectorProperty.h"

class VTKMPMPROXIES_EXPORT vtkSMMPMUnrecordedProperty : public vtkSMDoubleVectorProperty {
public:
  static vtkSMMPMUnrecordedProperty* New();
  vtkTypeMacro(vtkSMMPMUnrecordedProperty, vtkSMDoubleVectorProperty);

  /** Always 0: a trace records each property whose time has moved. Edits travel by events. */
  vtkMTimeType GetMTime() override {
    return 0;
  }

protected:
  vtkSMMPMUnrecordedProperty() = default;
  ~vtkSMMPMUnrecordedProperty() override = default;

  int ReadXMLAttributes(vtkSMProxy* parent, vtkPVXMLElement* element) override;
  void SaveState(vtkPVXMLElement*, const char*, const char*, int) override {}

private:
  vtkSMMPMUnrecordedProperty(const vtkSMMPMUnrecordedProperty&) = delete;
  void operator=(const vtkSMMPMUnrecordedProperty&) = delete;
};

#endif
