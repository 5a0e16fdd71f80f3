/* A shape in the making, and the stages that mend it. Each returns false if memory ran out or it
 * was cancelled. */
#ifndef MPM_GEOMETRY_DRAFT_H
#define MPM_GEOMETRY_DRAFT_H

#include "geometry/scratch.h"
#include "geometry/tree.h"

/* Points this near, as a part of the shape's diagonal, are one: some ten roundings of a float. */
#define MPM_WELD_TOLERANCE 1e-6
/* Of a smaller shape, the powers of lengths that we take would underflow. */
#define MPM_MIN_DIAGONAL 1e-25

/* The `part` of a facet that is to go. */
enum { MPM_DROPPED = -1 };

/* What the order of the corners, as given, says of the inside. */
typedef enum {
  MPM_ORDER_HINTS,   /* a part within another is a cavity if it faces the other way */
  MPM_ORDER_UNKNOWN, /* a loop within another is a hole */
  MPM_ORDER_RIGHT
} mpm_order;

typedef struct {
  mpm_shape shape;
  mpm_buffer labels; /* an mpm_label for each facet, once welded */
  int32_t vertex_count;
  mpm_order order;
  double diagonal;
  mpm_memory* memory;
} mpm_draft;

/* Where facets meet: an edge of triangles, or an end of segments. */
typedef struct {
  int32_t uses;
  int32_t net;          /* forward uses less backward ones: 0 where the facets agree */
  int32_t facet, other; /* its first use, and the facet of its last */
  int32_t corner;
} mpm_ridge;

typedef struct {
  mpm_ridge* all;
  int32_t count;
} mpm_ridges;

/* 1 if the facet's ridge at this corner runs forward, and -1 if not. */
static inline int ridge_sense(const mpm_label* label, int corners, int corner) {
  const bool forward =
      corners == 3 ? label->vertex[corner] < label->vertex[(corner + 1) % 3] : corner == 1;
  return forward ? 1 : -1;
}

/* In the order of their first facets. There are none if memory ran out or it was cancelled. */
mpm_ridges mpm_ridges_find(const mpm_label* labels, int64_t count, int corners,
                           mpm_scratch* scratch);

typedef struct {
  int64_t loose;  /* ridges of one facet */
  int64_t forked; /* of three, five and so on */
  int64_t all;
} mpm_ridge_counts;

bool mpm_draft_count_ridges(const mpm_draft* draft, mpm_ridge_counts* counts);

void mpm_draft_free(mpm_draft* draft);
void mpm_draft_flip(mpm_draft* draft, int64_t facet);
/* Removes the facets that are marked as dropped. */
void mpm_draft_sift(mpm_draft* draft);
/* Makes room for more facets, and returns the first, or NULL. The count is the caller's to raise.
 */
mpm_facet* mpm_draft_room(mpm_draft* draft, int64_t more);
/* Appends the mesh's triangles, if `corners` is 3, or else its segments. */
bool mpm_draft_add(mpm_draft* draft, const mpm_mesh* mesh, int corners);
bool mpm_draft_add_segment(mpm_draft* draft, const double from[3], const double to[3]);
/* Fills a new draft with the outline of the mesh's triangles, as seen along z. */
bool mpm_draft_outline(mpm_draft* draft, const mpm_mesh* mesh);
/* Fills a new draft with the segments that stand for the mesh in 2D. */
bool mpm_draft_flatten(mpm_draft* draft, const mpm_mesh* mesh, mpm_mesh_use use);

/* Joins points within this part of the diagonal, labels the facets, and drops those of no size. */
bool mpm_draft_weld(mpm_draft* draft, double tolerance);
/* Welds again, more widely, if most of a large mesh's facets have come apart. */
bool mpm_draft_close_cracks(mpm_draft* draft);
/* Keeps one of each facet, and none of a wall between two solids. */
bool mpm_draft_drop_repeats(mpm_draft* draft);
/* Turns facets to agree with their neighbours, across cracks too, and labels the parts. */
bool mpm_draft_agree(mpm_draft* draft);
/* Turns whole parts to face out of the material. It needs the tree, and makes the rim. */
bool mpm_draft_face_outward(mpm_draft* draft);
bool mpm_draft_make_rim(mpm_draft* draft);

/* How many stretches of the rim the winding number at a point is summed over. */
int64_t mpm_shape_rim_terms(const mpm_shape* shape, const double point[3]);
/* These fail if questions about it would take too long. The second needs the tree and the rim. */
mpm_status mpm_shape_check_layers(const mpm_shape* shape, mpm_error* error);
mpm_status mpm_shape_check_tangle(const mpm_shape* shape, mpm_mesh_use use, mpm_error* error);

#endif
