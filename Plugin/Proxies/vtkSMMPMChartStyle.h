#ifndef vtkSMMPMChartStyle_h
#define vtkSMMPMChartStyle_h

class vtkSMProxy;

namespace vtkSMMPMChartStyle {
/**
 * Has a chart that a click makes of a simulation's history begin with the energies. ParaView would
 * draw every column, whatever its unit. Any other proxy is left alone.
 */
void Apply(vtkSMProxy* representation, vtkSMProxy* simulation);
} // namespace vtkSMMPMChartStyle

#endif
