/**
 * @class vtkMPMCollider
 * @brief Marks a surface as a rigid obstacle. The second input, optional, is a table of its motion.
 */
#ifndef vtkMPMCollider_h
#define vtkMPMCollider_h

#include "vtkMPMPart.h"
#include "vtkSmartPointer.h"

class vtkTable;

class VTKMPMALGORITHMS_EXPORT vtkMPMCollider : public vtkMPMPart {
public:
  static vtkMPMCollider* New();
  vtkTypeMacro(vtkMPMCollider, vtkMPMPart);

  ///@{
  /** As in mpm_collider_def. */
  vtkSetMacro(Contact, int);
  vtkSetMacro(Friction, double);
  vtkSetVector3Macro(AngularVelocity, double);
  vtkSetVector3Macro(Center, double);
  ///@}

  void SetMotionConnection(vtkAlgorithmOutput* table);

protected:
  vtkMPMCollider();
  ~vtkMPMCollider() override;

  int FillInputPortInformation(int port, vtkInformation* info) override;
  void Describe(vtkMPMSettings& settings) override;

private:
  vtkMPMCollider(const vtkMPMCollider&) = delete;
  void operator=(const vtkMPMCollider&) = delete;

  int Contact = 0;
  double Friction = 0;
  double AngularVelocity[3] = {0, 0, 0};
  double Center[3] = {0, 0, 0};
  vtkSmartPointer<vtkTable> Verified;
  vtkMTimeType VerifiedTime = 0;
};

#endif
