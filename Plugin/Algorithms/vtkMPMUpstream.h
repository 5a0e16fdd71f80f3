// Refuses what filters did to a part after it was marked, where its settings cannot follow.
#ifndef vtkMPMUpstream_h
#define vtkMPMUpstream_h

class vtkAlgorithmOutput;

namespace vtkMPMUpstream {
/**
 * Throws vtkMPMInputError if parts that differ were appended, or if one with a velocity, a spin, a
 * motion or a Center of its own was turned, scaled or mirrored. The pipeline is up to date.
 */
void Check(vtkAlgorithmOutput* input);
} // namespace vtkMPMUpstream

#endif
