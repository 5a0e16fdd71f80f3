#include "vtkMPMShares.h"

#include "vtkMPMArrays.h"
#include "vtkMPMRanks.h"

#include "vtkCharArray.h"
#include "vtkCommunicator.h"
#include "vtkDoubleArray.h"
#include "vtkIdList.h"
#include "vtkIdTypeArray.h"
#include "vtkNew.h"
#include "vtkPointData.h"
#include "vtkPolyData.h"
#include "vtkTable.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>
#include <stdexcept>
#include <string_view>
#include <tuple>
#include <utility>

namespace {
template <typename Value> using ByRank = std::vector<std::vector<Value>>;

// Where each rank's tuples begin, and last how many there are.
std::vector<vtkIdType> Starts(const vtkMPMRanks& ranks, vtkIdType own) {
  std::vector<vtkIdType> starts = {0};
  for (const vtkIdType count : ranks.GatherNumbers({own})) {
    starts.push_back(starts.back() + count);
  }
  return starts;
}

// Which of the stretches that begin at `starts` has this place.
size_t Stretch(const std::vector<vtkIdType>& starts, vtkIdType place) {
  return std::upper_bound(starts.begin() + 1, starts.end(), place) - starts.begin() - 1;
}

// ---- Moving tuples ----

using vtkMPMArrays::NewLike;

vtkNew<vtkIdList> List(const std::vector<vtkIdType>& ids) {
  vtkNew<vtkIdList> list;
  list->SetNumberOfIds(static_cast<vtkIdType>(ids.size()));
  std::copy(ids.begin(), ids.end(), list->begin());
  return list;
}

vtkNew<vtkIdList> Sequence(size_t length) {
  std::vector<vtkIdType> ids(length);
  std::iota(ids.begin(), ids.end(), 0);
  return List(ids);
}

std::vector<char> Pack(vtkPointData* share, const std::vector<vtkIdType>& rows) {
  const auto from = List(rows);
  const auto to = Sequence(rows.size());
  vtkNew<vtkTable> table;
  for (int index = 0; index < share->GetNumberOfArrays(); ++index) {
    vtkAbstractArray* array = share->GetAbstractArray(index);
    // VTK would send ids in 32 bits.
    const int type = array->GetDataType() == VTK_ID_TYPE ? VTK_LONG_LONG : array->GetDataType();
    const auto column = NewLike(array, type, to->GetNumberOfIds());
    column->SetName(std::to_string(index).c_str());
    column->InsertTuples(to, from, array);
    table->AddColumn(column);
  }
  vtkNew<vtkCharArray> bytes;
  vtkCommunicator::MarshalDataObject(table, bytes);
  return {bytes->GetPointer(0), bytes->GetPointer(bytes->GetNumberOfValues())};
}

void Unpack(std::vector<char> packed, const std::vector<vtkIdType>& rows, vtkPointData* into) {
  vtkNew<vtkCharArray> bytes;
  bytes->SetArray(packed.data(), static_cast<vtkIdType>(packed.size()), 1);
  vtkNew<vtkTable> table;
  vtkCommunicator::UnMarshalDataObject(bytes, table);
  const auto from = Sequence(rows.size());
  const auto to = List(rows);
  for (int index = 0; index < into->GetNumberOfArrays(); ++index) {
    vtkAbstractArray* column = table->GetColumnByName(std::to_string(index).c_str());
    if (!column) {
      throw std::runtime_error("VTK could not send the point array \"" +
                               std::string(into->GetArrayName(index)) +
                               "\" to another rank. Leave it out, with Pass Arrays.");
    }
    into->GetAbstractArray(index)->InsertTuples(to, from, column);
  }
}

// ---- Putting points in order ----

// A point and its copies. As vtkAppendFilter merges them, it stands where the first does, and has
// the arrays of the last.
struct MergedPoint {
  std::array<int64_t, 3> Identity; // the global id, or else the position's bits
  vtkIdType Order, First, Last;
};

std::vector<MergedPoint> Joined(ByRank<MergedPoint> lists) {
  std::vector<MergedPoint> all;
  for (std::vector<MergedPoint>& list : lists) {
    all.insert(all.end(), list.begin(), list.end());
    list = std::vector<MergedPoint>();
  }
  return all;
}

// Copies meet on the rank that their identity picks.
std::vector<MergedPoint> MergeCopies(const vtkMPMRanks& ranks, vtkPointSet* piece,
                                     vtkIdType count) {
  auto* ids = vtkIdTypeArray::SafeDownCast(piece->GetPointData()->GetGlobalIds());
  const bool byId = !ranks.Any(count > 0 && !ids);
  const vtkIdType start = Starts(ranks, count)[ranks.Rank()];
  ByRank<MergedPoint> lists(ranks.Count());
  ranks.Together([&] {
    for (vtkIdType index = 0; index < count; ++index) {
      const vtkIdType place = start + index;
      MergedPoint point{
          {byId ? ids->GetValue(index) : 0}, byId ? ids->GetValue(index) : place, place, place};
      for (int axis = 0; axis < 3 && !byId; ++axis) {
        const double along = piece->GetPoint(index)[axis] + 0.0; // which makes -0 into 0
        std::memcpy(&point.Identity[axis], &along, sizeof along);
      }
      const std::string_view bytes(reinterpret_cast<const char*>(&point.Identity),
                                   sizeof point.Identity);
      lists[std::hash<std::string_view>()(bytes) % lists.size()].push_back(point);
    }
  });
  lists = ranks.AllToAll(std::move(lists));
  std::vector<MergedPoint> merged;
  ranks.Together([&] {
    std::vector<MergedPoint> all = Joined(std::move(lists));
    std::sort(all.begin(), all.end(), [](const MergedPoint& one, const MergedPoint& other) {
      return std::tie(one.Identity, one.First) < std::tie(other.Identity, other.First);
    });
    for (const MergedPoint& point : all) {
      if (merged.empty() || merged.back().Identity != point.Identity) {
        merged.push_back(point);
      }
      merged.back().Last = point.Last;
    }
  });
  return merged;
}

void Sort(std::vector<MergedPoint>& points) {
  std::sort(points.begin(), points.end(), [](const MergedPoint& one, const MergedPoint& other) {
    return one.Order < other.Order;
  });
}

// A sample sort, which leaves the ranks about even however the ids are spread.
std::vector<MergedPoint> SortAcross(const vtkMPMRanks& ranks, std::vector<MergedPoint> points) {
  constexpr size_t Samples = 64;
  Sort(points);
  std::vector<vtkIdType> own;
  for (size_t sample = 0; sample < Samples && !points.empty(); ++sample) {
    own.push_back(points[sample * points.size() / Samples].Order);
  }
  std::vector<vtkIdType> samples = ranks.GatherNumbers(own);
  std::sort(samples.begin(), samples.end());
  std::vector<vtkIdType> starts(ranks.Count());
  for (size_t rank = 0; rank < starts.size(); ++rank) {
    starts[rank] = samples[rank * samples.size() / starts.size()];
  }
  ByRank<MergedPoint> lists(starts.size());
  ranks.Together([&] {
    for (const MergedPoint& point : std::exchange(points, {})) {
      lists[Stretch(starts, point.Order)].push_back(point);
    }
  });
  lists = ranks.AllToAll(std::move(lists));
  ranks.Together([&] { points = Joined(std::move(lists)); });
  Sort(points);
  return points;
}

// For each point of this rank's run, where its position is and where its arrays are.
struct Places {
  std::vector<vtkIdType> First, Last;
};

Places FindRun(const vtkMPMRanks& ranks, vtkPointSet* piece, vtkIdType count, bool onePiece) {
  Places run;
  if (onePiece) {
    const vtkIdType all = Starts(ranks, count).back();
    const vtkIdType first = all * ranks.Rank() / ranks.Count();
    ranks.Together([&] {
      run.First.resize(all * (ranks.Rank() + 1) / ranks.Count() - first);
      std::iota(run.First.begin(), run.First.end(), first);
      run.Last = run.First;
    });
    return run;
  }
  const std::vector<MergedPoint> points = SortAcross(ranks, MergeCopies(ranks, piece, count));
  ranks.Together([&] {
    for (const MergedPoint& point : points) {
      run.First.push_back(point.First);
      run.Last.push_back(point.Last);
    }
  });
  return run;
}

// The piece's arrays that all the pieces have, as `model` has them. Empty ones if there is no
// piece.
vtkNew<vtkPointData> CommonArrays(const vtkMPMRanks& ranks, vtkTable* model, vtkPointSet* piece) {
  vtkNew<vtkPointData> common;
  for (vtkIdType index = 0; index < model->GetNumberOfColumns(); ++index) {
    vtkAbstractArray* like = model->GetColumn(index);
    const auto empty = NewLike(like, like->GetDataType(), 0);
    vtkAbstractArray* own =
        piece ? piece->GetPointData()->GetAbstractArray(like->GetName()) : empty.Get();
    if (!ranks.Any(!own || own->GetNumberOfComponents() != like->GetNumberOfComponents() ||
                   !vtkDataTypesCompare(own->GetDataType(), like->GetDataType()))) {
      common->AddArray(own);
    }
  }
  return common;
}
} // namespace

