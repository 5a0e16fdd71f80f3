/* The voxels that cover a collider's surface. */
#include "setup/bricks.h"

#include <string.h>

/* In voxels. A surface on the face between two fills both, whichever way it was rounded. */
#define VOXEL_OVERLAP 1e-3

/* Makes solid the voxels from `low` to `high` along x, in one row. */
static bool fill_row(building* job, int low, int high, int y, int z) {
  mpm_buffer* voxels = &job->collider->arrays[COLLIDER_VOXELS];
  const size_t bytes = (size_t)job->brick_rows;
  for (int x = low / BRICK_VOXELS; x <= high / BRICK_VOXELS; x++) {
    const int64_t brick = hash_table_find_or_add(
        &job->keys, &job->setup->memory, block_key_of(x, y / BRICK_VOXELS, z / BRICK_VOXELS));
    if (brick < 0 || !mpm_buffer_grow(&job->setup->memory, voxels, (size_t)(brick + 1) * bytes)) {
      return false;
    }
    uint8_t* rows = (uint8_t*)voxels->data + brick * job->brick_rows;
    if (brick == job->solid_count) {
      memset(rows, 0, bytes);
      job->solid_count++;
    }
    const int last = high < (x + 1) * BRICK_VOXELS ? high : (x + 1) * BRICK_VOXELS - 1;
    for (int first = low > x * BRICK_VOXELS ? low : x * BRICK_VOXELS; first <= last;) {
      const int end = (first / CELL_VOXELS + 1) * CELL_VOXELS;
      const unsigned voxel[3] = {(unsigned)first, (unsigned)y, (unsigned)z};
      rows[voxel_row(job->dimension, voxel)] |=
          (uint8_t)(0xff << first % CELL_VOXELS & 0xff >> (last < end ? end - 1 - last : 0));
      first = end;
    }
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

bool mpm_bricks_fill_facet(building* job, const polygon* facet) {
  const voxel_span planes = voxels_along(facet, 2);
  for (int z = planes.low; z <= planes.high; z++) {
    if (z % BRICK_VOXELS == 0 && mpm_progress_poll()) {
      return false;
    }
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
