/* The colliders' signed distance fields (SDF). Not for SIMD. */
#ifndef MPM_PHYSICS_CONTACT_SDF_H
#define MPM_PHYSICS_CONTACT_SDF_H

#include "math/quad.h"
#include "physics/block.h"
#include "physics/contact/pose.h"

/* In cells: a distance that rounding could have made. */
#define SDF_SLIGHT 1e-3
/* In cells: how far the samples may misplace a curved surface. */
#define SDF_ERROR 0.06
/* The same at the worst, on a ball of a few cells. */
#define SDF_WORST_ERROR 0.125
/* In cells: a closest-point vector so short that the same error would rotate it. */
#define SDF_SHORT 0.2

/* How a point lies to the nearest surface. */
typedef struct {
  vector normal; /* of unit length, from the surface to the point */
  scalar distance;
  int32_t region; /* twice the collider's number, and 1 more on its inner side */
} sdf_value;

MPM_INLINE void point_of(const vector* place, double point[3]) {
  point[2] = 0;
  FOR_AXES(a) {
    point[a] = (double)place->at[a];
  }
}

MPM_INLINE vector pose_turn(const mpm_pose* pose, const vector* local) {
  vector world = vector_splat(0);
  FOR_AXES(a) {
    FOR_AXES(b) {
      world.at[a] += S(pose->rotation[a][b]) * local->at[b];
    }
  }
  return world;
}

/* `rate` is dx / dt. */
MPM_INLINE vector pose_velocity(const mpm_poses* poses, const double point[3], double rate) {
  if (!poses->moves) {
    return vector_splat(0);
  }
  double travel[3];
  poses_travel(poses, point, travel);
  vector velocity;
  FOR_AXES(a) {
    velocity.at[a] = S(travel[a] * rate);
  }
  return velocity;
}

/* The brick that a point of the collider's frame is in, or NULL. */
MPM_INLINE const mpm_brick* sdf_brick(const mpm_collider* collider, const double local[3],
                                      coordinates* cell) {
  int brick[3] = {0, 0, 0};
  FOR_AXES(a) {
    if (!(local[a] >= 0 && local[a] < collider->extent[a])) {
      return NULL;
    }
    cell->at[a] = (int)((unsigned)local[a] % BRICK_SIDE);
    brick[a] = (int)((unsigned)local[a] / BRICK_SIDE);
  }
  return collider_brick(collider, block_key_of(brick[0], brick[1], brick[2]));
}

/* A bit for each collider that may have a known distance at a node of the block. */
MPM_INLINE uint32_t colliders_near_block(const mpm_collider_set* set, const coordinates* block) {
  const double half = 0.5 * (BLOCK_SIDE - 1);
  double middle[3] = {0, 0, 0};
  FOR_AXES(a) {
    middle[a] = block->at[a] * BLOCK_SIDE - MPM_FIRST_NODE + half;
  }
  uint32_t near = 0;
  for (int n = 0; n < set->count; n++) {
    double local[3];
    pose_to_local(&set->poses[n].now, middle, local);
    coordinates cell;
    const mpm_brick* brick = sdf_brick(&set->colliders[n], local, &cell);
    if (brick) {
      double squared = 0;
      FOR_AXES(a) {
        const double off = cell.at[a] + (local[a] - floor(local[a])) - 0.5 * BRICK_SIDE;
        squared += off * off;
      }
      const double min = (double)brick->distance - sqrt(squared) - half * sqrt((double)MPM_DIM);
      near |= (uint32_t)(min < COLLIDER_BAND) << n;
    }
  }
  return near;
}

MPM_MOSTLY_INLINE bool voxel_is_solid(const mpm_collider* collider, const double local[3]) {
  coordinates cell;
  const mpm_brick* brick = sdf_brick(collider, local, &cell);
  if (!brick || brick->voxels < 0) {
    return false;
  }
  unsigned voxel[3] = {0, 0, 0};
  FOR_AXES(a) {
    voxel[a] = (unsigned)(local[a] * CELL_VOXELS);
  }
  const int64_t row = brick->voxels * brick_voxel_rows(MPM_DIM) + voxel_row(MPM_DIM, voxel);
  const uint8_t bits = ((const uint8_t*)collider->arrays[COLLIDER_VOXELS].data)[row];
  return bits >> voxel[0] % CELL_VOXELS & 1;
}

/* A point in a cell of samples. */
typedef struct {
  const mpm_sample* first; /* or NULL far from the surface */
  scalar within[MPM_DIM];
  bool creased;
} sample_cell;

