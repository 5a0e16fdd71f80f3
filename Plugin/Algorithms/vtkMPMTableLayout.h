#ifndef vtkMPMTableLayout_h
#define vtkMPMTableLayout_h

#include "vtkMPMTableText.h"

/** Tells a table's rows from its header and from what stands around them. It throws if it cannot.
 */
struct vtkMPMTableLayout {
  struct Row {
    vtkMPMTableText::Line Line;
    std::vector<std::string_view> Cells;
  };

  /** It tries `separators` before the usual ones. The rows point into the lines' text. */
  vtkMPMTableLayout(const std::vector<vtkMPMTableText::Line>& lines, const std::string& separators);

  /** The one that makes the most numbers of these lines. */
  static char FindSeparator(const std::vector<vtkMPMTableText::Line>& lines,
                            const std::string& separators);

  char Separator;
  /** For each column, and empty where the file gives none. A unit is in brackets. */
  std::vector<std::string> Names;
  /** Each has a cell for each column. */
  std::vector<Row> Rows;
};

#endif
