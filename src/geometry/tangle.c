/* Refusing a heap of faces, in which every question costs as much as looking at all of them. */
#include "geometry/draft.h"
#include "geometry/line.h"
#include "geometry/samples.h"
#include "support/progress.h"

enum {
  SAMPLES = 32,
  MAX_FACES_CROSSED = 500,
  MAX_SEGMENTS_CROSSED = 2000,
  MAX_OPEN_EDGES = 3000,
  /* Between each two crossings, a line that measures a volume takes those and the open edges. */
  MAX_PRODUCT = 20000
};

typedef struct {
  const mpm_shape* shape;
  double crossings, open_edges; /* means over the samples */
} tangle;

static double probe(void* context, const mpm_sample* sample) {
  tangle* found = context;
  const mpm_shape* shape = found->shape;
  double normal[3];
  facet_normal((const mpm_facet*)shape->facets.data + sample->facet, shape->corners, normal);
  const mpm_line line = mpm_line_make(shape->dimension, sample->point, normal);
  mpm_crossings behind;
  mpm_crossings ahead;
  mpm_line_through(shape, &line, sample->facet, &behind, &ahead);
  found->crossings += (double)(behind.count + 1 + ahead.count) / SAMPLES;
  found->open_edges += (double)mpm_shape_rim_terms(shape, sample->point) / SAMPLES;
  return 0;
}

/* Lines cross a surface in proportion to its area (Cauchy and Crofton), and cross a box twice. */
mpm_status mpm_shape_check_layers(const mpm_shape* shape, mpm_error* error) {
  const mpm_box box = box_of_facets(shape->facets.data, shape->count, shape->corners);
  double size[3];
  subtract3(box.high, box.low, size);
  const bool solid = shape->dimension == 3;
  const double half_box =
      solid ? size[0] * size[1] + size[1] * size[2] + size[2] * size[0] : size[0] + size[1];
  const double crossings = mpm_surface_area(&(mpm_surface){.shape = shape}) / half_box;
  const int max = solid ? MAX_FACES_CROSSED : MAX_SEGMENTS_CROSSED;
  if (crossings > max) {
    return MPM_FAIL(error, MPM_OVER_LIMIT,
                    "It is too tangled: a line through it crosses about %.0f faces, and the limit "
                    "is %d. Keep only its outer surface.",
                    crossings, max);
  }
  return MPM_OK;
}

mpm_status mpm_shape_check_tangle(const mpm_shape* shape, mpm_mesh_use use, mpm_error* error) {
  if (shape->rim_count == 0) {
    return MPM_OK;
  }
  tangle found = {.shape = shape};
  (void)mpm_surface_integral(&(mpm_surface){.shape = shape}, SAMPLES, probe, &found);
  MPM_TRY(mpm_progress_check(error));
  const double to_fill = greater(MAX_PRODUCT / found.crossings - found.crossings, 0);
  const double max = use == MPM_AS_REGION ? lesser(MAX_OPEN_EDGES, to_fill) : MAX_OPEN_EDGES;
  if (found.open_edges > max) {
    return MPM_FAIL(error, MPM_OVER_LIMIT,
                    "It is too tangled: a line through it crosses about %.0f faces, and each is "
                    "near about %.0f open edges, where the limit is %.0f. Join its faces into one "
                    "closed surface, or one that does not cross itself.",
                    found.crossings, found.open_edges, max);
  }
  return MPM_OK;
}
