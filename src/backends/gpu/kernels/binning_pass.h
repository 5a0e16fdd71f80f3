/* Making bins. Items are keyed and sorted, and each run of equal keys becomes a bin. At the start
 * of a subframe the items are particles. Within one they are only the (bin, direction) pairs, far
 * fewer, and each particle is then moved once. */
#ifndef MPM_BACKENDS_GPU_KERNELS_BINNING_PASS_H
#define MPM_BACKENDS_GPU_KERNELS_BINNING_PASS_H

#include "backends/gpu/kernels/sort_pass.h"
#include "backends/gpu/kernels/storage.h"

GPU_KERNEL(key_particles, no_memory) {
  FOR_ITEMS(id, pass->particle_count) {
    const mpm_site site = pass->sites[id];
    coordinates block;
    FOR_AXES(a) {
      block.at[a] = block_of_node(site.node[a], MPM_DIM);
    }
    set_item(pass, id, bin_key_of(pass, &block, site.body));
  }
}

/* Returns the direction that a former particle goes in, and sets its place there. */
GPU_FUNCTION int former_move(const mpm_gpu_pass* pass, int64_t i, vector* place) {
  *place = vector_load(packed_from(pass, pass->spare_packed, 0, i));
  return (int)place_move_to_core(place);
}

/* A group for each former bin. */
GPU_KERNEL(count_moves, label_counts) {
  const int64_t bin = gpu_group();
  shared->of[gpu_lane()] = 0;
  gpu_barrier();
  const int64_t end = pass->former_bins.start[bin + 1];
  for (int64_t i = (int64_t)pass->former_bins.start[bin] + gpu_lane(); i < end; i += LANES) {
    vector place;
    gpu_atomic_add(&shared->of[former_move(pass, i, &place)], 1);
  }
  gpu_barrier();
  FOR_SHARED(direction, DIRECTIONS) {
    const uint64_t from = pass->former_bins.keys[bin];
    coordinates block = bin_key_block(pass, from);
    FOR_AXES(a) {
      block.at[a] += direction_step(direction, a, MPM_DIM);
    }
    pass->moves[bin * DIRECTIONS + direction] = shared->of[direction];
    set_item(pass, bin * DIRECTIONS + direction,
             shared->of[direction] > 0 ? bin_key_of(pass, &block, bin_key_body(pass, from))
                                       : no_bin_key(pass));
  }
}

/* Leaves what the scans turn into `runs` and `ends`. */
GPU_KERNEL(mark_runs, no_memory) {
  FOR_ITEMS(i, pass->items.count) {
    pass->items.runs[i] = begins_a_run(pass, i);
    if (pass->moves) {
      pass->items.ends[i] = pass->moves[pass->items.origins[i]];
    }
  }
}

GPU_KERNEL(make_bins, no_memory) {
  const mpm_gpu_bin_report unknown = {~0U, -1, 0, 0, 0};
  FOR_ITEMS(i, pass->items.count) {
    const int32_t start = pass->moves && i > 0 ? pass->items.ends[i - 1] : (int32_t)i;
    if (pass->moves) {
      pass->moves[pass->items.origins[i]] = start;
    }
    if (begins_a_run(pass, i)) {
      const int32_t bin = pass->items.runs[i] - 1;
      pass->bins.keys[bin] = pass->items.keys[i];
      pass->bins.start[bin] = start;
      pass->reports[bin] = unknown;
    }
    if (i == 0) {
      pass->bins.start[pass->bins.count] = pass->particle_count;
    }
  }
}

/* Sets `order`, with a group for each former bin. */
GPU_KERNEL(list_moves, dispenser) {
  const int64_t bin = gpu_group();
  FOR_SHARED(direction, DIRECTIONS) {
    dispenser_begin(shared, direction, pass->moves[bin * DIRECTIONS + direction]);
  }
  const int64_t end = pass->former_bins.start[bin + 1];
  for (int64_t first = pass->former_bins.start[bin]; first < end; first += LANES) {
    const int64_t i = first + gpu_lane();
    vector place;
    const int32_t to = dispense(shared, i < end ? former_move(pass, i, &place) : -1);
    if (i < end) {
      pass->order[to] = (int32_t)i;
    }
  }
}

/* Which of its block's cells a particle of `order` is in. Within a subframe it sets the place. */
GPU_FUNCTION int cell_in_core(const mpm_gpu_pass* pass, int64_t from, vector* place) {
  *place = vector_splat(0);
  if (pass->moves) {
    former_move(pass, from, place);
  }
  int cell = 0;
  FOR_AXES(a) {
    const int node = pass->moves ? (int)real_floor(place->at[a]) : pass->sites[from].node[a];
    cell += ((node + CORE_REACH) & (BLOCK_SIDE - 1)) << (a * BLOCK_SHIFT);
  }
  return cell;
}

typedef struct {
  int32_t counts[BLOCK_NODES];
  dispenser places;
} cell_sort;

/* Puts a bin's particles in it, sorted by cell. At the start of a subframe that is only their rows'
 * numbers. */
GPU_KERNEL(fill_bins, cell_sort) {
  const int32_t start = pass->bins.start[gpu_group()];
  const int64_t end = pass->bins.start[gpu_group() + 1];
  FOR_SHARED(cell, BLOCK_NODES) {
    shared->counts[cell] = 0;
  }
  gpu_barrier();
  for (int64_t i = (int64_t)start + gpu_lane(); i < end; i += LANES) {
    vector place;
    gpu_atomic_add(&shared->counts[cell_in_core(pass, pass->order[i], &place)], 1);
  }
  gpu_barrier();
  FOR_SHARED(cell, BLOCK_NODES) {
    int32_t first = start;
    for (int earlier = 0; earlier < cell; earlier++) {
      first += shared->counts[earlier];
    }
    dispenser_begin(&shared->places, cell, first);
  }
  for (int64_t first = start; first < end; first += LANES) {
    const bool active = first + gpu_lane() < end;
    const int32_t from = pass->order[active ? first + gpu_lane() : first];
    vector place;
    const int cell = cell_in_core(pass, from, &place);
    const int32_t to = dispense(&shared->places, active ? cell : -1);
    if (active && pass->moves) {
      vector_store(packed_at(pass, 0, to), &place);
      state_copy(packed_at(pass, 0, to), packed_from(pass, pass->spare_packed, 0, from),
                 PACKED_MASS, PACKED_STATE + pass->kept_numbers);
    }
    if (active) {
      *packed_id(pass, pass->packed, to) =
          pass->moves ? *packed_id(pass, pass->spare_packed, from) : from;
    }
  }
}

#endif