/* The closest-point vector is linear near a plane, through both its sides, so it interpolates
 * exactly. Midway between two surfaces it passes through zero too; but there it converges, and the
 * interpolated distance serves in its place. The normal is left as that vector, not of unit length.
 */
MPM_INLINE sdf_value sdf_interpolate(const sample_cell* cell) {
  quad values[1 << MPM_DIM];
  MPM_UNROLL
  for (int corner = 0; corner < 1 << MPM_DIM; corner++) {
    const mpm_sample sample = cell->first[sample_corner_offset(corner)];
    values[corner] = quad_of(S(sample.at[0]), S(sample.at[1]), S(sample.at[2]), S(sample.at[3]));
  }
  scalar spread = 0;
  FOR_AXES(a) {
    quad rise = quad_of(0, 0, 0, 0);
    MPM_UNROLL
    for (int corner = 0; corner < 1 << MPM_DIM; corner++) {
      rise = corner >> a & 1
                 ? quad_plus(rise, 1, quad_plus(values[corner], -1, values[corner ^ 1 << a]))
                 : rise;
    }
    spread += rise.at[a];
  }
  FOR_AXES(a) {
    MPM_UNROLL
    for (int n = 0; n < 1 << (MPM_DIM - a); n += 2) {
      values[n / 2] =
          quad_plus(quad_scaled(values[n], 1 - cell->within[a]), cell->within[a], values[n + 1]);
    }
  }
  const quad sum = values[0];
  sdf_value found;
  FOR_AXES(a) {
    found.normal.at[a] = sum.at[a];
  }
  const scalar sampled = real_max(sum.at[3], -sum.at[3]);
  const scalar length = real_sqrt(vector_dot(&found.normal, &found.normal));
  found.distance = spread < 0 || sampled > S(COLLIDER_BAND) ? real_max(length, sampled) : length;
  found.region = sum.at[3] < 0;
  return found;
}

/* For a short vector: the samples' own directions, each turned to the first one's side. */
MPM_INLINE void sdf_straighten(const sample_cell* cell, sdf_value* found) {
  vector sum = vector_splat(0);
  MPM_ROLLED
  for (int corner = 0; corner < 1 << MPM_DIM; corner++) {
    const mpm_sample sample = cell->first[sample_corner_offset(corner)];
    scalar weight = 1 / S(fabsf(sample.at[3]));
    float agreement = 0;
    FOR_AXES(a) {
      weight *= corner >> a & 1 ? cell->within[a] : 1 - cell->within[a];
      agreement += sample.at[a] * cell->first->at[a];
    }
    FOR_AXES(a) {
      sum.at[a] += (agreement < 0 ? -weight : weight) * S(sample.at[a]);
    }
  }
  const scalar height = vector_dot(&sum, &found->normal);
  found->distance = real_max(height, -height);
  FOR_AXES(a) {
    found->normal.at[a] = height < 0 ? -sum.at[a] : sum.at[a];
  }
}

/* Interpolation rounds a crease off, and so puts what lies in a hollow corner on the wrong side.
 * But each sample knows a tangent plane. This takes the nearest that is solid below the point. */
MPM_OUT_OF_LINE void sdf_sharpen(const mpm_collider* collider, const sample_cell* cell,
                                 const double local[3], sdf_value* found) {
  /* A plane that is much further is not what is nearest: that is an edge. */
  scalar nearest = real_min(found->distance + S(0.5), S(COLLIDER_BAND));
  MPM_ROLLED
  for (int corner = 0; corner < 1 << MPM_DIM; corner++) {
    const mpm_sample sample = cell->first[sample_corner_offset(corner)];
    const scalar inverse = 1 / S(fabsf(sample.at[3]));
    vector normal;
    scalar height = 0;
    FOR_AXES(a) {
      normal.at[a] = S(sample.at[a]) * inverse;
      height += normal.at[a] * (S(sample.at[a]) + cell->within[a] - S(corner >> a & 1));
    }
    const scalar distance = real_max(height, -height);
    double foot[3] = {local[0], local[1], local[2]};
    FOR_AXES(a) {
      foot[a] -= (double)(height * normal.at[a]);
    }
    if (distance < nearest - S(SDF_SLIGHT) && inverse > S(2 / COLLIDER_FAR) &&
        voxel_is_solid(collider, foot)) {
      found->distance = nearest = distance;
      found->region = (sample.at[3] < 0) != (height < 0);
      FOR_AXES(a) {
        found->normal.at[a] = height < 0 ? -normal.at[a] : normal.at[a];
      }
    }
  }
}

