#include "vtkMPMSamples.h"

#include "vtkMPMMeshField.h"
#include "vtkMPMRanks.h"

#include <algorithm>

vtkMPMSamples::vtkMPMSamples(std::shared_ptr<vtkMPMMeshField> field,
                             std::function<void(const vtkMPMRanks&)> checkStop)
    : Field(std::move(field)), CheckStop(std::move(checkStop)), Rows(this->Field->NewArrays(0)) {}

bool vtkMPMSamples::Keep(std::vector<vtkIdType> ids) {
  if (ids != this->Ids) {
    const auto rows = this->Field->NewArrays(static_cast<vtkIdType>(ids.size()));
    std::vector<bool> isSampled(ids.size());
    for (size_t row = 0, old = 0; row < ids.size(); ++row) {
      while (old < this->Ids.size() && this->Ids[old] < ids[row]) {
        ++old;
      }
      isSampled[row] = old < this->Ids.size() && this->Ids[old] == ids[row] && this->IsSampled[old];
      for (int index = 0; isSampled[row] && index < rows->GetNumberOfArrays(); ++index) {
        rows->GetAbstractArray(index)->SetTuple(static_cast<vtkIdType>(row),
                                                static_cast<vtkIdType>(old),
                                                this->Rows->GetAbstractArray(index));
      }
    }
    this->Ids = std::move(ids);
    this->IsSampled = std::move(isSampled);
    this->Rows = rows;
  }
  return std::find(this->IsSampled.begin(), this->IsSampled.end(), false) != this->IsSampled.end();
}

void vtkMPMSamples::Complete(const vtkMPMRanks& ranks,
                             const std::function<void(size_t, double[3])>& findStart) {
  constexpr size_t SamplesAtATime = 4096;
  for (size_t row = 0; ranks.Any(row < this->Ids.size());) {
    ranks.Together([&] {
      for (size_t work = 0; row < this->Ids.size() && work < SamplesAtATime; ++row) {
        if (!this->IsSampled[row]) {
          double start[3];
          findStart(row, start);
          this->Field->Sample(start, this->Rows, static_cast<vtkIdType>(row));
          this->IsSampled[row] = true;
          ++work;
        }
      }
    });
    this->CheckStop(ranks);
  }
}

vtkPointData* vtkMPMSamples::Arrays() const {
  return this->Rows;
}
