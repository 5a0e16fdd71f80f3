#ifndef vtkMPMSamples_h
#define vtkMPMSamples_h

#include "vtkSmartPointer.h"

#include <functional>
#include <memory>
#include <vector>

class vtkMPMMeshField;
class vtkMPMRanks;
class vtkPointData;

/** A filled mesh's values for this rank's particles. Each is sampled when it is first seen. */
class vtkMPMSamples {
public:
  vtkMPMSamples(std::shared_ptr<vtkMPMMeshField> field,
                std::function<void(const vtkMPMRanks&)> checkStop);

  /** Makes the rows those of these ids, which rise. Returns whether some are yet to be sampled. */
  bool Keep(std::vector<vtkIdType> ids);

  /** Samples those where they started. All ranks call this together. */
  void Complete(const vtkMPMRanks& ranks, const std::function<void(size_t, double[3])>& findStart);

  vtkPointData* Arrays() const;

private:
  std::shared_ptr<vtkMPMMeshField> Field;
  std::function<void(const vtkMPMRanks&)> CheckStop;
  std::vector<vtkIdType> Ids;
  std::vector<bool> IsSampled;
  vtkSmartPointer<vtkPointData> Rows;
};

#endif
