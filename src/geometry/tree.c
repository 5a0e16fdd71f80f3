#include "geometry/tree.h"
#include "support/progress.h"

#include <float.h>

enum {
  LEAF_FACETS = 4,
  POLLED_FACETS = 256,
  /* Below this the facets are halved by number, which bounds the depth. */
  SPATIAL_DEPTH = MPM_TREE_DEPTH - 34
};

/* A facet's stand-in while they are sorted, from the shape's lower corner. */
typedef struct {
  double middle[3];
  int32_t facet;
} token;

/* Parts the tokens at the middle of their longest extent, and returns how many come first. */
static int32_t split(token* tokens, int32_t count) {
  mpm_box box = box_of_nothing();
  for (int32_t t = 0; t < count; t++) {
    box_include(&box, tokens[t].middle);
  }
  double size[3];
  subtract3(box.high, box.low, size);
  const int axis = largest_axis(size);
  /* Off the very middle, where a symmetric mesh has facets that rounding would send either way. */
  const double plane = box.low[axis] + 0.500173 * size[axis];
  int32_t below = 0;
  for (int32_t t = 0; t < count; t++) {
    const token moved = tokens[t];
    tokens[t] = tokens[below];
    tokens[below] = moved;
    below += moved.middle[axis] < plane;
  }
  return below > 0 && below < count ? below : count / 2;
}

/* Returns the number of nodes, or 0 if memory ran out or it was cancelled. */
static int32_t branch(mpm_shape* shape, token* tokens, mpm_memory* memory) {
  struct pending {
    int32_t node, first, count, depth;
  } stack[MPM_TREE_DEPTH] = {{0, 0, (int32_t)shape->count, 0}};
  int32_t made = 1;
  for (int top = 1; top > 0;) {
    const size_t needed = (size_t)(made > shape->count / 2 ? made : shape->count / 2) + 2;
    if (!mpm_buffer_grow(memory, &shape->tree, needed * sizeof(mpm_node))) {
      return 0;
    }
    const struct pending at = stack[--top];
    if (at.count > POLLED_FACETS && mpm_progress_poll()) {
      return 0;
    }
    mpm_node* node = (mpm_node*)shape->tree.data + at.node;
    if (at.count <= LEAF_FACETS) {
      *node = (mpm_node){.first = at.first, .count = at.count};
      continue;
    }
    const int32_t below =
        at.depth < SPATIAL_DEPTH ? split(tokens + at.first, at.count) : at.count / 2;
    *node = (mpm_node){.first = made};
    stack[top++] = (struct pending){made + 1, at.first + below, at.count - below, at.depth + 1};
    stack[top++] = (struct pending){made, at.first, below, at.depth + 1};
    made += 2;
  }
  return made;
}

/* Follows each cycle of the permutation, so as to need no second copy of the facets. */
static bool reorder(mpm_facet* facets, mpm_label* labels, token* tokens, int32_t count) {
  for (int32_t start = 0; start < count; start++) {
    int32_t at = start;
    while (tokens[at].facet != start) {
      if (progress_stops_at(at)) {
        return false;
      }
      const int32_t from = tokens[at].facet;
      const mpm_facet facet = facets[at];
      facets[at] = facets[from];
      facets[from] = facet;
      if (labels) {
        const mpm_label label = labels[at];
        labels[at] = labels[from];
        labels[from] = label;
      }
      tokens[at].facet = at;
      at = from;
    }
    tokens[at].facet = at;
  }
  return true;
}

static void fit_boxes(const mpm_shape* shape, int32_t node_count) {
  const mpm_facet* facets = shape->facets.data;
  mpm_node* nodes = shape->tree.data;
  /* More than the rounding of any test against a box. */
  const double padding = 8 * DBL_EPSILON * (length3(shape->low) + length3(shape->high));
  for (int32_t n = node_count - 1; n >= 0 && !progress_stops_at(n); n--) {
    mpm_node* node = &nodes[n];
    mpm_box box =
        box_of_facets(facets + (node->count ? node->first : 0), node->count, shape->corners);
    for (int c = 0; c < (node->count ? 0 : 4); c++) {
      const mpm_node* child = &nodes[node->first + c / 2];
      double corner[3];
      copy3(child->middle, corner);
      move3(corner, c % 2 ? 1 : -1, child->half);
      box_include(&box, corner);
    }
    for (int a = 0; a < 3; a++) {
      node->middle[a] = (box.low[a] + box.high[a]) / 2;
      node->half[a] = (box.high[a] - box.low[a]) / 2 + padding;
    }
  }
}

bool mpm_tree_build(mpm_shape* shape, mpm_label* labels, mpm_memory* memory) {
  mpm_facet* facets = shape->facets.data;
  const mpm_box bounds = box_of_facets(facets, shape->count, shape->corners);
  copy3(bounds.low, shape->low);
  copy3(bounds.high, shape->high);
  mpm_buffer storage = {0};
  if (!mpm_buffer_allocate(memory, &storage, (size_t)shape->count * sizeof(token))) {
    return false;
  }
  token* tokens = storage.data;
  for (int32_t f = 0; f < shape->count; f++) {
    facet_middle(&facets[f], shape->corners, tokens[f].middle);
    move3(tokens[f].middle, -1, shape->low);
    tokens[f].facet = f;
  }
  const int32_t node_count = branch(shape, tokens, memory);
  const bool built = node_count > 0 && reorder(facets, labels, tokens, (int32_t)shape->count);
  if (built) {
    fit_boxes(shape, node_count);
  }
  mpm_buffer_free(memory, &storage);
  return built && !mpm_progress_poll();
}
