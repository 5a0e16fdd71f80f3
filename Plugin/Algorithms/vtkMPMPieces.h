// Gives every rank the whole of an input, wherever its pieces are.
#ifndef vtkMPMPieces_h
#define vtkMPMPieces_h

#include "vtkSmartPointer.h"

class vtkAlgorithm;
class vtkDataObject;
class vtkMPMRanks;

namespace vtkMPMPieces {
/**
 * Whether every rank should ask this producer for the whole, and not for its own piece. A source
 * that cuts pieces gives other points, in another order, for each count of them, and then ids and
 * checkpoints would depend on that count.
 */
bool ShouldAskForWhole(vtkAlgorithm* producer);

/** The same on every rank: `own` if all have that, or else the ranks' pieces joined. */
vtkSmartPointer<vtkDataObject> Join(const vtkMPMRanks& ranks, vtkDataObject* own);
} // namespace vtkMPMPieces

#endif
