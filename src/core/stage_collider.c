/* Building a collider's bricks: see colliders/collider.h. */
#include "backends/block_table.h"
#include "core/check.h"
#include "core/motion.h"
#include "core/polygon.h"
#include "core/stage.h"
#include "support/parallel.h"

#include <string.h>

enum {
  /* Bricks this far from a solid one exist, so that a grid block can ask once if it is near. */
  NEAR_BRICKS = 2,
  MARGIN = (NEAR_BRICKS + 1) * BRICK_SIDE,
  /* What lies further than this behind a wall touches no node that a particle does. */
  BEHIND_WALLS = 8,
  MOST_EXTENT = (BRICK_SIDE << BLOCK_KEY_BITS) - 4 * MARGIN,
  /* Finding a sample takes about as long as this many particles' steps. */
  SAMPLE_COST = 64
};

/* In voxels. A surface on the face between two fills both, whichever way it was rounded. */
#define VOXEL_OVERLAP 1e-3
/* In cells. Nearer than this, rounding would choose a sample's direction. */
#define ON_SURFACE 1e-4F
/* A surface that curves no more than a ball of three cells' radius is within both of these. */
#define CREASE_COSINE 0.75F
#define CREASE_HEIGHT 0.4F

/* What of a facet can come within the walls, in the collider's frame. */
static void local_facet(const mpm_stage* stage, const mpm_stage_collider* collider, double range,
                        int64_t n, polygon* part) {
  const mpm_domain* domain = &stage->domain;
  const mpm_facet* facet = (const mpm_facet*)collider->shape.facets.data + n;
  part->count = collider->shape.corners;
  for (int i = 0; i < part->count; i++) {
    for (int a = 0; a < 3; a++) {
      part->at[i][a] =
          (facet->at[i][a] - domain->lower[a]) / domain->cell_size - collider->built.anchor[a];
    }
  }
  for (int a = 0; a < domain->dimension && isfinite(range); a++) {
    const double beyond = BEHIND_WALLS + range / domain->cell_size;
    polygon_slice(part, a, -beyond - collider->built.anchor[a],
                  domain->cells[a] + beyond - collider->built.anchor[a], part);
  }
}

mpm_status mpm_stage_anchor_collider(mpm_stage* stage, int32_t number, mpm_error* error) {
  const mpm_domain* domain = &stage->domain;
  mpm_stage_collider* collider = &stage->colliders[number];
  mpm_collider* built = &collider->built;
  *built = collider->motion;
  built->cell_size = domain->cell_size;
  for (int a = 0; a < 3; a++) {
    built->pivot[a] = (built->pivot[a] - domain->lower[a]) / domain->cell_size;
  }
  const double range = mpm_motion_range(built);
  const double far = (double)INFINITY;
  mpm_box box = {{far, far, far}, {-far, -far, -far}};
  double area = 0;
  for (int64_t n = 0; n < collider->shape.count; n++) {
    polygon part;
    local_facet(stage, collider, range, n, &part);
    area += polygon_area(&part, domain->dimension);
    for (int i = 0; i < part.count; i++) {
      const double arm[3] = {part.at[i][0] - built->pivot[0], part.at[i][1] - built->pivot[1],
                             part.at[i][2] - built->pivot[2]};
      collider->radius = fmax(collider->radius, domain->cell_size * mpm_length(arm));
    }
    for (int a = 0; a < 3; a++) {
      polygon_span(&part, a, &box.low[a], &box.high[a]);
    }
  }
  if (box.low[0] > box.high[0]) {
    mpm_error_write(warnings_add(&stage->warnings),
                    "Collider \"%s\" stays wholly outside Bounds, and touches nothing.",
                    collider->name.text);
    return MPM_OK;
  }
  for (int a = 0; a < domain->dimension; a++) {
    if (area > MPM_MAX_COLLIDER_AREA || box.high[a] - box.low[a] > MOST_EXTENT) {
      return MPM_FAIL(
          error, MPM_OVER_LIMIT,
          "It covers %.3g faces of cells and spans %.3g cells, and the limits are %d and "
          "%d. Raise CellSize, or clip it to the part that matters.",
          area, box.high[a] - box.low[a], MPM_MAX_COLLIDER_AREA, MOST_EXTENT);
    }
    /* A whole number, so that a still collider's samples are at the nodes. */
    built->anchor[a] = floor(box.low[a] + 0.01) - MARGIN;
    built->extent[a] = ceil(box.high[a] - built->anchor[a]) + MARGIN;
    built->pivot[a] -= built->anchor[a];
  }
  return MPM_OK;
}

typedef struct {
  mpm_stage* stage;
  mpm_stage_collider* collider;
  int dimension;
  int64_t brick_rows, brick_samples;
  mpm_block_table keys; /* the solid bricks first */
  int32_t solid_count;
  mpm_buffer list; /* mpm_brick, numbered as `keys` */
} building;

