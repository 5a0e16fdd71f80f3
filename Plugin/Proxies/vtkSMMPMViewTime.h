#ifndef vtkSMMPMViewTime_h
#define vtkSMMPMViewTime_h

#include "vtkWeakPointer.h"

#include <utility>
#include <vector>

class vtkObject;
class vtkSMProxy;

/**
 * In the GUI, keeps a simulation told of the time that the views show, and whether it is playing.
 * The pipeline's requests do not say who asks, and only a view can do with an earlier frame.
 */
class vtkSMMPMViewTime {
public:
  explicit vtkSMMPMViewTime(vtkSMProxy* simulation);
  ~vtkSMMPMViewTime();
  vtkSMMPMViewTime(const vtkSMMPMViewTime&) = delete;
  void operator=(const vtkSMMPMViewTime&) = delete;

  double Time() const;

private:
  void OnChange(vtkObject* caller, unsigned long event, void*);

  vtkSMProxy* Simulation;
  vtkWeakPointer<vtkSMProxy> TimeKeeper;
  bool Playing = false;
  std::vector<std::pair<vtkWeakPointer<vtkObject>, unsigned long>> Observers;
};

#endif
