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

static inline bool walk_reaches(const mpm_walk* walk, const mpm_node* node) {
  double seen[3];
  line_view(walk->line, node->middle, seen);
  const double aside = greater(fabs(seen[0]) - dot3(walk->spread[0], node->half),
                               fabs(seen[1]) - dot3(walk->spread[1], node->half));
  const double beyond = greater(walk->start - seen[MPM_ALONG], seen[MPM_ALONG] - walk->end) -
                        dot3(walk->spread[MPM_ALONG], node->half);
  return greater(aside, beyond) <= walk->reach;
}

static inline void walk_begin(mpm_walk* walk, const mpm_shape* shape, const mpm_line* line,
                              double reach, double start, double end) {
  walk->nodes = shape->tree.data;
  walk->line = line;
  for (int a = 0; a < 3; a++) {
    for (int b = 0; b < 3; b++) {
      walk->spread[a][b] = fabs(line->axes[a][b]);
    }
  }
  walk->reach = reach;
  walk->start = start;
  walk->end = end;
  walk->stack[0] = 0;
  walk->top = walk->nodes && walk_reaches(walk, walk->nodes);
}

/* NULL after the last. */
static inline const mpm_node* walk_next(mpm_walk* walk) {
  while (walk->top > 0) {
    const mpm_node* node = &walk->nodes[walk->stack[--walk->top]];
    if (node->count > 0) {
      return node;
    }
    for (int32_t child = node->first; child < node->first + 2; child++) {
      walk->stack[walk->top] = child;
      walk->top += walk_reaches(walk, &walk->nodes[child]);
    }
  }
  return NULL;
}

#endif
