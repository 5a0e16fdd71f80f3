/**
 * @class vtkMPMEmitter
 * @brief Marks a surface as giving off a stream.
 */
#ifndef vtkMPMEmitter_h
#define vtkMPMEmitter_h

#include "vtkMPMMaterialPart.h"

class VTKMPMALGORITHMS_EXPORT vtkMPMEmitter : public vtkMPMMaterialPart {
public:
  static vtkMPMEmitter* New();
  vtkTypeMacro(vtkMPMEmitter, vtkMPMMaterialPart);

  vtkSetMacro(StartTime, double);
  vtkSetMacro(StopTime, double);

protected:
  vtkMPMEmitter();
  ~vtkMPMEmitter() override = default;

  void Describe(vtkMPMSettings& settings) override;

private:
  vtkMPMEmitter(const vtkMPMEmitter&) = delete;
  void operator=(const vtkMPMEmitter&) = delete;

  double StartTime = 0;
  double StopTime = 0;
};

#endif
