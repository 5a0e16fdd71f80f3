/* A collider's SDF and closest-point vectors, at the lattice points near it. */
#include "setup/bricks.h"
#include "support/threads.h"

/* Finding a sample takes about as long as this many particles' steps. */
enum { SAMPLE_COST = 64 };

/* In cells. Nearer than this, rounding would choose a sample's direction. */
#define ON_SURFACE 1e-4F
/* A shorter way is noise, which would keep the bricks of a flat face from being the same. */
#define ROUNDING 1e-10
/* A surface that curves no more than a ball of three cells' radius is within both of these. */
#define CREASE_COSINE 0.75F
#define CREASE_HEIGHT 0.4F
/* In cells. Parallel planes that are further apart are the faces of a thin wall. */
#define THINNEST_WALL 0.02F

/* Of a point in the collider's frame. It is far unless the surface is within `reach` cells. */
static mpm_sample sample_at(const building* job, const double local[3], double reach,
                            bool with_side) {
  const mpm_domain* domain = &job->setup->domain;
  const mpm_shape* shape = &job->collider->shape;
  double point[3];
  bricks_to_user(job, local, point);
  double nearest[3];
  const double distance = mpm_shape_nearest(shape, point, reach * domain->cell_size, nearest);
  if (!isfinite(distance)) {
    return (mpm_sample){{0, 0, 0, (float)COLLIDER_FAR}};
  }
  const bool inner = with_side && (shape->closed ? mpm_shape_contains(shape, point)
                                                 : mpm_shape_winding(shape, point) > 0);
  mpm_sample sample = {{0, 0, 0, (float)((inner ? -distance : distance) / domain->cell_size)}};
  for (int a = 0; a < 3; a++) {
    const double offset = (point[a] - nearest[a]) / domain->cell_size;
    sample.at[a] = fabs(offset) < ROUNDING ? 0 : (float)offset;
  }
  return sample;
}

/* At a point so many cells into a brick. One on the surface takes its vector from just beside it.
 */
static mpm_sample sample_in(const building* job, block_key key, const int within[3], double reach,
                            bool with_side) {
  const double aside[3] = {0.0031, 0.0057, 0.0017};
  double local[3];
  for (int a = 0; a < 3; a++) {
    local[a] = block_key_coordinate(key, a) * BRICK_SIDE + within[a];
  }
  mpm_sample sample = sample_at(job, local, reach, with_side);
  if (fabsf(sample.at[3]) < ON_SURFACE) {
    for (int a = 0; a < 3; a++) {
      local[a] += aside[a];
    }
    sample = sample_at(job, local, reach, with_side);
    const float scale =
        ON_SURFACE * ON_SURFACE / fmaxf(fabsf(sample.at[3]), ON_SURFACE * ON_SURFACE);
    for (int i = 0; i < 4; i++) {
      sample.at[i] *= scale;
    }
  }
  return sample;
}

/* Whether two samples are nearest parts of the surface that are far from one plane. A smooth
 * surface leaves a plane by less than two cells times the angle that it turns through. Classic does
 * not use that, and so takes a thin wall's two faces for one. `from` and `to` are their corners of
 * a cell. */
MPM_INLINE bool are_creased(const float* one, const float* other, int from, int to, bool classic) {
  float agreement = 0;
  float height = 0;
  MPM_UNROLL
  for (int a = 0; a < 3; a++) {
    agreement += one[a] * other[a];
    height += one[a] * (one[a] - other[a] + (float)((to >> a & 1) - (from >> a & 1)));
  }
  if (fabsf(agreement) < CREASE_COSINE * fabsf(one[3] * other[3])) {
    return true;
  }
  if (fabsf(height) <= THINNEST_WALL * fabsf(one[3])) {
    return false;
  }
  const float cosine = agreement / (one[3] * other[3]);
  const float turned = THINNEST_WALL + 2 * sqrtf(cosine * cosine < 1 ? 1 - cosine * cosine : 0);
  const float most = classic || turned > CREASE_HEIGHT ? CREASE_HEIGHT : turned;
  return fabsf(height) > most * fabsf(one[3]);
}

static bool is_creased(const mpm_sample* first, int dimension, bool classic) {
  for (int from = 0; from < 1 << dimension; from++) {
    const float* one = first[sample_corner_offset(from)].at;
    for (int to = 0; one[3] < (float)COLLIDER_FAR && to < 1 << dimension; to++) {
      const float* other = first[sample_corner_offset(to)].at;
      if (to != from && other[3] < (float)COLLIDER_FAR &&
          are_creased(one, other, from, to, classic)) {
        return true;
      }
    }
  }
  return false;
}

