#include "vtkMPMLandmarks.h"

#include "vtkMPMGradientFit.h"
#include "vtkMPMSettings.h"

#include "vtkBoundingBox.h"
#include "vtkCompositeDataSet.h"
#include "vtkDataSet.h"
#include "vtkMath.h"

#include <algorithm>
#include <cfloat>
#include <cmath>

namespace {
using Point = std::array<double, 3>;
using Points = std::vector<Point>;

constexpr int64_t MostLandmarks = 24;

int64_t CountPoints(vtkDataObject* data) {
  int64_t count = 0;
  for (vtkDataSet* block : vtkCompositeDataSet::GetDataSets(data)) {
    count += block->GetNumberOfPoints();
  }
  return count;
}

// One from each stretch of `count` points. The golden ratio keeps them out of step with any rows.
Points Pick(vtkDataObject* data, int64_t first, int64_t count) {
  const std::vector<vtkDataSet*> blocks = vtkCompositeDataSet::GetDataSets(data);
  Points points(std::min(count, MostLandmarks));
  const auto stretches = static_cast<int64_t>(points.size());
  auto block = blocks.begin();
  for (int64_t stretch = 0, passed = 0; stretch < stretches; ++stretch) {
    const int64_t start = count * stretch / stretches;
    const int64_t length = count * (stretch + 1) / stretches - start;
    const int64_t index = first + start + length * (stretch * 618 % 1000) / 1000;
    while (index - passed >= (*block)->GetNumberOfPoints()) {
      passed += (*block++)->GetNumberOfPoints();
    }
    (*block)->GetPoint(index - passed, points[stretch].data());
  }
  return points;
}

Point Step(const Points& points, size_t index) {
  Point step;
  vtkMath::Subtract(points[index].data(), points.front().data(), step.data());
  return step;
}

// Allows for a file's few digits, and for points that are in single precision.
double ToleranceOf(const Points& points) {
  vtkBoundingBox bounds;
  double rounding = 0;
  for (const Point& point : points) {
    bounds.AddPoint(point[0], point[1], point[2]);
    for (const double along : point) {
      const bool isSingle = std::abs(along) < FLT_MAX && static_cast<float>(along) == along;
      rounding = std::max(rounding, std::abs(along) * (isSingle ? FLT_EPSILON : 1e-10));
    }
  }
  return 1e-3 * bounds.GetMaxLength() + 4 * rounding;
}

// Whether that matrix takes the steps between the points to those between their images. A point
// that is not finite is reported elsewhere.
bool Maps(const Points& matrix, const Points& points, const Points& images, double tolerance) {
  for (size_t index = 1; index < points.size(); ++index) {
    for (size_t axis = 0; axis < 3; ++axis) {
      const double mapped = vtkMath::Dot(matrix[axis].data(), Step(points, index).data());
      if (std::abs(mapped - Step(images, index)[axis]) > tolerance) {
        return false;
      }
    }
  }
  return true;
}

// With none, it is a translation.
bool IsMirroredAlong(int axis, const Points& points, const Points& images) {
  Points matrix(3);
  for (int row = 0; row < 3; ++row) {
    matrix[row][row] = row == axis ? -1 : 1;
  }
  return Maps(matrix, points, images, ToleranceOf(points) + ToleranceOf(images));
}
constexpr int NoAxis = -1;

bool IsAffine(const Points& points, const Points& images) {
  vtkMPMGradientFit fit(3);
  for (size_t index = 1; index < points.size(); ++index) {
    fit.Add(Step(points, index), Step(images, index).data());
  }
  return Maps(fit.Gradients(), points, images, 2 * ToleranceOf(images));
}
} // namespace

vtkMPMLandmarks::vtkMPMLandmarks(vtkDataObject* data)
    : Count(CountPoints(data)), Points(Pick(data, 0, this->Count)) {}

vtkMPMLandmarks::vtkMPMLandmarks(const vtkMPMSettings& settings) {
  const std::vector<double> numbers = settings.Numbers("Landmarks");
  if (numbers.size() < 2 || !(numbers[0] > 0 && numbers[0] < 1e15)) {
    return;
  }
  this->Count = static_cast<int64_t>(numbers[0]);
  this->IsCountKnown = numbers[1] != 0;
  this->Points.resize(std::min(this->Count, MostLandmarks));
  std::vector<double> all(2 + 3 * this->Points.size());
  settings.Read("Landmarks", all.data(), all.size());
  for (size_t index = 0; index < this->Points.size(); ++index) {
    std::copy_n(&all[2 + 3 * index], 3, this->Points[index].begin());
  }
}

void vtkMPMLandmarks::Store(vtkMPMSettings& settings) const {
  std::vector<double> numbers = {static_cast<double>(this->Count), this->IsCountKnown ? 1.0 : 0.0};
  for (const Point& point : this->Points) {
    numbers.insert(numbers.end(), point.begin(), point.end());
  }
  settings.SetNumbers("Landmarks", numbers);
}

void vtkMPMLandmarks::ForgetCount() {
  this->IsCountKnown = false;
}

vtkMPMLandmarks::Change vtkMPMLandmarks::Compare(vtkDataObject* data) const {
  const int64_t count = CountPoints(data);
  if (this->Count == 0 || count == 0) {
    return Change::Translated;
  }
  if (count < this->Count) {
    return Change::Remeshed;
  }
  const std::vector<Point> images = Pick(data, 0, this->Count);
  const bool translated = IsMirroredAlong(NoAxis, this->Points, images);
  if (!translated && !IsAffine(this->Points, images)) {
    return Change::Remeshed;
  }
  if (count == this->Count || !this->IsCountKnown) {
    return translated ? Change::Translated : Change::Transformed;
  }
  for (int axis = 0; axis < 3 && count == 2 * this->Count; ++axis) {
    if (IsMirroredAlong(axis, images, Pick(data, this->Count, this->Count))) {
      return Change::Mirrored;
    }
  }
  return Change::Extended;
}