/* Makes solid the voxels from `low` to `high` along x, in one row. */
static bool fill_row(building* job, int low, int high, int y, int z) {
  mpm_buffer* voxels = &job->collider->arrays[COLLIDER_VOXELS];
  const size_t bytes = (size_t)job->brick_rows * sizeof(uint32_t);
  for (int x = low / BRICK_VOXELS; x <= high / BRICK_VOXELS; x++) {
    const int64_t brick = block_table_find_or_add(
        &job->keys, &job->stage->memory, block_key_of(x, y / BRICK_VOXELS, z / BRICK_VOXELS));
    if (brick < 0 || !mpm_buffer_grow(&job->stage->memory, voxels, (size_t)(brick + 1) * bytes)) {
      return false;
    }
    uint32_t* rows = (uint32_t*)voxels->data + brick * job->brick_rows;
    if (brick == job->solid_count) {
      memset(rows, 0, bytes);
      job->solid_count++;
    }
    const int first = low - x * BRICK_VOXELS;
    const int after = (x + 1) * BRICK_VOXELS - 1 - high;
    rows[z % BRICK_VOXELS * BRICK_VOXELS + y % BRICK_VOXELS] |=
        (~0U << (first > 0 ? first : 0)) & (~0U >> (after > 0 ? after : 0));
  }
  return true;
}

typedef struct {
  int low, high;
} voxel_span;

/* Empty if the polygon is. */
static voxel_span voxels_along(const polygon* part, int axis) {
  double low = (double)INFINITY;
  double high = -low;
  polygon_span(part, axis, &low, &high);
  return part->count == 0 ? (voxel_span){0, -1}
                          : (voxel_span){(int)(low * CELL_VOXELS - VOXEL_OVERLAP),
                                         (int)(high * CELL_VOXELS + VOXEL_OVERLAP)};
}

static void voxel_slice(const polygon* part, int axis, int voxel, polygon* slice) {
  polygon_slice(part, axis, (voxel - VOXEL_OVERLAP) / CELL_VOXELS,
                (voxel + 1 + VOXEL_OVERLAP) / CELL_VOXELS, slice);
}

static bool fill_facet(building* job, const polygon* facet) {
  const voxel_span planes = voxels_along(facet, 2);
  for (int z = planes.low; z <= planes.high; z++) {
    polygon plane;
    voxel_slice(facet, 2, z, &plane);
    const voxel_span rows = voxels_along(&plane, 1);
    for (int y = rows.low; y <= rows.high; y++) {
      polygon row;
      voxel_slice(&plane, 1, y, &row);
      const voxel_span span = voxels_along(&row, 0);
      if (span.low <= span.high && !fill_row(job, span.low, span.high, y, z)) {
        return false;
      }
    }
  }
  return true;
}

static bool find_bricks(building* job) {
  const double range = mpm_motion_range(&job->collider->built);
  for (int64_t n = 0; n < job->collider->shape.count && job->collider->built.extent[0] > 0; n++) {
    polygon part;
    local_facet(job->stage, job->collider, range, n, &part);
    if (!fill_facet(job, &part)) {
      return false;
    }
  }
  const int side = 2 * NEAR_BRICKS + 1;
  for (int32_t solid = 0; solid < job->solid_count; solid++) {
    for (int n = 0; n < side * side * (job->dimension == 3 ? side : 1); n++) {
      const block_key step = block_key_of(n % side - NEAR_BRICKS, n / side % side - NEAR_BRICKS,
                                          job->dimension == 3 ? n / side / side - NEAR_BRICKS : 0);
      if (block_table_find_or_add(&job->keys, &job->stage->memory,
                                  block_table_key(&job->keys, solid) + step) < 0) {
        return false;
      }
    }
  }
  return true;
}

/* Of a point in the collider's frame. It is far unless the surface is within `reach` cells. */
static mpm_sample sample_at(const building* job, const double local[3], double reach,
                            bool with_side) {
  const mpm_domain* domain = &job->stage->domain;
  const mpm_shape* shape = &job->collider->shape;
  double point[3] = {0, 0, 0};
  for (int a = 0; a < job->dimension && a < 3; a++) {
    point[a] = domain->lower[a] + domain->cell_size * (job->collider->built.anchor[a] + local[a]);
  }
  double nearest[3];
  const double distance = mpm_shape_nearest(shape, point, reach * domain->cell_size, nearest);
  if (!isfinite(distance)) {
    return (mpm_sample){{0, 0, 0, (float)COLLIDER_FAR}};
  }
  const bool inner = with_side && (shape->closed ? mpm_shape_contains(shape, point)
                                                 : mpm_shape_winding(shape, point) > 0);
  mpm_sample sample = {{0, 0, 0, (float)((inner ? -distance : distance) / domain->cell_size)}};
  for (int a = 0; a < 3; a++) {
    sample.at[a] = (float)((point[a] - nearest[a]) / domain->cell_size);
  }
  return sample;
}

/* At a point so many cells into a brick. One on the surface takes its way from just beside it. */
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

