/**
 * @class vtkMPMBody
 * @brief Marks a data set as material that is there from the start.
 */
#ifndef vtkMPMBody_h
#define vtkMPMBody_h

#include "vtkMPMMaterialPart.h"

class VTKMPMALGORITHMS_EXPORT vtkMPMBody : public vtkMPMMaterialPart {
public:
  static vtkMPMBody* New();
  vtkTypeMacro(vtkMPMBody, vtkMPMMaterialPart);

  enum Fills { AUTO, INTERIOR, POINTS };

  vtkSetMacro(Fill, int);
  vtkSetVector3Macro(AngularVelocity, double);

  /** As in mpm_body_def, whose numbers it takes. */
  vtkSetMacro(InitialStress, int);

protected:
  vtkMPMBody() = default;
  ~vtkMPMBody() override = default;

  void Describe(vtkMPMSettings& settings) override;

private:
  vtkMPMBody(const vtkMPMBody&) = delete;
  void operator=(const vtkMPMBody&) = delete;

  int Fill = AUTO;
  double AngularVelocity[3] = {0, 0, 0};
  int InitialStress = 0;
};

#endif
