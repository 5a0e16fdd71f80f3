#ifndef vtkMPMTablePEER_h
#define vtkMPMTablePEER_h

#include "vtkMPMTableText.h"

/**
 * A record in the layout of PEER's strong motion database: a line with the quantity and its unit,
 * one with the count NPTS and the interval DT, and then the values, several to a line.
 */
struct vtkMPMTablePEER {
  /** Nothing if the lines are in another layout. It throws if they are a damaged record. */
  static std::optional<vtkMPMTablePEER> Read(const std::vector<vtkMPMTableText::Line>& lines);

  /** Of a column along x, with the unit in brackets. */
  std::string Name;
  std::vector<double> Seconds, Values;
};

#endif
