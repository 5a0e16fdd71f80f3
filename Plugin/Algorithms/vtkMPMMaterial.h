/**
 * @class vtkMPMMaterial
 * @brief One of the core's materials, by name, and its parameters. The core checks both.
 */
#ifndef vtkMPMMaterial_h
#define vtkMPMMaterial_h

#include "vtkMPMAlgorithmsModule.h"
#include "vtkObject.h"

#include <map>
#include <string>

class VTKMPMALGORITHMS_EXPORT vtkMPMMaterial : public vtkObject {
public:
  static vtkMPMMaterial* New();
  vtkTypeMacro(vtkMPMMaterial, vtkObject);

  vtkSetStdStringFromCharMacro(Model);

  /** A parameter that is never set has the core's default. */
  void SetParameter(const char* name, double value);

protected:
  vtkMPMMaterial() = default;
  ~vtkMPMMaterial() override = default;

private:
  vtkMPMMaterial(const vtkMPMMaterial&) = delete;
  void operator=(const vtkMPMMaterial&) = delete;

  friend class vtkMPMMaterialPart;

  std::string Model = "Water";
  std::map<std::string, double> Parameters;
};

#endif
