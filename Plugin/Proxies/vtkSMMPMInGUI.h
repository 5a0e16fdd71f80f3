#ifndef vtkSMMPMInGUI_h
#define vtkSMMPMInGUI_h

#include "vtkSMProxyManager.h"

/** Whether this process is the GUI, which alone has an undo stack. */
inline bool vtkSMMPMInGUI() {
  return vtkSMProxyManager::GetProxyManager()->GetUndoStackBuilder() != nullptr;
}

#endif
