/**
 * @class vtkSMMPMSolverProxy
 * @brief The client's side of a vtkMPMSolver.
 *
 * It tells the solver its inputs' names in the pipeline, which only the client knows. It also ties
 * Bounds to ParaView's box widget, which knows a box only by its corner and size.
 */
#ifndef vtkSMMPMSolverProxy_h
#define vtkSMMPMSolverProxy_h

#include "vtkSMMPMSourceProxy.h"

#include <vector>

class VTKMPMPROXIES_EXPORT vtkSMMPMSolverProxy : public vtkSMMPMSourceProxy {
public:
  static vtkSMMPMSolverProxy* New();
  vtkTypeMacro(vtkSMMPMSolverProxy, vtkSMMPMSourceProxy);

  void UpdateVTKObjects() override;

protected:
  vtkSMMPMSolverProxy() = default;
  ~vtkSMMPMSolverProxy() override = default;

  int ReadXMLAttributes(vtkSMSessionProxyManager* manager, vtkPVXMLElement* element) override;
  void PostUpdateData(bool usingCache) override;
  void OnRegistered(const Registered& registered) override;

private:
  vtkSMMPMSolverProxy(const vtkSMMPMSolverProxy&) = delete;
  void operator=(const vtkSMMPMSolverProxy&) = delete;

  void NameInputs(vtkSMProxy* renamed = nullptr, const char* newName = nullptr);
  void MoveBoxToBounds();
  void MoveBoundsToBox();

  /** The box that Bounds last agreed with. */
  std::vector<double> Corner = {0, 0, 0};
  std::vector<double> Size = {0, 0, 0};
  /** Set while one of Bounds and the box follows the other. */
  bool Following = false;
};

#endif