/* Whether the surface lies ahead along the normal and not behind, by the voxels, which are sure. A
 * point that is clear of them goes by those beside its own. */
MPM_OUT_OF_LINE bool faces_the_surface(const mpm_collider* collider, const double local[3],
                                       const sdf_value* found) {
  const bool clear = !voxel_is_solid(collider, local);
  if (!clear && !(found->distance < S(SDF_ERROR))) {
    return false;
  }
  scalar ahead = 0;
  MPM_ROLLED
  for (int side = 0; side < (clear ? 2 * MPM_DIM : 2); side++) {
    double probe[3] = {local[0], local[1], local[2]};
    const scalar sign = side % 2 ? -1 : 1;
    scalar along = 0;
    FOR_AXES(a) {
      const scalar direction = sign * (clear ? S(a == side / 2) : found->normal.at[a]);
      probe[a] += (clear ? 1.0 / CELL_VOXELS : SDF_ERROR) * (double)direction;
      along += direction * found->normal.at[a];
    }
    ahead += voxel_is_solid(collider, probe) ? along : 0;
  }
  return ahead > 0;
}

/* For a point in the collider's frame. */
MPM_INLINE sample_cell sdf_locate(const mpm_collider* collider, const double local[3]) {
  sample_cell cell = {NULL, {0}, false};
  coordinates index;
  const mpm_brick* brick = sdf_brick(collider, local, &index);
  if (!brick || brick->samples < 0) {
    return cell;
  }
  int64_t first = brick->samples;
  int bit = 0;
  MPM_UNROLL
  for (int a = MPM_DIM - 1; a >= 0; a--) {
    first = first * BRICK_SAMPLES + index.at[a];
    bit = bit * BRICK_SIDE + index.at[a];
    cell.within[a] = S(local[a] - (int)local[a]);
  }
  cell.first = (const mpm_sample*)collider->arrays[COLLIDER_SAMPLES].data + first;
  cell.creased = brick->creased >> bit & 1;
  return cell;
}

/* Takes what sdf_interpolate found. A point on the surface takes the side of a sample's. */
MPM_INLINE sdf_value sdf_refine(const mpm_collider* collider, const sample_cell* cell,
                                const double local[3], sdf_value found) {
  if (cell->creased) {
    sdf_sharpen(collider, cell, local, &found);
  } else if (found.distance < S(SDF_SHORT)) {
    sdf_straighten(cell, &found);
  }
  const scalar inverse =
      1 / real_max(real_sqrt(vector_dot(&found.normal, &found.normal)), S(1e-20));
  FOR_AXES(a) {
    found.normal.at[a] *= inverse;
  }
  if (found.distance < S(SDF_WORST_ERROR) && faces_the_surface(collider, local, &found)) {
    found.region ^= 1;
    FOR_AXES(a) {
      found.normal.at[a] = -found.normal.at[a];
    }
  }
  return found;
}

/* In the collider's frame. */
MPM_MOSTLY_INLINE sdf_value sdf_at(const mpm_collider* collider, const double local[3]) {
  const sdf_value far = {vector_splat(0), S(COLLIDER_FAR), 0};
  const sample_cell cell = sdf_locate(collider, local);
  return cell.first ? sdf_refine(collider, &cell, local, sdf_interpolate(&cell)) : far;
}

MPM_INLINE sdf_value sdf_past_the_band(void) {
  const sdf_value none = {vector_splat(0), S(COLLIDER_BAND), 0};
  return none;
}

/* Takes what was found in collider n's frame, if that is nearer. */
MPM_INLINE void sdf_take_nearer(const mpm_collider_set* set, int n, const sdf_value* found,
                                sdf_value* nearest) {
  if (found->distance < nearest->distance) {
    nearest->distance = found->distance;
    nearest->region = 2 * n + found->region;
    nearest->normal = pose_turn(&set->poses[n].now, &found->normal);
  }
}

/* Of a point in cells from the lower corner. */
MPM_INLINE sdf_value colliders_sdf(const mpm_collider_set* set, const double point[3]) {
  sdf_value nearest = sdf_past_the_band();
  for (int n = 0; n < set->count; n++) {
    if (set->distant >> n & 1) {
      continue;
    }
    double local[3];
    pose_to_local(&set->poses[n].now, point, local);
    const sdf_value found = sdf_at(&set->colliders[n], local);
    sdf_take_nearer(set, n, &found, &nearest);
  }
  return nearest;
}

#endif
