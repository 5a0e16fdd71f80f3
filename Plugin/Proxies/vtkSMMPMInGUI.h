#ifndef vtkSMMPMInGUI_h
#define vtkSMMPMInGUI_h

#include "vtkSMProxyManager.h"
#include "vtkSMUndoStackBuilder.h"

/** Whether this process is the GUI, which alone has an undo stack. */
inline bool vtkSMMPMInGUI() {
  return vtkSMProxyManager::GetProxyManager()->GetUndoStackBuilder() != nullptr;
}

/** Whether a click, such as on Apply, is being acted on. A script's steps cannot be undone. */
inline bool vtkSMMPMInClick() {
  struct Builder : vtkSMUndoStackBuilder {
    using vtkSMUndoStackBuilder::HandleChangeEvents;
  };
  vtkSMUndoStackBuilder* builder = vtkSMProxyManager::GetProxyManager()->GetUndoStackBuilder();
  return builder && (builder->*&Builder::HandleChangeEvents)();
}

#endif
