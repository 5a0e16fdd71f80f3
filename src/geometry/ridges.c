/* Which facets share a ridge. */
#include "geometry/draft.h"
#include "support/progress.h"

mpm_ridges mpm_ridges_find(const mpm_label* labels, int64_t count, int corners,
                           mpm_scratch* scratch) {
  mpm_hash_table* table = mpm_scratch_table(scratch, 0, count * corners);
  mpm_ridge* all = mpm_scratch_take(scratch, count * corners, sizeof *all);
  for (int32_t f = 0; all && f < count && !progress_stops_at(f); f++) {
    for (int c = 0; c < corners && labels[f].part != MPM_DROPPED; c++) {
      const int32_t from = labels[f].vertex[c];
      const int32_t to = corners == 3 ? labels[f].vertex[(c + 1) % 3] : from;
      const int64_t key = from < to ? key_of_pair(from, to) : key_of_pair(to, from);
      mpm_ridge* ridge = &all[hash_table_find_or_add(table, scratch->memory, key)];
      if (ridge->uses++ == 0) {
        ridge->facet = f;
        ridge->corner = c;
      }
      ridge->other = f;
      ridge->net += ridge_sense(&labels[f], corners, c);
    }
  }
  return (mpm_ridges){all, all && !mpm_progress_poll() ? table->count : 0};
}

bool mpm_draft_count_ridges(const mpm_draft* draft, mpm_ridge_counts* counts) {
  mpm_scratch scratch = {.memory = draft->memory};
  const mpm_ridges ridges =
      mpm_ridges_find(draft->labels.data, draft->shape.count, draft->shape.corners, &scratch);
  *counts = (mpm_ridge_counts){.all = ridges.count};
  for (int32_t r = 0; r < ridges.count; r++) {
    counts->loose += ridges.all[r].uses == 1;
    counts->forked += ridges.all[r].uses > 1 && ridges.all[r].uses % 2;
  }
  return mpm_scratch_free(&scratch);
}
