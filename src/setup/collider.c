/* Building a collider's bricks: see model/collider.h. */
#include "scene/motion.h"
#include "setup/bricks.h"
#include "support/check.h"

#include <string.h>

enum {
  /* What lies further than this behind a wall touches no node that a particle does. */
  BEHIND_WALLS = 8,
  MAX_EXTENT = (BRICK_SIDE << BLOCK_KEY_BITS) - 4 * MARGIN
};

/* What of a facet can come within the walls, in the collider's frame. */
static void local_facet(const mpm_setup* setup, const mpm_setup_collider* collider, double range,
                        int64_t n, polygon* part) {
  const mpm_domain* domain = &setup->domain;
  const mpm_facet* facet = (const mpm_facet*)collider->shape.facets.data + n;
  part->count = collider->shape.corners;
  for (int i = 0; i < part->count; i++) {
    for (int a = 0; a < 3; a++) {
      part->at[i][a] =
          (facet->at[i][a] - domain->lower[a]) / domain->cell_size - collider->built.anchor[a];
    }
  }
  for (int a = 0; a < domain->dimension && a < 3 && isfinite(range); a++) {
    const double beyond = BEHIND_WALLS + range / domain->cell_size;
    polygon_slice(part, a, -beyond - collider->built.anchor[a],
                  domain->cells[a] + beyond - collider->built.anchor[a], part);
  }
}

mpm_status mpm_setup_anchor_collider(mpm_setup* setup, int32_t number, mpm_error* error) {
  const mpm_domain* domain = &setup->domain;
  mpm_setup_collider* collider = &setup->colliders[number];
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
  for (int64_t n = 0; n < collider->shape.count && !progress_stops_at(n); n++) {
    polygon part;
    local_facet(setup, collider, range, n, &part);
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
    mpm_error_write(warnings_add(&setup->warnings),
                    "Collider \"%s\" stays wholly outside Bounds, and touches nothing. Move it or "
                    "them, or take it out of the scene.",
                    collider->name.text);
    return MPM_OK;
  }
  for (int a = 0; a < domain->dimension && a < 3; a++) {
    if (area > MPM_MAX_COLLIDER_AREA || box.high[a] - box.low[a] > MAX_EXTENT) {
      return MPM_FAIL(
          error, MPM_OVER_LIMIT,
          "It covers %.3g faces of cells and spans %.3g cells, and the limits are %d and "
          "%d. Raise CellSize, or clip it to the part that matters.",
          area, box.high[a] - box.low[a], MPM_MAX_COLLIDER_AREA, MAX_EXTENT);
    }
    /* A whole number, so that a still collider's samples are at the nodes. */
    built->anchor[a] = floor(box.low[a] + 0.01) - MARGIN;
    built->extent[a] = ceil(box.high[a] - built->anchor[a]) + MARGIN;
    built->pivot[a] -= built->anchor[a];
  }
  return MPM_OK;
}

static bool for_each_facet(building* job, bool (*visit)(building*, const polygon*)) {
  const double range = mpm_motion_range(&job->collider->built);
  for (int64_t n = 0; n < job->collider->shape.count && job->collider->built.extent[0] > 0; n++) {
    polygon part;
    local_facet(job->setup, job->collider, range, n, &part);
    if (progress_stops_at(n) || !visit(job, &part)) {
      return false;
    }
  }
  return true;
}

static bool add_bricks_near_solid_ones(building* job) {
  const int side = 2 * NEAR_BRICKS + 1;
  for (int32_t solid = 0; solid < job->solid_count; solid++) {
    if (mpm_progress_poll()) {
      return false;
    }
    for (int n = 0; n < side * side * (job->dimension == 3 ? side : 1); n++) {
      const block_key step = block_key_of(n % side - NEAR_BRICKS, n / side % side - NEAR_BRICKS,
                                          job->dimension == 3 ? n / side / side - NEAR_BRICKS : 0);
      if (hash_table_find_or_add(&job->keys, &job->setup->memory,
                                 hash_table_key(&job->keys, solid) + step) < 0) {
        return false;
      }
    }
  }
  return true;
}

/* The collider takes over the bricks, and the slots that find them. */
static bool make_table(building* job) {
  if (job->keys.count == 0 && !mpm_hash_table_reserve(&job->keys, &job->setup->memory, 1)) {
    return false;
  }
  mpm_collider* built = &job->collider->built;
  built->slot_bits = job->keys.slot_bits;
  job->collider->arrays[COLLIDER_BRICKS] = job->list;
  job->collider->arrays[COLLIDER_SLOTS] = job->keys.slots;
  job->list = job->keys.slots = (mpm_buffer){0};
  for (int i = 0; i < COLLIDER_ARRAYS; i++) {
    built->arrays[i].data = job->collider->arrays[i].data;
    built->arrays[i].bytes = job->collider->arrays[i].bytes;
  }
  return true;
}

mpm_status mpm_setup_build_collider(mpm_setup* setup, int32_t number, int64_t threads,
                                    mpm_error* error) {
  const bool solid = setup->domain.dimension == 3;
  building job = {.setup = setup,
                  .collider = &setup->colliders[number],
                  .dimension = setup->domain.dimension,
                  .brick_rows = brick_voxel_rows(setup->domain.dimension),
                  .brick_samples =
                      (int64_t)BRICK_SAMPLES * BRICK_SAMPLES * (solid ? BRICK_SAMPLES : 1)};
  const bool built =
      for_each_facet(&job, mpm_bricks_fill_facet) && add_bricks_near_solid_ones(&job) &&
      mpm_bricks_sample(&job, threads) &&
      (setup->method == MPM_CLASSIC || for_each_facet(&job, mpm_bricks_find_edges)) &&
      mpm_bricks_pack_edges(&job) && mpm_bricks_share_twins(&job) && make_table(&job);
  mpm_hash_table_free(&job.keys, &setup->memory);
  mpm_buffer_free(&setup->memory, &job.list);
  return built ? MPM_OK : mpm_memory_failure(&setup->memory, error);
}

bool mpm_setup_near_collider(const mpm_setup* setup, const double point[3], double reach) {
  bool near = false;
  for (int32_t n = 0; n < setup->collider_count && !near; n++) {
    const mpm_pose pose = collider_pose(&setup->colliders[n].motion, 0);
    double local[3];
    pose_to_local(&pose, point, local);
    near = mpm_shape_is_near(&setup->colliders[n].shape, local, reach);
  }
  return near;
}
