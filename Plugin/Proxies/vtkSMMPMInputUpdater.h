/**
 * @class vtkSMMPMInputUpdater
 * @brief Updates a new filter's input, so that defaults taken from its bounds hold in scripts too.
 */
#ifndef vtkSMMPMInputUpdater_h
#define vtkSMMPMInputUpdater_h

#include "vtkMPMProxiesModule.h"
#include "vtkSMProxyInitializationHelper.h"

class VTKMPMPROXIES_EXPORT vtkSMMPMInputUpdater : public vtkSMProxyInitializationHelper {
public:
  static vtkSMMPMInputUpdater* New();
  vtkTypeMacro(vtkSMMPMInputUpdater, vtkSMProxyInitializationHelper);

  void PostInitializeProxy(vtkSMProxy* proxy, vtkPVXMLElement* hint, vtkMTimeType begun) override;

protected:
  vtkSMMPMInputUpdater() = default;
  ~vtkSMMPMInputUpdater() override = default;

private:
  vtkSMMPMInputUpdater(const vtkSMMPMInputUpdater&) = delete;
  void operator=(const vtkSMMPMInputUpdater&) = delete;
};

#endif
