/**
 * @class vtkMPMTable
 * @brief Reads a motion table or a list of points from a text file, or a PEER ground motion record.
 *
 * A file that cannot be read gives an error, an ErrorCode and an empty table. Piece 0 has it all.
 */
#ifndef vtkMPMTable_h
#define vtkMPMTable_h

#include "vtkMPMAlgorithmsModule.h"
#include "vtkTableAlgorithm.h"

#include <string>
#include <vector>

class VTKMPMALGORITHMS_EXPORT vtkMPMTable : public vtkTableAlgorithm {
public:
  static vtkMPMTable* New();
  vtkTypeMacro(vtkMPMTable, vtkTableAlgorithm);

  vtkSetStdStringFromCharMacro(FileName);
  vtkGetCharFromStdStringMacro(FileName);

  ///@{
  /** Names to use in place of the file's. One with no unit in brackets keeps the file's. */
  void AddColumn(const char* name);
  void RemoveAllColumns();
  ///@}

  /** The cause and the cure, if the last read failed. Otherwise empty. */
  vtkGetCharFromStdStringMacro(Failure);

  /** Declines the meshes and molecules that share the extensions .dat and .xyz with tables. */
  static int CanReadFile(const char* path);

protected:
  vtkMPMTable();
  ~vtkMPMTable() override = default;

  int RequestData(vtkInformation* request, vtkInformationVector** inputs,
                  vtkInformationVector* outputs) override;

private:
  vtkMPMTable(const vtkMPMTable&) = delete;
  void operator=(const vtkMPMTable&) = delete;

  std::string FileName;
  std::vector<std::string> Columns;
  std::string Failure;
};

#endif
