#include "geometry/rim.h"

#include "geometry/draft.h"
#include "support/progress.h"

#include <stdlib.h>

enum { LONG_RIM = 500 };

typedef struct {
  const double *from, *to;
  int32_t from_vertex, to_vertex;
  int32_t next; /* the next from the same vertex, plus one */
} loose_edge;

static void list_loose(const mpm_draft* draft, const mpm_ridges* ridges, loose_edge* loose) {
  const mpm_facet* facets = draft->shape.facets.data;
  const mpm_label* labels = draft->labels.data;
  const int corners = draft->shape.corners;
  for (int32_t r = 0; r < ridges->count; r++) {
    const mpm_ridge* ridge = &ridges->all[r];
    const mpm_label* label = &labels[ridge->facet];
    const int ends[2] = {ridge->corner, (ridge->corner + 1) % corners};
    const int reversed = corners == 3 && ridge->net * ridge_sense(label, 3, ridge->corner) < 0;
    const int from = ends[reversed];
    const int to = ends[!reversed];
    for (int copy = 0; copy < abs(ridge->net); copy++) {
      const double* start = facets[ridge->facet].at[from];
      if (corners == 3) {
        *loose++ = (loose_edge){start, facets[ridge->facet].at[to], label->vertex[from],
                                label->vertex[to], 0};
      } else {
        *loose++ = ridge->net > 0 ? (loose_edge){.to = start} : (loose_edge){.from = start};
      }
    }
  }
}

static mpm_rim_edge make_edge(const double from[3], const double to[3], int32_t loop) {
  mpm_rim_edge edge = {.loop = loop};
  copy3(from, edge.from);
  copy3(to, edge.to);
  return edge;
}

/* As many edges leave each vertex as reach it, so a walk always comes home. */
static void join_loops(loose_edge* loose, int32_t count, int32_t* leaving, mpm_rim_edge* rim) {
  for (int32_t e = count - 1; e >= 0; e--) {
    loose[e].next = leaving[loose[e].from_vertex];
    leaving[loose[e].from_vertex] = e + 1;
  }
  int32_t loop = 0;
  for (int32_t e = 0; e < count; e++) {
    const int32_t home = loose[e].from_vertex;
    for (int32_t at = home; leaving[at];) {
      const loose_edge* edge = &loose[leaving[at] - 1];
      leaving[at] = edge->next;
      *rim++ = make_edge(edge->from, edge->to, loop);
      at = edge->to_vertex;
      loop += at == home;
    }
  }
}

/* Any pairing is right. The ends come in the tree's order, so this one makes short pairs. */
static void pair_ends(loose_edge* loose, int32_t count, mpm_rim_edge* rim) {
  int32_t waiting = 0;
  int32_t pairs = 0;
  for (int32_t e = 0; e < count; e++) {
    const loose_edge* last = &loose[waiting > 0 ? waiting - 1 : e];
    const double* from = loose[e].from ? loose[e].from : last->from;
    const double* to = loose[e].to ? loose[e].to : last->to;
    if (from && to) {
      rim[pairs] = make_edge(from, to, pairs);
      pairs++;
      waiting--;
    } else {
      loose[waiting++] = loose[e];
    }
  }
}