vtkSmartPointer<vtkPointSet> vtkMPMShares::Divide(const vtkMPMRanks& ranks, vtkPointSet* piece,
                                                  const std::vector<int>& holders) {
  // A row of the first piece shows the other ranks what arrays there are.
  vtkNew<vtkTable> model;
  if (ranks.Rank() == holders.front()) {
    for (int index = 0; index < piece->GetPointData()->GetNumberOfArrays(); ++index) {
      vtkAbstractArray* array = piece->GetPointData()->GetAbstractArray(index);
      if (array->GetName() && *array->GetName()) {
        const auto column = NewLike(array, array->GetDataType(), 1);
        column->SetTuple(0, 0, array);
        model->AddColumn(column);
      }
    }
    model->GetFieldData()->ShallowCopy(piece->GetFieldData());
  }
  ranks.Broadcast(model, holders.front());

  const bool holds = std::count(holders.begin(), holders.end(), ranks.Rank()) > 0;
  const Places run =
      FindRun(ranks, piece, holds ? piece->GetNumberOfPoints() : 0, holders.size() == 1);
  vtkNew<vtkDoubleArray> none;
  none->SetNumberOfComponents(3);
  vtkNew<vtkPointData> positions;
  positions->AddArray(holds ? piece->GetPoints()->GetData() : none.Get());
  vtkNew<vtkPoints> points;
  points->SetData(Fetch(ranks, positions, run.First)->GetArray(0));

  auto share = vtkSmartPointer<vtkPolyData>::New();
  share->SetPoints(points);
  share->GetPointData()->ShallowCopy(
      Fetch(ranks, CommonArrays(ranks, model, holds ? piece : nullptr), run.Last));
  share->GetFieldData()->ShallowCopy(model->GetFieldData());
  return share;
}

