#include "vtkMPMBoxTree.h"

#include <algorithm>
#include <cmath>

namespace {
using Bounds = std::array<double, 6>;

constexpr size_t LeafItems = 8;
constexpr size_t ItemsAtATime = size_t{1} << 21;

double SquaredDistance(const Bounds& bounds, const double point[3]) {
  double sum = 0;
  for (size_t axis = 0; axis < 3; ++axis) {
    const double gap =
        point[axis] - std::clamp(point[axis], bounds[2 * axis], bounds[2 * axis + 1]);
    sum += gap * gap;
  }
  return sum;
}

size_t LongestAxis(const Bounds& bounds) {
  const double sizes[3] = {bounds[1] - bounds[0], bounds[3] - bounds[2], bounds[5] - bounds[4]};
  return std::max_element(sizes, sizes + 3) - sizes;
}

// From the middle of a fine sphere, every item would otherwise be offered.
bool IsWithinReach(const Bounds& bounds, const double point[3], double reach) {
  const double distance = SquaredDistance(bounds, point);
  if (distance <= 0.9 * reach || distance > reach) {
    return distance <= reach;
  }
  const size_t axis = LongestAxis(bounds);
  return 2 * (bounds[2 * axis + 1] - bounds[2 * axis]) >= std::sqrt(distance);
}
} // namespace

void vtkMPMBoxTree::Add(const Item& item) {
  this->Items.push_back(item);
}

vtkMPMBoxTree::Node vtkMPMBoxTree::Enclose(size_t begin, size_t end) const {
  Node node{this->Items[begin].Bounds, begin, end, 0};
  for (size_t item = begin; item < end; ++item) {
    const Bounds& bounds = this->Items[item].Bounds;
    for (size_t low = 0; low < 6; low += 2) {
      node.Bounds[low] = std::min(node.Bounds[low], bounds[low]);
      node.Bounds[low + 1] = std::max(node.Bounds[low + 1], bounds[low + 1]);
    }
  }
  return node;
}

// Each node is halved along its longest axis.
bool vtkMPMBoxTree::Sort() {
  if (this->Nodes.empty() && !this->Items.empty()) {
    this->Nodes.push_back(this->Enclose(0, this->Items.size()));
  }
  for (size_t work = 0; work < ItemsAtATime && this->SortedNodes < this->Nodes.size();
       ++this->SortedNodes) {
    const Node node = this->Nodes[this->SortedNodes];
    if (node.End - node.Begin <= LeafItems) {
      continue;
    }
    const size_t low = 2 * LongestAxis(node.Bounds);
    const size_t middle = (node.Begin + node.End) / 2;
    Item* items = this->Items.data();
    std::nth_element(items + node.Begin, items + middle, items + node.End,
                     [low](const Item& one, const Item& other) {
                       return one.Bounds[low] + one.Bounds[low + 1] <
                              other.Bounds[low] + other.Bounds[low + 1];
                     });
    this->Nodes[this->SortedNodes].Children = this->Nodes.size();
    this->Nodes.push_back(this->Enclose(node.Begin, middle));
    this->Nodes.push_back(this->Enclose(middle, node.End));
    work += node.End - node.Begin;
  }
  return this->SortedNodes < this->Nodes.size();
}

void vtkMPMBoxTree::Search(const double point[3],
                           const std::function<double(int64_t)>& visit) const {
  double reach = INFINITY;
  std::array<size_t, 64> stack{};
  for (size_t depth = this->Nodes.empty() ? 0 : 1; depth > 0;) {
    const Node& node = this->Nodes[stack[--depth]];
    if (!IsWithinReach(node.Bounds, point, reach)) {
      continue;
    }
    if (node.Children > 0) {
      const bool secondIsNearer = SquaredDistance(this->Nodes[node.Children + 1].Bounds, point) <
                                  SquaredDistance(this->Nodes[node.Children].Bounds, point);
      stack[depth++] = node.Children + (secondIsNearer ? 0 : 1);
      stack[depth++] = node.Children + (secondIsNearer ? 1 : 0);
      continue;
    }
    for (size_t item = node.Begin; item < node.End; ++item) {
      if (SquaredDistance(this->Items[item].Bounds, point) <= reach) {
        reach = visit(this->Items[item].Number);
      }
    }
  }
}