static void measure_node(const mpm_shape* shape, mpm_rim_node* node) {
  const mpm_rim_edge* rim = shape->rim.data;
  mpm_box box = box_of_nothing();
  for (int32_t e = node->begin; e < node->end; e++) {
    box_include(&box, rim[e].from);
    box_include(&box, rim[e].to);
  }
  between3(box.low, box.high, 0.5, node->middle);
  node->has_chord = shape->dimension == 3 && rim[node->begin].loop == rim[node->end - 1].loop &&
                    squared_distance3(rim[node->begin].from, rim[node->end - 1].to) > 0;
  double squared = 0;
  double swept = 0;
  for (int32_t e = node->begin; e < node->end; e++) {
    mpm_facet fan;
    double normal[3];
    copy3(rim[e].from, fan.at[0]);
    copy3(rim[e].to, fan.at[1]);
    copy3(rim[node->begin].from, fan.at[2]);
    facet_normal(&fan, shape->dimension, normal);
    move3(node->area, 1, normal);
    swept += length3(normal);
    squared = greater(squared, greater(squared_distance3(rim[e].from, node->middle),
                                       squared_distance3(rim[e].to, node->middle)));
  }
  node->radius = sqrt(squared);
  /* The dipole's error goes as its area times its radius over the distance to the dimension's
   * power. Whole loops get less care if the rim is long, as when a mesh is cracked all over. */
  const double careful = pow(100 * swept * node->radius, 1.0 / shape->dimension);
  node->distant = node->has_chord || shape->rim_count < LONG_RIM
                      ? greater(1.5 * node->radius, careful)
                      : 3 * node->radius;
}

/* Halves the edges, but between loops while there are several. */
static int32_t split_place(const mpm_rim_edge* rim, int32_t begin, int32_t end) {
  const int32_t half = begin + (end - begin) / 2;
  for (int32_t away = 0; half - away > begin || half + away < end; away++) {
    if (half - away > begin && rim[half - away].loop != rim[half - away - 1].loop) {
      return half - away;
    }
    if (half + away < end && rim[half + away].loop != rim[half + away - 1].loop) {
      return half + away;
    }
  }
  return half;
}

static void build_tree(const mpm_shape* shape) {
  const mpm_rim_edge* rim = shape->rim.data;
  mpm_rim_node* nodes = shape->rim_tree.data;
  nodes[0] = (mpm_rim_node){.end = (int32_t)shape->rim_count};
  int32_t made = 1;
  for (int32_t n = 0; n < made && !progress_stops_at(n); n++) {
    mpm_rim_node* node = &nodes[n];
    if (node->end - node->begin > LONG_RIM && mpm_progress_poll()) {
      return;
    }
    measure_node(shape, node);
    if (node->end - node->begin > 1) {
      const int32_t place = split_place(rim, node->begin, node->end);
      node->children = made;
      nodes[made++] = (mpm_rim_node){.begin = node->begin, .end = place};
      nodes[made++] = (mpm_rim_node){.begin = place, .end = node->end};
    }
  }
}

static bool make_rim(mpm_draft* draft, mpm_scratch* scratch) {
  mpm_shape* shape = &draft->shape;
  const mpm_ridges ridges =
      mpm_ridges_find(draft->labels.data, shape->count, shape->corners, scratch);
  int32_t count = 0;
  for (int32_t r = 0; r < ridges.count; r++) {
    count += abs(ridges.all[r].net);
  }
  shape->rim_count = shape->dimension == 3 ? count : count / 2;
  if (count == 0) {
    return true;
  }
  const size_t edges = (size_t)shape->rim_count;
  loose_edge* loose = mpm_scratch_take(scratch, count, sizeof *loose);
  int32_t* leaving = mpm_scratch_take(scratch, draft->vertex_count, sizeof *leaving);
  if (!leaving || !mpm_buffer_allocate(draft->memory, &shape->rim, edges * sizeof(mpm_rim_edge)) ||
      !mpm_buffer_allocate(draft->memory, &shape->rim_tree, 2 * edges * sizeof(mpm_rim_node))) {
    return false;
  }
  list_loose(draft, &ridges, loose);
  if (shape->dimension == 3) {
    join_loops(loose, count, leaving, shape->rim.data);
  } else {
    pair_ends(loose, count, shape->rim.data);
  }
  build_tree(shape);
  return true;
}

bool mpm_draft_make_rim(mpm_draft* draft) {
  mpm_scratch scratch = {.memory = draft->memory};
  const bool made = make_rim(draft, &scratch);
  return mpm_scratch_free(&scratch) && made;
}