static void measure_bricks(const void* context, int64_t begin, int64_t end, int thread) {
  (void)thread;
  const building* job = context;
  const int middle[3] = {BRICK_SIDE / 2, BRICK_SIDE / 2, BRICK_SIDE / 2};
  for (int64_t n = begin; n < end; n++) {
    const block_key key = hash_table_key(&job->keys, n);
    ((mpm_brick*)job->list.data)[n] = (mpm_brick){key,
                                                  -1,
                                                  n < job->solid_count ? (int32_t)n : -1,
                                                  NO_EDGES,
                                                  sample_in(job, key, middle, MARGIN, false).at[3],
                                                  0};
  }
}

static mpm_sample* samples_of(const building* job, const mpm_brick* brick) {
  return (mpm_sample*)job->collider->arrays[COLLIDER_SAMPLES].data +
         brick->samples * job->brick_samples;
}

/* A brick's last samples along each axis are the first of the next. Returns that, if it has any. */
static const mpm_sample* shared_sample(const building* job, block_key key, const int within[3]) {
  const block_key step =
      block_key_of(within[0] / BRICK_SIDE, within[1] / BRICK_SIDE, within[2] / BRICK_SIDE);
  const int32_t number = hash_table_find(&job->keys, key + step);
  const mpm_brick* next = number < 0 ? NULL : (const mpm_brick*)job->list.data + number;
  if (!next || next->samples < 0) {
    return NULL;
  }
  int i = 0;
  for (int a = 2; a >= 0; a--) {
    i = i * BRICK_SAMPLES + within[a] % BRICK_SIDE;
  }
  return samples_of(job, next) + i;
}

/* Sets either a brick's last samples, which need all the bricks' others, or those others. */
static void set_samples(const building* job, const mpm_brick* brick, bool last) {
  mpm_sample* samples = samples_of(job, brick);
  for (int i = 0; i < job->brick_samples; i++) {
    const int within[3] = {i % BRICK_SAMPLES, i / BRICK_SAMPLES % BRICK_SAMPLES,
                           i / BRICK_SAMPLES / BRICK_SAMPLES};
    if (last == (within[0] == BRICK_SIDE || within[1] == BRICK_SIDE || within[2] == BRICK_SIDE)) {
      const mpm_sample* shared = last ? shared_sample(job, brick->key, within) : NULL;
      /* A cell that has a point within the band has all its corners. */
      samples[i] =
          shared ? *shared
                 : sample_in(job, brick->key, within, COLLIDER_BAND + sqrt(job->dimension), true);
    }
  }
}

static void begin_bricks(const void* context, int64_t begin, int64_t end, int thread) {
  (void)thread;
  const building* job = context;
  for (int64_t n = begin; n < end; n++) {
    const mpm_brick* brick = (const mpm_brick*)job->list.data + n;
    if (brick->samples >= 0) {
      set_samples(job, brick, false);
    }
  }
}

static void finish_bricks(const void* context, int64_t begin, int64_t end, int thread) {
  (void)thread;
  const building* job = context;
  for (int64_t n = begin; n < end; n++) {
    mpm_brick* brick = (mpm_brick*)job->list.data + n;
    if (brick->samples < 0) {
      continue;
    }
    set_samples(job, brick, true);
    const mpm_sample* samples = samples_of(job, brick);
    for (int cell = 0; cell < BRICK_SIDE * BRICK_SIDE * (job->dimension == 3 ? BRICK_SIDE : 1);
         cell++) {
      const int first = cell % BRICK_SIDE + (cell / BRICK_SIDE % BRICK_SIDE +
                                             cell / BRICK_SIDE / BRICK_SIDE * BRICK_SAMPLES) *
                                                BRICK_SAMPLES;
      brick->creased |=
          (uint64_t)is_creased(samples + first, job->dimension, job->setup->method == MPM_CLASSIC)
          << cell;
    }
  }
}

bool mpm_bricks_sample(building* job, int64_t threads) {
  mpm_memory* memory = &job->setup->memory;
  const int32_t count = job->keys.count;
  if (!mpm_buffer_allocate(memory, &job->list, (size_t)count * sizeof(mpm_brick))) {
    return false;
  }
  const int useful =
      mpm_useful_threads(threads, job->solid_count * job->brick_samples * SAMPLE_COST);
  if (!mpm_progress_for(useful, count, 16, measure_bricks, job)) {
    return false;
  }
  int32_t sampled = 0;
  for (int32_t n = 0; n < count; n++) {
    mpm_brick* brick = (mpm_brick*)job->list.data + n;
    if ((double)brick->distance < COLLIDER_BAND + 0.5 * BRICK_SIDE * sqrt(job->dimension)) {
      brick->samples = sampled++;
    }
  }
  if (!mpm_buffer_allocate(memory, &job->collider->arrays[COLLIDER_SAMPLES],
                           (size_t)(sampled * job->brick_samples) * sizeof(mpm_sample))) {
    return false;
  }
  return mpm_progress_for(useful, count, 1, begin_bricks, job) &&
         mpm_progress_for(useful, count, 1, finish_bricks, job);
}
