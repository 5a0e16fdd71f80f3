/**
 * @class vtkMPMSimulation
 * @brief A block of fluid that falls and splashes in the unit box.
 */
#ifndef vtkMPMSimulation_h
#define vtkMPMSimulation_h

#include "vtkMPMAlgorithm.h"

class VTKMPMALGORITHMS_EXPORT vtkMPMSimulation : public vtkMPMAlgorithm {
public:
  static vtkMPMSimulation* New();
  vtkTypeMacro(vtkMPMSimulation, vtkMPMAlgorithm);

  ///@{
  /** The scene, as in mpm_block_def. */
  vtkSetMacro(Stiffness, double);
  vtkGetMacro(Stiffness, double);
  vtkSetMacro(ParticleCount, int);
  vtkGetMacro(ParticleCount, int);
  vtkSetMacro(GridResolution, int);
  vtkGetMacro(GridResolution, int);
  vtkSetVector3Macro(BlockOrigin, double);
  vtkGetVector3Macro(BlockOrigin, double);
  vtkSetVector3Macro(BlockSize, double);
  vtkGetVector3Macro(BlockSize, double);
  vtkSetVector3Macro(Velocity, double);
  vtkGetVector3Macro(Velocity, double);
  ///@}

protected:
  vtkMPMSimulation();
  ~vtkMPMSimulation() override = default;

  mpm_scene* CreateScene(const vtkMPMRanks& ranks, vtkInformationVector** inputs) override;

private:
  vtkMPMSimulation(const vtkMPMSimulation&) = delete;
  void operator=(const vtkMPMSimulation&) = delete;

  double Stiffness = 400;
  int ParticleCount = 2048;
  int GridResolution = 64;
  double BlockOrigin[3] = {0.35, 0.45, 0.35};
  double BlockSize[3] = {0.3, 0.3, 0.3};
  double Velocity[3] = {0, 0, 0};
};

#endif
