#ifndef vtkMPMExecutive_h
#define vtkMPMExecutive_h

#include "vtkMPMAlgorithm.h"

#include "vtkDemandDrivenPipeline.h"
#include "vtkInformation.h"

/**
 * Runs a vtkMPMAlgorithm even after something upstream has failed, so that it can say so. VTK would
 * end the update there, and leave the last particles and their Status in every view and filter.
 *
 * `Pipeline` is the host's own executive.
 */
template <typename Pipeline> class vtkMPMExecutive : public Pipeline {
public:
  static vtkMPMExecutive* New() {
    auto* executive = new vtkMPMExecutive;
    executive->InitializeObjectBase();
    return executive;
  }

protected:
  using Pipeline::ForwardUpstream;

  int ForwardUpstream(vtkInformation* request) override {
    auto* algorithm = static_cast<vtkMPMAlgorithm*>(this->Algorithm);
    // This pass comes first after any change. Until the next, a second try would succeed in vain:
    // VTK takes what a failed algorithm has left for up to date.
    if (request->Has(vtkDemandDrivenPipeline::REQUEST_DATA_OBJECT())) {
      algorithm->UpstreamFailed = false;
    }
    if (!algorithm->UpstreamFailed) {
      algorithm->UpstreamFailed = !this->Pipeline::ForwardUpstream(request);
    }
    return 1;
  }
};

#endif
