/* Yields the leaves of a shape's tree whose boxes may come near a stretch of a line. */
#ifndef MPM_GEOMETRY_WALK_H
#define MPM_GEOMETRY_WALK_H

#include "geometry/line.h"
#include "geometry/tree.h"

typedef struct {
  const mpm_node* nodes;
  const mpm_line* line;
  double spread[3][3]; /* the magnitudes of the line's axes */
  double reach, start, end;
  int32_t stack[MPM_TREE_DEPTH];
  int top;
} mpm_walk;

static inline bool walk_reaches(const mpm_walk* way, const mpm_node* node) {
  double seen[3];
  line_view(way->line, node->middle, seen);
  const double aside = greater(fabs(seen[0]) - dot3(way->spread[0], node->half),
                               fabs(seen[1]) - dot3(way->spread[1], node->half));
  const double beyond = greater(way->start - seen[MPM_ALONG], seen[MPM_ALONG] - way->end) -
                        dot3(way->spread[MPM_ALONG], node->half);
  return greater(aside, beyond) <= way->reach;
}

static inline void walk_begin(mpm_walk* way, const mpm_shape* shape, const mpm_line* line,
                              double reach, double start, double end) {
  way->nodes = shape->tree.data;
  way->line = line;
  for (int a = 0; a < 3; a++) {
    for (int b = 0; b < 3; b++) {
      way->spread[a][b] = fabs(line->axes[a][b]);
    }
  }
  way->reach = reach;
  way->start = start;
  way->end = end;
  way->stack[0] = 0;
  way->top = way->nodes && walk_reaches(way, way->nodes);
}

/* NULL after the last. */
static inline const mpm_node* walk_next(mpm_walk* way) {
  while (way->top > 0) {
    const mpm_node* node = &way->nodes[way->stack[--way->top]];
    if (node->count > 0) {
      return node;
    }
    for (int32_t child = node->first; child < node->first + 2; child++) {
      way->stack[way->top] = child;
      way->top += walk_reaches(way, &way->nodes[child]);
    }
  }
  return NULL;
}

#endif
