/**
 * @class vtkSIMPMSourceProxy
 * @brief The server's side of a vtkMPMAlgorithm.
 *
 * It gives the algorithm its executive, and tells it during an update whether the user has asked
 * to stop.
 */
#ifndef vtkSIMPMSourceProxy_h
#define vtkSIMPMSourceProxy_h

#include "vtkMPMProxiesModule.h"
#include "vtkSISourceProxy.h"

class VTKMPMPROXIES_EXPORT vtkSIMPMSourceProxy : public vtkSISourceProxy {
public:
  static vtkSIMPMSourceProxy* New();
  vtkTypeMacro(vtkSIMPMSourceProxy, vtkSISourceProxy);

protected:
  vtkSIMPMSourceProxy() = default;
  ~vtkSIMPMSourceProxy() override = default;

  void OnCreateVTKObjects() override;

private:
  vtkSIMPMSourceProxy(const vtkSIMPMSourceProxy&) = delete;
  void operator=(const vtkSIMPMSourceProxy&) = delete;

  void OnUpdate(vtkObject* algorithm, unsigned long event, void*);

  double HostsProgressInterval = 0;
};

#endif