vtkSmartPointer<vtkPointData> vtkMPMShares::Fetch(const vtkMPMRanks& ranks, vtkPointData* share,
                                                  const std::vector<vtkIdType>& wanted) {
  auto fetched = vtkSmartPointer<vtkPointData>::New();
  if (share->GetNumberOfArrays() == 0) {
    return fetched;
  }
  const std::vector<vtkIdType> starts = Starts(ranks, share->GetNumberOfTuples());
  ByRank<vtkIdType> questions(ranks.Count());
  ByRank<vtkIdType> rows(ranks.Count());
  ranks.Together([&] {
    for (size_t row = 0; row < wanted.size(); ++row) {
      const size_t holder = Stretch(starts, wanted[row]);
      questions[holder].push_back(wanted[row] - starts[holder]);
      rows[holder].push_back(static_cast<vtkIdType>(row));
    }
  });
  questions = ranks.AllToAll(std::move(questions));
  ByRank<char> answers;
  ranks.Together([&] {
    for (const std::vector<vtkIdType>& asked : questions) {
      answers.push_back(asked.empty() ? std::vector<char>() : Pack(share, asked));
    }
  });
  answers = ranks.AllToAll(std::move(answers));
  ranks.Together([&] {
    for (int index = 0; index < share->GetNumberOfArrays(); ++index) {
      vtkAbstractArray* array = share->GetAbstractArray(index);
      fetched->AddArray(
          NewLike(array, array->GetDataType(), static_cast<vtkIdType>(wanted.size())));
    }
    for (size_t rank = 0; rank < rows.size(); ++rank) {
      if (!rows[rank].empty()) {
        Unpack(std::move(answers[rank]), rows[rank], fetched);
      }
    }
  });
  return fetched;
}
