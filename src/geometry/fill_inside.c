#include "geometry/lattice.h"
#include "geometry/measure.h"
#include "math/random.h"
#include "support/error.h"
#include "support/progress.h"

typedef struct {
  const mpm_shape* shape;
  mpm_lattice lattice;
  uint64_t seed;
} interior;

static mpm_verdict judge(const void* context, const double centre[3], double radius) {
  const mpm_shape* shape = ((const interior*)context)->shape;
  if (mpm_shape_is_near(shape, centre, radius)) {
    return MPM_SOME;
  }
  const double winding = fabs(mpm_shape_winding(shape, centre));
  /* Away from the facets the winding number is harmonic. It changes fastest in the mouth of a hole,
   * by about the distance moved over twice the distance to the rim. */
  const double clearance = 0.6 * radius / lesser(fabs(winding - 0.5), 0.5);
  if (shape->rim_count > 0 && mpm_shape_is_near(shape, centre, clearance)) {
    return MPM_SOME;
  }
  return winding > 0.5 ? MPM_ALL : MPM_NONE;
}

static bool wants(const void* context, const double point[3]) {
  return mpm_shape_contains(((const interior*)context)->shape, point);
}

static void place(const void* context, const int32_t index[3], bool is_deep, double particle[3]) {
  const interior* inside = context;
  mpm_lattice_point(&inside->lattice, index, particle);
  if (inside->seed == 0) {
    return;
  }
  const uint64_t bits = random_bits_at(inside->seed, index);
  double moved[3];
  for (int a = 0; a < 3; a++) {
    const double chance = (double)(bits >> 21 * a & 0x1fffff) * 0x1p-21;
    moved[a] = particle[a] + (chance - 0.5) / 2 * inside->lattice.step[a];
  }
  if (is_deep || mpm_shape_contains(inside->shape, moved)) {
    copy3(moved, particle);
  }
}

mpm_status mpm_fill_inside(const mpm_shape* shape, const mpm_box* box, double spacing,
                           uint64_t seed, mpm_part part, int threads, mpm_memory* memory,
                           mpm_filling* filling, mpm_error* error) {
  *filling = (mpm_filling){0};
  const mpm_box overlap = mpm_shape_overlap(shape, box);
  const double volume = mpm_shape_volume(shape, box, MPM_FINE_SAMPLES);
  MPM_TRY(mpm_progress_check(error));
  interior inside = {.shape = shape, .seed = seed};
  const mpm_chooser chooser = {judge, wants, place, &inside};
  MPM_TRY(mpm_lattice_span(shape->dimension, &overlap, spacing, volume, part, memory,
                           &inside.lattice, error));
  MPM_TRY(mpm_lattice_fill(&inside.lattice, &chooser, threads, memory, filling, error));
  filling->each = filling->count > 0 ? volume / (double)filling->count : 0;
  filling->whole = volume;
  filling->clipped = mpm_shape_overhang(shape, box) > MPM_FLUSH * spacing;
  return MPM_OK;
}
