#ifndef pqMPMUnitLabel_h
#define pqMPMUnitLabel_h

#include "pqPropertyWidgetDecorator.h"

#include "vtkEventQtSlotConnect.h"
#include "vtkNew.h"

/**
 * Adds a property's unit to its label in the panel, in the Units of the solver downstream. It could
 * not stand in the XML's label, after which pvpython names the property.
 *
 * `<PropertyWidgetDecorator type="MPMUnit" unit="Pa" meaning="bulk modulus"/>` gives the unit in
 * SI, and optionally what the quantity is.
 */
class pqMPMUnitLabel : public pqPropertyWidgetDecorator {
  Q_OBJECT

public:
  pqMPMUnitLabel(vtkPVXMLElement* hint, pqPropertyWidget* widget);

protected:
  bool eventFilter(QObject* widget, QEvent* event) override;

private:
  Q_SLOT void relabel();

  vtkNew<vtkEventQtSlotConnect> UnitsEdited;
};

#endif
