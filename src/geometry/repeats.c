/* Facets that a mesh has more than once. */
#include "geometry/draft.h"
#include "support/progress.h"

/* Sorts the facet's vertices, and returns -1 if that turned it over, or else 1. */
static int sorted_vertices(const mpm_label* label, int corners, int32_t key[3]) {
  int sense = 1;
  for (int c = 0; c < 3; c++) {
    key[c] = label->vertex[c];
    for (int at = c; at > 0 && c < corners && key[at] < key[at - 1]; at--) {
      key[at] = key[at - 1];
      key[at - 1] = label->vertex[c];
      sense = -sense;
    }
  }
  return sense;
}

typedef struct {
  int32_t uses, net, kept;
} repeats;

/* Returns how many are back to back with a copy. */
static int64_t mark_walls(const mpm_draft* draft, const repeats* found, int32_t count,
                          int32_t mark) {
  mpm_label* labels = draft->labels.data;
  int64_t walls = 0;
  for (int32_t r = 0; r < count; r++) {
    if (draft->order == MPM_ORDER_UNKNOWN ? found[r].uses == 2 : found[r].net == 0) {
      labels[found[r].kept].part = mark;
      walls++;
    }
  }
  return walls;
}

/* Facets back to back are walls between solids if the surface is simpler without them. Otherwise
 * they are the two sides of one surface. */
static bool drop_walls(mpm_draft* draft, const repeats* found, int32_t count) {
  mpm_ridge_counts with;
  mpm_ridge_counts without;
  if (mark_walls(draft, found, count, 0) == 0) {
    return true;
  }
  if (draft->order == MPM_ORDER_RIGHT) {
    (void)mark_walls(draft, found, count, MPM_DROPPED);
    return true;
  }
  if (!mpm_draft_count_ridges(draft, &with)) {
    return false;
  }
  (void)mark_walls(draft, found, count, MPM_DROPPED);
  if (!mpm_draft_count_ridges(draft, &without)) {
    return false;
  }
  if (without.all == 0 || without.loose - with.loose >= with.forked - without.forked ||
      without.forked >= with.forked) {
    (void)mark_walls(draft, found, count, 0);
  }
  return true;
}

bool mpm_draft_drop_repeats(mpm_draft* draft) {
  mpm_label* labels = draft->labels.data;
  mpm_scratch scratch = {.memory = draft->memory};
  /* Three vertices are too long for a key, so the first two are numbered as an edge. */
  mpm_hash_table* edges = mpm_scratch_table(&scratch, 0, draft->shape.count);
  mpm_hash_table* facets = mpm_scratch_table(&scratch, 1, draft->shape.count);
  repeats* found = mpm_scratch_take(&scratch, draft->shape.count, sizeof *found);
  for (int32_t f = 0; found && f < draft->shape.count && !progress_stops_at(f); f++) {
    int32_t key[3];
    const int sense = sorted_vertices(&labels[f], draft->shape.corners, key);
    const int32_t edge = hash_table_find_or_add(edges, draft->memory, key_of_pair(key[0], key[1]));
    repeats* same =
        &found[hash_table_find_or_add(facets, draft->memory, key_of_pair(edge, key[2]))];
    /* A copy that breaks a tie is the one kept, which so faces the way that most do. */
    if (same->uses > 0) {
      labels[same->net == 0 ? same->kept : f].part = MPM_DROPPED;
    }
    same->kept = same->net == 0 ? f : same->kept;
    same->net += sense;
    same->uses++;
  }
  const bool done = found && drop_walls(draft, found, facets->count);
  mpm_draft_sift(draft);
  return mpm_scratch_free(&scratch) && done;
}
