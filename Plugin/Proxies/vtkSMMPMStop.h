// Carries the user's wish to stop from the client to the simulation that it is waiting for.
#ifndef vtkSMMPMStop_h
#define vtkSMMPMStop_h

#include "vtkMPMProxiesModule.h"

class vtkPVSession;
class vtkSMSession;

namespace vtkSMMPMStop {
/** On the client. Stops the animation, and every simulation in the update that is under way. */
VTKMPMPROXIES_EXPORT void Request(vtkSMSession* session);

/** Where the simulations run, before one may be stopped. */
void Listen(vtkPVSession* session);
bool IsRequested(vtkPVSession* session);
} // namespace vtkSMMPMStop

#endif
