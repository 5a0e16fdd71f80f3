#ifndef vtkMPMTimeCheck_h
#define vtkMPMTimeCheck_h

#include "vtkType.h"

#include <functional>
#include <map>
#include <optional>
#include <utility>

class vtkAlgorithmOutput;
class vtkMPMRanks;

/** Finds whether an input's geometry changes in time, by updating it at each of its times. */
class vtkMPMTimeCheck {
public:
  /**
   * A time at which it differs from what it is now, if there is one. It is then put back. All ranks
   * call this together, and `checkStop` after each update.
   */
  std::optional<double> FindChange(const vtkMPMRanks& ranks, vtkAlgorithmOutput* input,
                                   const std::function<void()>& checkStop);

private:
  /** For each port, its pipeline's time stamp and the answer, which holds while that does. */
  std::map<vtkAlgorithmOutput*, std::pair<vtkMTimeType, std::optional<double>>> Answers;
};

#endif
