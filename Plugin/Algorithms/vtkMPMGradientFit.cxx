#include "vtkMPMGradientFit.h"

#include "vtkMath.h"

#include <cmath>

void vtkMPMGradientFit::Add(const Vector& step, const double* changes) {
  for (size_t axis = 0; axis < 3; ++axis) {
    for (size_t other = 0; other < 3; ++other) {
      this->NormalMatrix[axis][other] += step[axis] * step[other];
    }
    for (size_t value = 0; value < this->Moments.size(); ++value) {
      this->Moments[value][axis] += std::isfinite(changes[value]) ? step[axis] * changes[value] : 0;
    }
  }
}

// By the pseudo-inverse. Its cut-off is above what rounding to single precision does to a plane.
std::vector<vtkMPMGradientFit::Vector> vtkMPMGradientFit::Gradients() const {
  std::vector<Vector> gradients(this->Moments.size());
  std::array<Vector, 3> matrix = this->NormalMatrix;
  if (!std::isfinite(matrix[0][0] + matrix[1][1] + matrix[2][2])) {
    return gradients;
  }
  double* rows[3] = {matrix[0].data(), matrix[1].data(), matrix[2].data()};
  double eigenvalues[3];
  double columns[3][3];
  double* eigenvectors[3] = {columns[0], columns[1], columns[2]};
  vtkMath::Jacobi(rows, eigenvalues, eigenvectors);
  for (int mode = 0; mode < 3 && eigenvalues[mode] > 1e-10 * eigenvalues[0]; ++mode) {
    const Vector direction = {columns[0][mode], columns[1][mode], columns[2][mode]};
    for (size_t value = 0; value < gradients.size(); ++value) {
      const double slope =
          vtkMath::Dot(direction.data(), this->Moments[value].data()) / eigenvalues[mode];
      for (size_t axis = 0; axis < 3; ++axis) {
        gradients[value][axis] += slope * direction[axis];
      }
    }
  }
  return gradients;
}
