/* Asking the colliders' bricks where their surfaces are. Not for SIMD. */
#ifndef MPM_COLLIDERS_SHELL_H
#define MPM_COLLIDERS_SHELL_H

#include "colliders/pose.h"
#include "kernels/block.h"

/* How a point lies to the nearest surface. */
typedef struct {
  vector normal; /* of unit length, from the surface to the point */
  scalar distance;
  int32_t region; /* twice the collider's number, and 1 more on its inner side */
} bearing;

/* The brick that a point of the collider's frame is in, or NULL. */
MPM_INLINE const mpm_brick* shell_brick(const mpm_collider* collider, mpm_point local,
                                        coordinates* cell) {
  int brick[3] = {0, 0, 0};
  FOR_AXES(a) {
    if (!(local.at[a] >= 0 && local.at[a] < collider->extent[a])) {
      return NULL;
    }
    cell->at[a] = (int)((unsigned)local.at[a] % BRICK_SIDE);
    brick[a] = (int)((unsigned)local.at[a] / BRICK_SIDE);
  }
  return collider_brick(collider, block_key_of(brick[0], brick[1], brick[2]));
}

/* Whether a collider may have a known distance at any node of the block. */
MPM_INLINE bool colliders_near_block(const mpm_collider_set* set, const coordinates* block) {
  const double half = 0.5 * (BLOCK_SIDE - 1);
  mpm_point middle = {{0, 0, 0}};
  FOR_AXES(a) {
    middle.at[a] = block->at[a] * BLOCK_SIDE - MPM_FIRST_NODE + half;
  }
  for (int n = 0; n < set->count; n++) {
    const mpm_point local = pose_to_local(&set->poses[n].now, middle);
    coordinates cell;
    const mpm_brick* brick = shell_brick(&set->colliders[n], local, &cell);
    if (brick) {
      double squared = 0;
      FOR_AXES(a) {
        const double off = cell.at[a] + (local.at[a] - floor(local.at[a])) - 0.5 * BRICK_SIDE;
        squared += off * off;
      }
      if ((double)brick->distance - sqrt(squared) < COLLIDER_BAND + half * sqrt((double)MPM_DIM)) {
        return true;
      }
    }
  }
  return false;
}

/* The way from the surface is linear near a plane, through both its sides, so it interpolates
 * exactly. Midway between two surfaces it passes through zero too; but there it converges, and the
 * interpolated distance serves in its place. The normal is left as that way, not of unit length. */
MPM_INLINE bearing shell_interpolate(const mpm_collider* collider, mpm_point local) {
  bearing found = {vector_splat(0), S(COLLIDER_FAR), 0};
  coordinates cell;
  const mpm_brick* brick = shell_brick(collider, local, &cell);
  if (!brick || brick->samples < 0) {
    return found;
  }
  const int strides[3] = {1, BRICK_SAMPLES, BRICK_SAMPLES * BRICK_SAMPLES};
  const mpm_sample* first = (const mpm_sample*)collider->arrays[COLLIDER_SAMPLES].data +
                            (int64_t)brick->samples * strides[MPM_DIM - 1] * BRICK_SAMPLES;
  float within[MPM_DIM];
  FOR_AXES(a) {
    first += (ptrdiff_t)cell.at[a] * strides[a];
    within[a] = (float)(local.at[a] - (int)local.at[a]);
  }
  mpm_sample sum = {{0, 0, 0, 0}};
  float spread = 0;
  MPM_UNROLL
  for (int corner = 0; corner < 1 << MPM_DIM; corner++) {
    const mpm_sample sample =
        first[(corner & 1) + (corner >> 1 & 1) * strides[1] + (corner >> 2) * strides[2]];
    float weight = 1;
    FOR_AXES(a) {
      weight *= corner >> a & 1 ? within[a] : 1 - within[a];
      spread += corner >> a & 1 ? sample.at[a] : -sample.at[a];
    }
    MPM_UNROLL
    for (int i = 0; i < 4; i++) {
      sum.at[i] += weight * sample.at[i];
    }
  }
  FOR_AXES(a) {
    found.normal.at[a] = S(sum.at[a]);
  }
  const scalar sampled = S(fabsf(sum.at[3]));
  const scalar length = real_sqrt(vector_dot(&found.normal, &found.normal));
  found.distance = spread < 0 || sampled > S(COLLIDER_BAND) ? real_max(length, sampled) : length;
  found.region = sum.at[3] < 0;
  return found;
}

/* In the collider's frame. A point on the surface takes the side of one a little way off. */
MPM_INLINE bearing shell_bearing(const mpm_collider* collider, mpm_point local) {
  const scalar aside[3] = {S(0.031), S(0.057), S(0.017)};
  const scalar shortest = S(1e-3);
  bearing found = shell_interpolate(collider, local);
  scalar length = real_sqrt(vector_dot(&found.normal, &found.normal));
  if (length < shortest && found.distance < S(COLLIDER_BAND)) {
    FOR_AXES(a) {
      local.at[a] += (double)aside[a];
    }
    found.normal = shell_interpolate(collider, local).normal;
    length = real_sqrt(vector_dot(&found.normal, &found.normal));
  }
  const scalar inverse = 1 / real_max(length, S(1e-20));
  FOR_AXES(a) {
    found.normal.at[a] *= inverse;
  }
  return found;
}

/* Of a point in cells from the lower corner. Past the band the distance is COLLIDER_BAND. */
MPM_INLINE bearing colliders_bearing(const mpm_collider_set* set, mpm_point point) {
  bearing nearest = {vector_splat(0), S(COLLIDER_BAND), 0};
  for (int n = 0; n < set->count; n++) {
    const mpm_pose* pose = &set->poses[n].now;
    const bearing found = shell_bearing(&set->colliders[n], pose_to_local(pose, point));
    if (found.distance < nearest.distance) {
      nearest.distance = found.distance;
      nearest.region = 2 * n + found.region;
      FOR_AXES(a) {
        nearest.normal.at[a] = 0;
        FOR_AXES(b) {
          nearest.normal.at[a] += S(pose->turn[a][b]) * found.normal.at[b];
        }
      }
    }
  }
  return nearest;
}

#endif
