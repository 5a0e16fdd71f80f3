/**
 * @class vtkSMMPMSourceProxy
 * @brief The client's side of a vtkMPMAlgorithm.
 *
 * ParaView updates the three ports one by one. This makes them one request, which an abort ends and
 * which goes on with a jump that was cut short. It also keeps Status and the times fresh, and tells
 * vtkSMMPMDisplay when there is something to set up.
 */
#ifndef vtkSMMPMSourceProxy_h
#define vtkSMMPMSourceProxy_h

#include "vtkMPMProxiesModule.h"
#include "vtkSMProxyManager.h"
#include "vtkSMSourceProxy.h"
#include "vtkWeakPointer.h"

#include <memory>

class vtkSMMPMDisplay;
class vtkSMMPMViewTime;

class VTKMPMPROXIES_EXPORT vtkSMMPMSourceProxy : public vtkSMSourceProxy {
public:
  static vtkSMMPMSourceProxy* New();
  vtkTypeMacro(vtkSMMPMSourceProxy, vtkSMSourceProxy);

  void UpdateVTKObjects() override;
  void UpdatePipeline() override;
  void UpdatePipeline(double time) override;

protected:
  using Registered = vtkSMProxyManager::RegisteredProxyInformation;

  vtkSMMPMSourceProxy();
  ~vtkSMMPMSourceProxy() override;

  int ReadXMLAttributes(vtkSMSessionProxyManager* manager, vtkPVXMLElement* element) override;
  void CreateVTKObjects() override;
  void PostUpdateData(bool usingCache) override;

  /** Called when any proxy is given a name, as a new representation or a renamed filter is. */
  virtual void OnRegistered(const Registered& registered);

private:
  vtkSMMPMSourceProxy(const vtkSMMPMSourceProxy&) = delete;
  void operator=(const vtkSMMPMSourceProxy&) = delete;

  void HoldAbort(bool hold);
  void OnRegisterEvent(vtkObject* caller, unsigned long event, void* callData);

  std::unique_ptr<vtkSMMPMDisplay> Display;
  /** Null but in the GUI. */
  std::unique_ptr<vtkSMMPMViewTime> ViewTime;
  vtkWeakPointer<vtkObject> ObservedManager;
  unsigned long Observer = 0;
};

#endif
