#ifndef vtkSMMPMParticleStyle_h
#define vtkSMMPMParticleStyle_h

class vtkSMProxy;

/**
 * Draws a simulation's particles at their true size, and also those that come out of a filter on
 * them, such as Clip. Each function leaves any other proxy alone.
 */
namespace vtkSMMPMParticleStyle {
/** For a new representation. */
void Apply(vtkSMProxy* representation, vtkSMProxy* simulation);

/** After an update. A radius that the user has chosen is kept. */
void FollowRadius(vtkSMProxy* representation, vtkSMProxy* simulation);
} // namespace vtkSMMPMParticleStyle

#endif
