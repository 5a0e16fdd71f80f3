/* Finding which facets share points, and dropping those that have no size. */
#include "geometry/draft.h"
#include "support/progress.h"

/* In tolerances. Wide enough that few points must look in a second cell. */
enum { CELL_WIDTH = 12 };

enum {
  FEW_FACETS = 2000,
  WIDEST_WELD = 1000 /* tolerances */
};

typedef struct {
  mpm_hash_table* cells;
  mpm_memory* memory;
  int32_t* newest; /* vertex of each cell, plus one */
  struct {
    const double* at;
    int32_t older; /* in the same cell, plus one */
  } * vertices;
  int32_t count;
  double low[3], tolerance;
} welder;

/* The offset keeps round numbers away from the cells' faces. */
static int32_t cell_of(const welder* weld, const double point[3], int axis, int tolerances) {
  return (int32_t)(((point[axis] - weld->low[axis]) / weld->tolerance + 7.3 + tolerances) /
                   CELL_WIDTH);
}

/* At the finest tolerance there are under 2^17 cells along an axis. */
static int64_t key_of(const int32_t cell[3]) {
  return cell[0] | (int64_t)cell[1] << 21 | (int64_t)cell[2] << 42;
}

/* The oldest that is near enough, so that equal points get the same whenever they come; or `count`.
 */
static int32_t find_vertex(const welder* weld, const double point[3]) {
  int32_t low[3];
  int32_t high[3];
  int32_t key[3];
  for (int a = 0; a < 3; a++) {
    low[a] = cell_of(weld, point, a, -1);
    high[a] = cell_of(weld, point, a, 1);
  }
  int32_t oldest = weld->count;
  for (key[2] = low[2]; key[2] <= high[2]; key[2]++) {
    for (key[1] = low[1]; key[1] <= high[1]; key[1]++) {
      for (key[0] = low[0]; key[0] <= high[0]; key[0]++) {
        const int32_t cell = hash_table_find(weld->cells, key_of(key));
        for (int32_t v = cell < 0 ? 0 : weld->newest[cell]; v; v = weld->vertices[v - 1].older) {
          const double squared = squared_distance3(weld->vertices[v - 1].at, point);
          oldest = v <= oldest && squared <= weld->tolerance * weld->tolerance ? v - 1 : oldest;
        }
      }
    }
  }
  return oldest;
}

static int32_t vertex_at(welder* weld, const double point[3]) {
  const int32_t found = find_vertex(weld, point);
  if (found < weld->count) {
    return found;
  }
  int32_t key[3];
  for (int a = 0; a < 3; a++) {
    key[a] = cell_of(weld, point, a, 0);
  }
  const int32_t cell = hash_table_find_or_add(weld->cells, weld->memory, key_of(key));
  weld->vertices[weld->count].at = point;
  weld->vertices[weld->count].older = weld->newest[cell];
  weld->newest[cell] = ++weld->count;
  return weld->count - 1;
}

static bool has_size(const mpm_facet* facet, int corners, double diagonal) {
  double longest = 0;
  for (int c = 0; c < corners; c++) {
    longest = greater(longest, squared_distance3(facet->at[c], facet->at[(c + 1) % corners]));
  }
  /* A sliver that is dropped leaves a crack, so only the very thinnest are. */
  return corners == 2 ? longest > 0 : facet_area(facet, 3) > 3e-9 * diagonal * sqrt(longest);
}

bool mpm_draft_weld(mpm_draft* draft, double tolerance) {
  mpm_shape* shape = &draft->shape;
  mpm_facet* facets = shape->facets.data;
  const mpm_box bounds = box_of_facets(facets, shape->count, shape->corners);
  draft->diagonal = sqrt(squared_distance3(bounds.low, bounds.high));
  if (shape->count == 0 || draft->diagonal < MPM_MIN_DIAGONAL) {
    shape->count = 0;
    return true;
  }
  const int64_t max = shape->count * shape->corners;
  mpm_scratch scratch = {.memory = draft->memory};
  welder weld = {.cells = mpm_scratch_table(&scratch, 0, max),
                 .memory = draft->memory,
                 .tolerance = tolerance * draft->diagonal};
  copy3(bounds.low, weld.low);
  weld.newest = mpm_scratch_take(&scratch, max, sizeof *weld.newest);
  weld.vertices = mpm_scratch_take(&scratch, max, sizeof *weld.vertices);
  const bool ready = weld.vertices && mpm_buffer_allocate(draft->memory, &draft->labels,
                                                          (size_t)shape->count * sizeof(mpm_label));
  if (ready) {
    mpm_label* labels = draft->labels.data;
    for (int64_t f = 0; f < shape->count; f++) {
      if (progress_stops_at(f)) {
        return mpm_scratch_free(&scratch);
      }
      labels[f] = (mpm_label){.vertex = {-1, -1, -1}};
      for (int c = 0; c < shape->corners; c++) {
        labels[f].vertex[c] = vertex_at(&weld, facets[f].at[c]);
        copy3(weld.vertices[labels[f].vertex[c]].at, facets[f].at[c]);
      }
      labels[f].part = has_size(&facets[f], shape->corners, draft->diagonal) ? 0 : MPM_DROPPED;
    }
    draft->vertex_count = weld.count;
    mpm_draft_sift(draft);
  }
  return mpm_scratch_free(&scratch) && ready;
}

/* The winding number would span the cracks, but fifty times more slowly than if they were welded.
 */
bool mpm_draft_close_cracks(mpm_draft* draft) {
  double max_loose = 0.6; /* a ribbon has half */
  for (int times = 10; times <= WIDEST_WELD && draft->shape.count > FEW_FACETS; times *= 10) {
    /* Each facet that has come apart has vertices of its own. */
    if (draft->vertex_count <= max_loose * (double)draft->shape.count) {
      return true;
    }
    mpm_ridge_counts counts;
    if (!mpm_draft_count_ridges(draft, &counts)) {
      return false;
    }
    if ((double)counts.loose <= max_loose * (double)counts.all) {
      return true;
    }
    if (!mpm_draft_weld(draft, times * MPM_WELD_TOLERANCE)) {
      return false;
    }
    max_loose = 0.05;
  }
  return true;
}
