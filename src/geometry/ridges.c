/* Which facets share a ridge, and which are the same facet. */
#include "geometry/draft.h"

enum {
  FEW_FACETS = 2000,
  WIDEST_WELD = 1000 /* tolerances */
};

mpm_ridges mpm_ridges_find(const mpm_label* labels, int64_t count, int corners,
                           mpm_scratch* scratch) {
  mpm_table table = mpm_table_make(scratch, count * corners);
  mpm_ridge* all = mpm_scratch_take(scratch, count * corners, sizeof *all);
  for (int32_t f = 0; all && f < count; f++) {
    for (int c = 0; c < corners && labels[f].part != MPM_DROPPED; c++) {
      const int32_t from = labels[f].vertex[c];
      const int32_t to = corners == 3 ? labels[f].vertex[(c + 1) % 3] : from;
      const int32_t key[3] = {from < to ? from : to, from < to ? to : from, 0};
      mpm_ridge* ridge = &all[mpm_table_add(&table, key)];
      if (ridge->uses++ == 0) {
        ridge->facet = f;
        ridge->corner = c;
      }
      ridge->other = f;
      ridge->net += ridge_sense(&labels[f], corners, c);
    }
  }
  return (mpm_ridges){all, table.count};
}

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

typedef struct {
  int64_t loose;  /* ridges of one facet */
  int64_t forked; /* of three, five and so on */
  int64_t all;
} ridge_census;

static bool take_census(const mpm_draft* draft, ridge_census* census) {
  mpm_scratch scratch = {.memory = draft->memory};
  const mpm_ridges ridges =
      mpm_ridges_find(draft->labels.data, draft->shape.count, draft->shape.corners, &scratch);
  *census = (ridge_census){.all = ridges.count};
  for (int32_t r = 0; r < ridges.count; r++) {
    census->loose += ridges.all[r].uses == 1;
    census->forked += ridges.all[r].uses > 1 && ridges.all[r].uses % 2;
  }
  return mpm_scratch_free(&scratch);
}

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
  ridge_census with;
  ridge_census without;
  if (mark_walls(draft, found, count, 0) == 0) {
    return true;
  }
  if (draft->order == MPM_ORDER_RIGHT) {
    (void)mark_walls(draft, found, count, MPM_DROPPED);
    return true;
  }
  if (!take_census(draft, &with)) {
    return false;
  }
  (void)mark_walls(draft, found, count, MPM_DROPPED);
  if (!take_census(draft, &without)) {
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
  mpm_table table = mpm_table_make(&scratch, draft->shape.count);
  repeats* found = mpm_scratch_take(&scratch, draft->shape.count, sizeof *found);
  for (int32_t f = 0; found && f < draft->shape.count; f++) {
    int32_t key[3];
    const int sense = sorted_vertices(&labels[f], draft->shape.corners, key);
    repeats* same = &found[mpm_table_add(&table, key)];
    /* A copy that breaks a tie is the one kept, which so faces the way that most do. */
    if (same->uses > 0) {
      labels[same->net == 0 ? same->kept : f].part = MPM_DROPPED;
    }
    same->kept = same->net == 0 ? f : same->kept;
    same->net += sense;
    same->uses++;
  }
  const bool done = found && drop_walls(draft, found, table.count);
  mpm_draft_sift(draft);
  return mpm_scratch_free(&scratch) && done;
}

/* The winding number would span the cracks, but fifty times more slowly than if they were welded.
 */
bool mpm_draft_close_cracks(mpm_draft* draft) {
  double most_loose = 0.6; /* a ribbon has half */
  for (int times = 10; times <= WIDEST_WELD && draft->shape.count > FEW_FACETS; times *= 10) {
    /* Each facet that has come apart has vertices of its own. */
    if (draft->vertex_count <= most_loose * (double)draft->shape.count) {
      return true;
    }
    ridge_census census;
    if (!take_census(draft, &census)) {
      return false;
    }
    if ((double)census.loose <= most_loose * (double)census.all) {
      return true;
    }
    if (!mpm_draft_weld(draft, times * MPM_WELD_TOLERANCE)) {
      return false;
    }
    most_loose = 0.05;
  }
  return true;
}
