#ifndef vtkMPMGradientFit_h
#define vtkMPMGradientFit_h

#include <array>
#include <cstddef>
#include <vector>

/** The gradients of several values that fit their changes along some steps, by least squares. */
class vtkMPMGradientFit {
public:
  using Vector = std::array<double, 3>;

  explicit vtkMPMGradientFit(size_t values) : Moments(values) {}

  /** There is a change for each value. One that is not finite counts as none. */
  void Add(const Vector& step, const double* changes);

  /** They are 0 along a direction that no step takes. */
  std::vector<Vector> Gradients() const;

private:
  std::array<Vector, 3> NormalMatrix{};
  std::vector<Vector> Moments;
};

#endif
