/**
 * @class vtkMPMPart
 * @brief Passes geometry through, marked as a part of a scene by settings in its field data.
 *
 * Nothing is checked here. vtkMPMSolver reports what is wrong with a part.
 */
#ifndef vtkMPMPart_h
#define vtkMPMPart_h

#include "vtkMPMAlgorithmsModule.h"
#include "vtkPassInputTypeAlgorithm.h"

#include <string>

class vtkMPMSettings;

class VTKMPMALGORITHMS_EXPORT vtkMPMPart : public vtkPassInputTypeAlgorithm {
public:
  vtkTypeMacro(vtkMPMPart, vtkPassInputTypeAlgorithm);

  vtkSetStdStringFromCharMacro(Name);
  vtkSetVector3Macro(Velocity, double);

protected:
  vtkMPMPart() = default;
  ~vtkMPMPart() override = default;

  /** Adds the Kind, and the settings that go with it. */
  virtual void Describe(vtkMPMSettings& settings) = 0;

  int RequestData(vtkInformation* request, vtkInformationVector** inputs,
                  vtkInformationVector* outputs) override;

  double Velocity[3] = {0, 0, 0};

private:
  vtkMPMPart(const vtkMPMPart&) = delete;
  void operator=(const vtkMPMPart&) = delete;

  std::string Name;
};

#endif
