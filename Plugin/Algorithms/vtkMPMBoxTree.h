#ifndef vtkMPMBoxTree_h
#define vtkMPMBoxTree_h

#include <array>
#include <cstdint>
#include <functional>
#include <vector>

/**
 * A bounding volume hierarchy, to find the item that is nearest to a point. VTK's locators search
 * outward bucket by bucket, which is slow from deep inside a surface.
 */
class vtkMPMBoxTree {
public:
  struct Item {
    std::array<double, 6> Bounds;
    int64_t Number;
  };

  /** Items are added, sorted a little at a time until that returns false, and then searched. */
  void Add(const Item& item);
  bool Sort();

  /**
   * Offers items to `visit`, which returns the square of the distance within which it wants more.
   * Those that are far away for their size are offered only if they may be 5 % nearer than that.
   */
  void Search(const double point[3], const std::function<double(int64_t)>& visit) const;

private:
  struct Node {
    std::array<double, 6> Bounds;
    size_t Begin, End; // of its items
    size_t Children;   // the first of two, or 0
  };
  Node Enclose(size_t begin, size_t end) const;

  std::vector<Item> Items;
  std::vector<Node> Nodes;
  size_t SortedNodes = 0;
};

#endif
