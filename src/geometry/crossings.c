/* Where a line crosses a shape. */
#include "geometry/walk.h"

static inline mpm_facet view_facet(const mpm_shape* shape, const mpm_line* line, int32_t index) {
  const mpm_facet* facet = (const mpm_facet*)shape->facets.data + index;
  mpm_facet seen;
  for (int c = 0; c < 3; c++) {
    line_view(line, facet->at[c], seen.at[c]);
  }
  return seen;
}

/* 1 if the line leaves the inside here, -1 if it enters, and 0 if it misses. */
static inline int crossing_sense(const mpm_facet* seen, int corners) {
  if (corners == 2) {
    return (seen->at[1][0] > 0) - (seen->at[0][0] > 0);
  }
  return (line_orientation(seen->at[0], seen->at[1]) + line_orientation(seen->at[1], seen->at[2]) +
          line_orientation(seen->at[2], seen->at[0])) /
         3;
}

static double crossing_place(const mpm_facet* seen, int corners) {
  double total = 0;
  double place = 0;
  for (int c = 0; c < corners; c++) {
    const double* next = seen->at[(c + 1) % corners];
    const double* last = seen->at[(c + 2) % 3];
    const double weight = fabs(corners == 2 ? next[0] : next[0] * last[1] - next[1] * last[0]);
    total += weight;
    place += weight * (seen->at[c][MPM_ALONG] - seen->at[0][MPM_ALONG]);
  }
  return seen->at[0][MPM_ALONG] + (total > 0 ? place / total : 0);
}

static void count_crossings(const mpm_shape* shape, const mpm_line* line, int32_t own,
                            mpm_crossings* behind, mpm_crossings* ahead) {
  *behind = *ahead = (mpm_crossings){0};
  double own_place = 0;
  if (own >= 0) {
    const mpm_facet seen = view_facet(shape, line, own);
    own_place = crossing_place(&seen, shape->corners);
  }
  mpm_walk walk;
  walk_begin(&walk, shape, line, 0, own >= 0 ? -MPM_FAR : 0, MPM_FAR);
  for (const mpm_node* leaf = walk_next(&walk); leaf; leaf = walk_next(&walk)) {
    for (int32_t f = leaf->first; f < leaf->first + leaf->count; f++) {
      const mpm_facet seen = view_facet(shape, line, f);
      const int sense = crossing_sense(&seen, shape->corners);
      if (sense != 0 && f != own) {
        const double place = crossing_place(&seen, shape->corners) - own_place;
        mpm_crossings* side = place > 0 || (place == 0 && f > own) ? ahead : behind;
        side->count++;
        side->net += sense;
        side->farthest = greater(side->farthest, fabs(place));
      }
    }
  }
}

mpm_crossings mpm_line_ahead(const mpm_shape* shape, const mpm_line* line) {
  mpm_crossings behind;
  mpm_crossings ahead;
  count_crossings(shape, line, -1, &behind, &ahead);
  return ahead;
}

void mpm_line_through(const mpm_shape* shape, const mpm_line* line, int32_t facet,
                      mpm_crossings* behind, mpm_crossings* ahead) {
  count_crossings(shape, line, facet, behind, ahead);
}

static bool is_before(mpm_hit a, mpm_hit b) {
  return a.place < b.place || (a.place == b.place && a.facet < b.facet);
}

int mpm_line_hits(const mpm_shape* shape, const mpm_line* line, mpm_hit after,
                  mpm_hit hits[MPM_HITS]) {
  int count = 0;
  mpm_walk walk;
  walk_begin(&walk, shape, line, 0, after.place, MPM_FAR);
  for (const mpm_node* leaf = walk_next(&walk); leaf; leaf = walk_next(&walk)) {
    for (int32_t f = leaf->first; f < leaf->first + leaf->count; f++) {
      const mpm_facet seen = view_facet(shape, line, f);
      mpm_hit hit = {.facet = f, .sense = crossing_sense(&seen, shape->corners)};
      if (hit.sense == 0) {
        continue;
      }
      hit.place = crossing_place(&seen, shape->corners);
      if (is_before(after, hit) && (count < MPM_HITS || is_before(hit, hits[count - 1]))) {
        int at = count < MPM_HITS ? count++ : count - 1;
        for (; at > 0 && is_before(hit, hits[at - 1]); at--) {
          hits[at] = hits[at - 1];
        }
        hits[at] = hit;
      }
    }
  }
  return count;
}

int32_t mpm_line_last_facet(const mpm_shape* shape, const mpm_line* line, double length) {
  mpm_hit last = {.place = 0, .facet = -1};
  mpm_walk walk;
  walk_begin(&walk, shape, line, 0, 0, length);
  for (const mpm_node* leaf = walk_next(&walk); leaf; leaf = walk_next(&walk)) {
    for (int32_t f = leaf->first; f < leaf->first + leaf->count; f++) {
      const mpm_facet seen = view_facet(shape, line, f);
      if (crossing_sense(&seen, shape->corners) != 0) {
        const mpm_hit hit = {.place = crossing_place(&seen, shape->corners), .facet = f};
        last = hit.place <= length && is_before(last, hit) ? hit : last;
      }
    }
  }
  return last.facet;
}

/* Whether the facet's shadow is all further than `reach`, one way along (x, y) or the other. */
static bool separates(const mpm_facet* seen, int corners, double x, double y, double reach) {
  double low = MPM_FAR;
  double high = -MPM_FAR;
  for (int c = 0; c < corners; c++) {
    low = lesser(low, x * seen->at[c][0] + y * seen->at[c][1]);
    high = greater(high, x * seen->at[c][0] + y * seen->at[c][1]);
  }
  return greater(low, -high) > reach * sqrt(x * x + y * y);
}

bool mpm_line_may_be_near(const mpm_shape* shape, const mpm_line* line, double reach) {
  const int corners = shape->corners;
  mpm_walk walk;
  walk_begin(&walk, shape, line, reach, -MPM_FAR, MPM_FAR);
  for (const mpm_node* leaf = walk_next(&walk); leaf; leaf = walk_next(&walk)) {
    for (int32_t f = leaf->first; f < leaf->first + leaf->count; f++) {
      const mpm_facet seen = view_facet(shape, line, f);
      bool apart = separates(&seen, corners, 1, 0, reach) || separates(&seen, corners, 0, 1, reach);
      for (int c = 0; c < 3 && corners == 3 && !apart; c++) {
        const double* from = seen.at[c];
        const double* to = seen.at[(c + 1) % 3];
        apart = separates(&seen, corners, to[1] - from[1], from[0] - to[0], reach);
      }
      if (!apart) {
        return true;
      }
    }
  }
  return false;
}
