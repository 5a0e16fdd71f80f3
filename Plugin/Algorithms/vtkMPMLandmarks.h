#ifndef vtkMPMLandmarks_h
#define vtkMPMLandmarks_h

#include <array>
#include <cstdint>
#include <vector>

class vtkDataObject;
class vtkMPMSettings;

/** Where a few of a part's points are, by which to tell later what filters have done to it. */
class vtkMPMLandmarks {
public:
  explicit vtkMPMLandmarks(vtkDataObject* data);
  /** As they were stored. */
  explicit vtkMPMLandmarks(const vtkMPMSettings& settings);

  void Store(vtkMPMSettings& settings) const;
  /** For a piece, which others will follow once they are joined. */
  void ForgetCount();

  enum class Change {
    Translated,  // or left where it was
    Transformed, // by any other affine map
    Mirrored,    // and followed by its image in a plane of the axes
    Extended,    // mapped, and followed by other points
    Remeshed
  };
  Change Compare(vtkDataObject* data) const;

private:
  using Point = std::array<double, 3>;

  int64_t Count = 0;
  bool IsCountKnown = true;
  std::vector<Point> Points;
};

#endif
