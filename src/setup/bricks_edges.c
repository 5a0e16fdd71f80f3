/* A collider's convex edges, as the grid sees them: see physics/contact/retraction.h.
 *
 * A facet's side is on one if no surface lies a little past it. That needs no connectivity, takes
 * a small fillet for an edge, and leaves out a joint or a crack. */
#include "setup/bricks.h"

#include "math/vector3.h"

/* In cells. A narrower face might keep no row of nodes when both its edges were retracted. */
#define MIN_FACE_WIDTH 2.25
/* In cells: how far it may curve away over that width. */
#define FACE_CURVING 0.5
/* Pieces that are nearer than this, and alike, are one. */
#define SAME_PIECE 0.25F
#define SAME_DIRECTION 0.9F

/* One side of a facet, in the collider's frame. */
typedef struct {
  double middle[3], outward[3], normal[3];
} piece;

/* The point so many cells from its middle. */
static void piece_point(const piece* own, double out, double up, double point[3]) {
  copy3(own->middle, point);
  move3(point, out, own->outward);
  move3(point, up, own->normal);
}

static bool surface_is_near(const building* job, const piece* own, double out, double up,
                            double reach) {
  double point[3];
  piece_point(own, out, up, point);
  bricks_to_user(job, point, point);
  return mpm_shape_is_near(&job->collider->shape, point, reach * job->setup->domain.cell_size);
}

/* They all exist within NEAR_BRICKS of the surface. */
static mpm_brick* brick_at(const building* job, const double point[3]) {
  const block_key key = block_key_of((int)point[0] / BRICK_SIDE, (int)point[1] / BRICK_SIDE,
                                     (int)point[2] / BRICK_SIDE);
  return (mpm_brick*)job->list.data + hash_table_find(&job->keys, key);
}

static bool are_alike(const mpm_edge* one, const mpm_edge* other) {
  float apart = 0;
  float outward = 0;
  float normal = 0;
  for (int a = 0; a < 3; a++) {
    apart += (one->middle[a] - other->middle[a]) * (one->middle[a] - other->middle[a]);
    outward += one->outward[a] * other->outward[a];
    normal += one->normal[a] * other->normal[a];
  }
  return apart < SAME_PIECE * SAME_PIECE && fminf(outward, normal) > SAME_DIRECTION;
}

static bool add_to_octant(building* job, const double point[3], mpm_edge edge) {
  int32_t* first = &brick_at(job, point)->edges[brick_octant(point)];
  mpm_buffer* edges = &job->collider->arrays[COLLIDER_EDGES];
  for (int32_t n = *first; n >= 0; n = ((const mpm_edge*)edges->data)[n].next) {
    if (are_alike(&edge, (const mpm_edge*)edges->data + n)) {
      return true;
    }
  }
  if (!mpm_buffer_grow(&job->setup->memory, edges, (size_t)(job->edge_count + 1) * sizeof edge)) {
    return false;
  }
  edge.next = *first;
  *first = job->edge_count++;
  ((mpm_edge*)edges->data)[*first] = edge;
  return true;
}

static bool add_piece(building* job, const piece* own, double side) {
  mpm_edge edge;
  for (int a = 0; a < 3; a++) {
    edge.middle[a] = (float)own->middle[a];
    edge.outward[a] = (float)own->outward[a];
    edge.normal[a] = (float)(side * own->normal[a]);
  }
  /* Its reach spans three octants at most. */
  for (int direction = 0; direction < (job->dimension == 2 ? 9 : 27); direction++) {
    double point[3] = {0, 0, 0};
    double squared = 0;
    for (int a = 0, steps = direction; a < job->dimension && a < 3; a++, steps /= 3) {
      point[a] = OCTANT_SIDE * (floor(own->middle[a] / OCTANT_SIDE) + steps % 3 - 0.5);
      const double off = fmax(fabs(point[a] - own->middle[a]) - 0.5 * OCTANT_SIDE, 0);
      squared += off * off;
    }
    if (squared < EDGE_REACH * EDGE_REACH && !add_to_octant(job, point, edge)) {
      return false;
    }
  }
  return true;
}

static bool try_piece(building* job, const piece* own) {
  double probe[3];
  piece_point(own, EDGE_PROBE, 0, probe);
  /* Most of a fine mesh is smooth, which the samples tell sooner than the mesh does. */
  if (!(brick_at(job, own->middle)->creased || brick_at(job, probe)->creased) ||
      surface_is_near(job, own, EDGE_PROBE, 0, EDGE_CLEARANCE) ||
      !surface_is_near(job, own, -MIN_FACE_WIDTH - FACE_CURVING, 0, FACE_CURVING)) {
    return true;
  }
  /* On its hollow side the next face rises over this one, and in a joint another faces it. */
  for (int side = -1; side <= 1; side += 2) {
    if (!surface_is_near(job, own, -0.1, 0.5 * side, 0.4) &&
        !surface_is_near(job, own, 0, EDGE_PROBE * side, EDGE_CLEARANCE) &&
        !add_piece(job, own, side)) {
      return false;
    }
  }
  return true;
}

static bool try_ends(building* job, const polygon* segment) {
  for (int n = 0; n < segment->count; n++) {
    piece own;
    copy3(segment->at[n], own.middle);
    subtract3(own.middle, segment->at[(n + 1) % segment->count], own.outward);
    if (length3(own.outward) > 0) {
      normalize3(own.outward);
      cross3(own.outward, (const double[3]){0, 0, 1}, own.normal);
      if (!try_piece(job, &own)) {
        return false;
      }
    }
  }
  return true;
}

static bool try_sides(building* job, const polygon* facet) {
  piece own;
  polygon_vector_area(facet, own.normal);
  if (!(length3(own.normal) > 0)) {
    return true;
  }
  normalize3(own.normal);
  for (int n = 0; n < facet->count; n++) {
    const double* next = facet->at[(n + 1) % facet->count];
    double side[3];
    subtract3(next, facet->at[n], side);
    cross3(side, own.normal, own.outward);
    const int pieces = (int)ceil(length3(own.outward) / EDGE_PIECE);
    normalize3(own.outward);
    for (int i = 0; i < pieces; i++) {
      between3(facet->at[n], next, (i + 0.5) / pieces, own.middle);
      if (!try_piece(job, &own)) {
        return false;
      }
    }
  }
  return true;
}

bool mpm_bricks_find_edges(building* job, const polygon* facet) {
  return job->dimension == 2 ? try_ends(job, facet) : try_sides(job, facet);
}

bool mpm_bricks_pack_edges(building* job) {
  mpm_buffer* edges = &job->collider->arrays[COLLIDER_EDGES];
  mpm_buffer packed = {0};
  if (!mpm_buffer_allocate(&job->setup->memory, &packed,
                           (size_t)job->edge_count * sizeof(mpm_edge))) {
    return false;
  }
  const mpm_edge* from = edges->data;
  mpm_edge* to = packed.data;
  int32_t count = 0;
  for (int64_t list = 0; count < job->edge_count; list++) {
    int32_t* link = &((mpm_brick*)job->list.data)[list / BRICK_OCTANTS].edges[list % BRICK_OCTANTS];
    for (; *link >= 0; link = &to[count++].next) {
      to[count] = from[*link];
      *link = count;
    }
  }
  mpm_buffer_free(&job->setup->memory, edges);
  *edges = packed;
  return true;
}
