/* The kernels of binning. Items are keyed and sorted, and each run of equal keys becomes a bin or a
 * grid block. At the start of a subframe the items are particles. Within one they are only the
 * (bin, direction) pairs, far fewer, and each particle is then moved once. */
#ifndef MPM_BACKENDS_GPU_KERNELS_SORT_PASS_H
#define MPM_BACKENDS_GPU_KERNELS_SORT_PASS_H

#include "backends/gpu/kernels/storage.h"

GPU_FUNCTION void set_item(const mpm_gpu_pass* pass, int64_t i, uint64_t key) {
  pass->items.keys[i] = key;
  pass->items.origins[i] = (int32_t)i;
}

GPU_KERNEL(key_particles) {
  FOR_ITEMS(id, pass.particle_count) {
    const mpm_site site = pass.sites[id];
    coordinates block;
    FOR_AXES(a) {
      block.at[a] = block_of_node(site.node[a], MPM_DIM);
    }
    set_item(&pass, id, bin_key_of(&pass, &block, site.body));
  }
}

GPU_KERNEL(key_tiles) {
  FOR_ITEMS(i, pass.items.count) {
    const uint64_t bin = pass.bins.keys[i / TILE_CORNERS];
    coordinates block = bin_key_block(&pass, bin);
    FOR_AXES(a) {
      block.at[a] += (int)(i >> a & 1);
    }
    set_item(&pass, i, grid_key_of(&pass, &block, bin_key_body(&pass, bin)));
  }
}

typedef struct {
  int32_t of[WARP];
} by_direction;

GPU_KERNEL(count_moves) {
  GPU_SHARED(by_direction, counts);
  const int64_t bin = gpu_warp();
  const int lane = gpu_lane();
  counts->of[lane] = 0;
  gpu_barrier();
  const int64_t end = pass.former_bins.start[bin + 1];
  for (int64_t i = (int64_t)pass.former_bins.start[bin] + lane; i < end; i += WARP) {
    vector place = packed_load(&pass, pass.former_packed, i).place;
    gpu_atomic_add(&counts->of[(int)place_move_to_core(&place)], 1);
  }
  gpu_barrier();
  if (lane < DIRECTIONS) {
    const uint64_t from = pass.former_bins.keys[bin];
    coordinates block = bin_key_block(&pass, from);
    FOR_AXES(a) {
      block.at[a] += direction_step(lane, a, MPM_DIM);
    }
    pass.moves[bin * DIRECTIONS + lane] = counts->of[lane];
    set_item(&pass, bin * DIRECTIONS + lane,
             counts->of[lane] > 0 ? bin_key_of(&pass, &block, bin_key_body(&pass, from))
                                  : no_bin_key(&pass));
  }
}

GPU_FUNCTION bool begins_a_run(const mpm_gpu_pass* pass, int64_t i) {
  const uint64_t key = pass->items.keys[i];
  return key != no_bin_key(pass) && (i == 0 || key != pass->items.keys[i - 1]);
}

/* Leaves what the scans turn into `runs` and `ends`. */
GPU_KERNEL(mark_runs) {
  FOR_ITEMS(i, pass.items.count) {
    pass.items.runs[i] = begins_a_run(&pass, i);
    if (pass.moves) {
      pass.items.ends[i] = pass.moves[pass.items.origins[i]];
    }
  }
}

GPU_KERNEL(make_bins) {
  FOR_ITEMS(i, pass.items.count) {
    const int32_t start = pass.moves && i > 0 ? pass.items.ends[i - 1] : (int32_t)i;
    if (pass.moves) {
      pass.moves[pass.items.origins[i]] = start;
    } else {
      packed_ids(&pass, pass.packed)[i] = pass.items.origins[i];
    }
    if (begins_a_run(&pass, i)) {
      const int32_t bin = pass.items.runs[i] - 1;
      pass.bins.keys[bin] = pass.items.keys[i];
      pass.bins.start[bin] = start;
      pass.reach[bin] = ~0U;
    }
    if (i == 0) {
      pass.bins.start[pass.bins.count] = pass.particle_count;
    }
  }
}

/* Particles that go the same way keep their order. */
GPU_KERNEL(move_particles) {
  GPU_SHARED(by_direction, next);
  const int64_t bin = gpu_warp();
  const int lane = gpu_lane();
  next->of[lane] = lane < DIRECTIONS ? pass.moves[bin * DIRECTIONS + lane] : 0;
  const int64_t end = pass.former_bins.start[bin + 1];
  for (int64_t first = pass.former_bins.start[bin]; first < end; first += WARP) {
    const bool active = first + lane < end;
    const int64_t i = active ? first + lane : first;
    binned_particle k = packed_load(&pass, pass.former_packed, i);
    const int direction = active ? (int)place_move_to_core(&k.place) : (int)DIRECTIONS;
    const uint32_t alike = gpu_lanes_alike(direction);
    const int rank = gpu_count_bits(alike & ((1U << lane) - 1));
    gpu_barrier();
    const int64_t to = (int64_t)next->of[direction] + rank;
    gpu_barrier();
    if (active) {
      packed_store(&pass, to, &k, true);
      state_copy(packed_state(&pass, pass.packed, to), packed_state(&pass, pass.former_packed, i),
                 0, pass.kept_numbers);
      packed_ids(&pass, pass.packed)[to] = packed_ids(&pass, pass.former_packed)[i];
      if (rank == 0) {
        next->of[direction] += gpu_count_bits(alike);
      }
    }
  }
}

/* The first of some sorted keys that is not less than `key`. */
GPU_FUNCTION int32_t first_from(const uint64_t* keys, int32_t count, uint64_t key) {
  int32_t low = 0;
  while (low < count) {
    const int32_t middle = low + (count - low) / 2;
    if (keys[middle] < key) {
      low = middle + 1;
    } else {
      count = middle;
    }
  }
  return low;
}

GPU_KERNEL(find_colours) {
  if (gpu_lane() <= TILE_CORNERS) {
    pass.control->colour_start[gpu_lane()] = first_from(
        pass.bins.keys, pass.bins.count, (uint64_t)gpu_lane() << gpu_colour_shift(&pass));
  }
}

GPU_KERNEL(make_grid) {
  FOR_ITEMS(i, pass.items.count) {
    const int32_t block = pass.items.runs[i] - 1;
    pass.tile_blocks[pass.items.origins[i]] = block;
    if (begins_a_run(&pass, i)) {
      pass.grid.keys[block] = pass.items.keys[i];
      if (pass.velocity_block) {
        /* No particle reaches a block that is new, so any block can stand in for it. */
        pass.velocity_block[block] =
            first_from(pass.former_grid.keys, pass.former_grid.count - 1, pass.items.keys[i]);
      }
    }
  }
}

#endif