/* Whether two of a cell's corners are nearest parts of the surface that are far from one plane. */
static bool is_creased(const mpm_sample* first, int dimension) {
  for (int pair = 0; pair < 1 << 2 * dimension; pair++) {
    const int corners[2] = {pair >> dimension, pair & ((1 << dimension) - 1)};
    const float* one = first[sample_corner_offset(corners[0])].at;
    const float* other = first[sample_corner_offset(corners[1])].at;
    float agreement = 0;
    float height = 0;
    for (int a = 0; a < 3; a++) {
      agreement += one[a] * other[a];
      height +=
          one[a] * (one[a] - other[a] + (float)((corners[1] >> a & 1) - (corners[0] >> a & 1)));
    }
    const bool known = fmaxf(one[3], other[3]) < (float)COLLIDER_FAR;
    if (known && (fabsf(agreement) < CREASE_COSINE * fabsf(one[3] * other[3]) ||
                  fabsf(height) > CREASE_HEIGHT * fabsf(one[3]))) {
      return true;
    }
  }
  return false;
}

static void measure_bricks(const void* context, int64_t begin, int64_t end, int thread) {
  (void)thread;
  const building* job = context;
  const int middle[3] = {BRICK_SIDE / 2, BRICK_SIDE / 2, BRICK_SIDE / 2};
  for (int64_t n = begin; n < end; n++) {
    const block_key key = block_table_key(&job->keys, n);
    ((mpm_brick*)job->list.data)[n] =
        (mpm_brick){key, -1, n < job->solid_count ? (int32_t)n : -1,
                    sample_in(job, key, middle, MARGIN, false).at[3], 0};
  }
}

static void sample_bricks(const void* context, int64_t begin, int64_t end, int thread) {
  (void)thread;
  const building* job = context;
  for (int64_t n = begin; n < end; n++) {
    mpm_brick* brick = (mpm_brick*)job->list.data + n;
    if (brick->samples < 0) {
      continue;
    }
    mpm_sample* samples = (mpm_sample*)job->collider->arrays[COLLIDER_SAMPLES].data +
                          brick->samples * job->brick_samples;
    for (int i = 0; i < job->brick_samples; i++) {
      const int within[3] = {i % BRICK_SAMPLES, i / BRICK_SAMPLES % BRICK_SAMPLES,
                             i / BRICK_SAMPLES / BRICK_SAMPLES};
      /* A cell that has a point within the band has all its corners. */
      samples[i] = sample_in(job, brick->key, within, COLLIDER_BAND + sqrt(job->dimension), true);
    }
    for (int cell = 0; cell < BRICK_SIDE * BRICK_SIDE * (job->dimension == 3 ? BRICK_SIDE : 1);
         cell++) {
      const int first = cell % BRICK_SIDE + (cell / BRICK_SIDE % BRICK_SIDE +
                                             cell / BRICK_SIDE / BRICK_SIDE * BRICK_SAMPLES) *
                                                BRICK_SAMPLES;
      brick->creased |= (uint64_t)is_creased(samples + first, job->dimension) << cell;
    }
  }
}

static bool make_samples(building* job, int64_t threads) {
  mpm_memory* memory = &job->stage->memory;
  const int32_t count = job->keys.count;
  if (!mpm_buffer_allocate(memory, &job->list, (size_t)count * sizeof(mpm_brick))) {
    return false;
  }
  const int useful =
      mpm_useful_threads(threads, job->solid_count * job->brick_samples * SAMPLE_COST);
  mpm_parallel_for(useful, count, measure_bricks, job);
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
  mpm_parallel_for(useful, count, sample_bricks, job);
  return true;
}

static bool make_table(const building* job) {
  mpm_collider* built = &job->collider->built;
  built->table_bits = 1;
  while ((int64_t)1 << built->table_bits < 3 * (int64_t)job->keys.count) {
    built->table_bits++;
  }
  mpm_buffer* table = &job->collider->arrays[COLLIDER_BRICKS];
  if (!mpm_buffer_allocate(&job->stage->memory, table, sizeof(mpm_brick) << built->table_bits)) {
    return false;
  }
  mpm_brick* slots = memset(table->data, 0xff, table->bytes);
  for (int i = 0; i < COLLIDER_ARRAYS; i++) {
    built->arrays[i].data = job->collider->arrays[i].data;
    built->arrays[i].bytes = job->collider->arrays[i].bytes;
  }
  for (int32_t n = 0; n < job->keys.count; n++) {
    const mpm_brick* brick = (const mpm_brick*)job->list.data + n;
    slots[collider_slot(built, brick->key)] = *brick;
  }
  return true;
}

mpm_status mpm_stage_build_collider(mpm_stage* stage, int32_t number, int64_t threads,
                                    mpm_error* error) {
  const bool solid = stage->domain.dimension == 3;
  building job = {.stage = stage,
                  .collider = &stage->colliders[number],
                  .dimension = stage->domain.dimension,
                  .brick_rows = solid ? BRICK_VOXELS * BRICK_VOXELS : BRICK_VOXELS,
                  .brick_samples =
                      (int64_t)BRICK_SAMPLES * BRICK_SAMPLES * (solid ? BRICK_SAMPLES : 1)};
  const bool built = find_bricks(&job) && make_samples(&job, threads) && make_table(&job);
  mpm_block_table_free(&job.keys, &stage->memory);
  mpm_buffer_free(&stage->memory, &job.list);
  return built ? MPM_OK : mpm_memory_failure(&stage->memory, error);
}
