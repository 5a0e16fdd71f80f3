#include "vtkMPMPolygon.h"

#include "vtkMPMSettings.h"

#include "vtkMath.h"
#include "vtkPoints.h"
#include "vtkTriangle.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <sstream>

namespace {
using Point = std::array<double, 3>;
using Indices = std::vector<vtkIdType>;

// Of the polygon's size. VTK takes corners this close for one, too.
constexpr double Tolerance = 1e-6;

// Twice the area as seen along z, positive if they run anticlockwise.
double Turn(const Point& a, const Point& b, const Point& c) {
  return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
}

double Distance(const Point& a, const Point& b) {
  return std::sqrt(vtkMath::Distance2BetweenPoints(a.data(), b.data()));
}

// A polygon in axes of its own: z is its normal, and the unit is its size.
struct Outline {
  explicit Outline(vtkPoints* points) : Corners(points->GetNumberOfPoints()) {
    Point origin;
    points->GetPoint(0, origin.data());
    Point normal{};
    for (size_t index = 1; index < this->Corners.size(); ++index) {
      Point& corner = this->Corners[index];
      vtkMath::Subtract(points->GetPoint(static_cast<vtkIdType>(index)), origin.data(),
                        corner.data());
      this->Size = std::max(this->Size, vtkMath::Norm(corner.data()));
      Point fan;
      vtkMath::Cross(this->Corners[index - 1].data(), corner.data(), fan.data());
      vtkMath::Add(normal.data(), fan.data(), normal.data());
    }
    double axes[3][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const double area = vtkMath::Normalize(normal.data()) / 2;
    if (area > 0) {
      this->Area = area / (this->Size * this->Size);
      std::copy(normal.begin(), normal.end(), axes[2]);
      vtkMath::Perpendiculars(axes[2], axes[0], axes[1], 0);
      vtkMath::Cross(axes[2], axes[0], axes[1]);
    }
    for (Point& corner : this->Corners) {
      vtkMath::MultiplyScalar(corner.data(), this->Size > 0 ? 1 / this->Size : 0);
      vtkMath::Multiply3x3(axes, corner.data(), corner.data());
      this->IsWarped |= std::abs(corner[2]) > 1e-3;
    }
  }

  int WindingNumber(const Point& point) const {
    int winding = 0;
    const Point* from = &this->Corners.back();
    for (const Point& to : this->Corners) {
      const bool rises = to[1] > point[1];
      if (rises != ((*from)[1] > point[1]) && rises == (Turn(*from, to, point) > 0)) {
        winding += rises ? 1 : -1;
      }
      from = &to;
    }
    return winding;
  }

  // The area that the triangles miss or cover twice. Those of a warped polygon may fold over, as
  // seen along its normal, and be right.
  double Misfit(const Indices& triangles) const {
    double total = 0;
    double overlap = 0;
    for (size_t at = 0; at + 2 < triangles.size(); at += 3) {
      const Point& a = this->Corners[triangles[at]];
      const Point& b = this->Corners[triangles[at + 1]];
      const Point& c = this->Corners[triangles[at + 2]];
      const double area = Turn(a, b, c) / 2;
      const Point centroid = {(a[0] + b[0] + c[0]) / 3, (a[1] + b[1] + c[1]) / 3, 0};
      total += area;
      overlap += area < 0 || this->WindingNumber(centroid) > 1 ? std::abs(area) : 0;
    }
    const double misfit = std::abs(total - this->Area) + (this->IsWarped ? 0 : overlap);
    return misfit > 4 * Tolerance ? misfit : 0;
  }

  std::vector<Point> Corners;
  double Size = 0;
  double Area = 0;
  bool IsWarped = false;
};

// Whether another corner is in the triangle, or within `margin` of it. Copies of the triangle's own
// corners, as at a slit's ends, are not.
bool IsBlocked(const std::vector<Point>& corners, const Indices& ring,
               const std::array<Point, 3>& ear, double margin) {
  std::array<double, 3> least;
  for (size_t side = 0; side < 3; ++side) {
    least[side] = -margin * Distance(ear[side], ear[(side + 1) % 3]);
  }
  return std::any_of(ring.begin(), ring.end(), [&](vtkIdType other) {
    for (size_t side = 0; side < 3; ++side) {
      if (Turn(ear[side], ear[(side + 1) % 3], corners[other]) < least[side]) {
        return false;
      }
    }
    return std::none_of(ear.begin(), ear.end(), [&](const Point& own) {
      return Distance(own, corners[other]) <= Tolerance;
    });
  });
}

// Whether the outline stays where it is at b, or turns back along itself.
bool IsSpike(const Point& a, const Point& b, const Point& c) {
  const double along = (b[0] - a[0]) * (c[0] - b[0]) + (b[1] - a[1]) * (c[1] - b[1]);
  return Distance(a, b) <= Tolerance ||
         (along < 0 && std::abs(Turn(a, b, c)) <= Tolerance * Distance(a, b));
}

// Ear clipping for a weakly simple polygon. It stops short if there is no ear.
Indices ClipEars(const std::vector<Point>& corners) {
  Indices ring(corners.size());
  std::iota(ring.begin(), ring.end(), 0);
  Indices triangles;
  const auto around = [&](size_t at) {
    return std::array<vtkIdType, 3>{ring[(at + ring.size() - 1) % ring.size()],
                                    ring[at % ring.size()], ring[(at + 1) % ring.size()]};
  };
  const auto remove = [&](size_t at) {
    ring.erase(ring.begin() + static_cast<std::ptrdiff_t>(at % ring.size()));
  };
  // A spike's tip could pass for an ear, on the wrong side of the outline.
  const auto removeSpikes = [&] {
    for (size_t at = 0, sound = 0; ring.size() > 2 && sound < ring.size(); ++at, ++sound) {
      const auto [a, b, c] = around(at);
      if (IsSpike(corners[a], corners[b], corners[c])) {
        remove(at);
        sound = 0;
      }
    }
  };
  removeSpikes();
  // After a round with no ear, corners that only just block one are overlooked.
  for (size_t at = 0, tried = 0; ring.size() > 2 && tried < 2 * ring.size(); ++tried) {
    at = (at + 1) % ring.size();
    const auto [a, b, c] = around(at);
    const double margin = tried < ring.size() ? Tolerance : 0;
    if (Turn(corners[a], corners[b], corners[c]) > margin * Distance(corners[a], corners[c]) &&
        !IsBlocked(corners, ring, {corners[a], corners[b], corners[c]}, margin)) {
      triangles.insert(triangles.end(), {a, b, c});
      remove(at);
      removeSpikes();
      tried = 0;
    }
  }
  return triangles;
}
} // namespace

void vtkMPMPolygon::Triangulate(vtkPoints* points, vtkIdType count, const vtkIdType* ids,
                                std::vector<int64_t>& triangles) {
  if (count == 3) {
    double corners[3][3];
    for (int corner = 0; corner < 3; ++corner) {
      points->GetPoint(ids[corner], corners[corner]);
    }
    this->Area += vtkTriangle::TriangleArea(corners[0], corners[1], corners[2]);
    triangles.insert(triangles.end(), ids, ids + 3);
  }
  if (count <= 3) {
    return;
  }
  this->Polygon->Initialize(static_cast<int>(count), ids, points);
  this->Polygon->EarCutTriangulation(this->Corners);
  Indices corners(this->Corners->begin(), this->Corners->end());

  const Outline outline(this->Polygon->GetPoints());
  const double unitArea = outline.Size * outline.Size;
  this->Area += outline.Area * unitArea;
  if (const double misfit = outline.Misfit(corners); misfit > 0) {
    Indices ears = ClipEars(outline.Corners);
    if (outline.Misfit(ears) == 0 && !ears.empty()) {
      corners = std::move(ears);
    } else {
      this->WrongArea += misfit * unitArea;
      points->GetPoint(ids[0], this->WrongPlace);
    }
  }
  for (const vtkIdType corner : corners) {
    triangles.push_back(ids[corner]);
  }
}

// The core mends a few small flaws, as scans have.
void vtkMPMPolygon::CheckArea() const {
  if (this->WrongArea > 1e-3 * this->Area) {
    std::ostringstream fault;
    fault << "has a polygon that crosses itself, with a corner at (" << this->WrongPlace[0] << ", "
          << this->WrongPlace[1] << ", " << this->WrongPlace[2]
          << "). Put its corners in order, with those of a hole running the other way round.";
    throw vtkMPMInputError(fault.str());
  }
}
