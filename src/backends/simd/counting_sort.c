#include "backends/simd/counting_sort.h"

static int64_t first_row(const mpm_census* census, int64_t run) {
  return census->engine->setup.particles->count * run / census->count;
}

static bool sort_run(mpm_census* census, int64_t n) {
  mpm_census_run* run = &census->runs[n];
  const int dimension = census->engine->setup.model->domain.dimension;
  const mpm_site* sites = census->engine->setup.particles->sites;
  const int64_t end = first_row(census, n + 1);
  for (int64_t row = first_row(census, n); row < end; row++) {
    const block_key key = block_key_of(block_of_node(sites[row].node[0], dimension),
                                       block_of_node(sites[row].node[1], dimension),
                                       block_of_node(sites[row].node[2], dimension));
    if (!mpm_layout_claim(&run->bins, &run->memory, key, sites[row].body, 1, &census->seats[row])) {
      return false;
    }
  }
  return true;
}

static void sort_runs(const void* context, int64_t begin, int64_t end, int thread) {
  (void)thread;
  mpm_census* census = *(mpm_census* const*)context;
  for (int64_t n = begin; n < end; n++) {
    census->runs[n].complete = sort_run(census, n);
  }
}

/* Leaves in each of the run's bins, as `next` and `count`, the first seat that it was given. */
static bool claim_for_run(mpm_engine* engine, const mpm_layout* bins) {
  for (int32_t n = 0; n < bins->bin_count; n++) {
    mpm_bin* bin = layout_bin(bins, n);
    mpm_seat first;
    if (!mpm_layout_claim(&engine->layout, engine->setup.memory,
                          block_table_key(&bins->block_keys, bin->block), bin->body, bin->count,
                          &first)) {
      return false;
    }
    bin->next = first.bin;
    bin->count = first.rank;
  }
  return true;
}

bool mpm_census_take(mpm_census* census, mpm_engine* engine, mpm_seat* seats) {
  mpm_memory* memory = engine->setup.memory;
  const int threads = engine->setup.threads;
  const int count = threads < MOST_CENSUS_RUNS ? threads : MOST_CENSUS_RUNS;
  *census = (mpm_census){.engine = engine, .seats = seats, .count = count};
  const size_t used = memory->used;
  for (int n = 0; n < count; n++) {
    census->runs[n].memory.limit =
        memory->limit > used ? (memory->limit - used) / (size_t)count : 0;
  }
  mpm_parallel_for(threads, count, sort_runs, &census);
  bool complete = true;
  for (const mpm_census_run* run = census->runs; run < census->runs + count; run++) {
    mpm_memory_count(memory, run->memory.used);
    if (!run->complete) {
      memory->wanted = used + (size_t)count * run->memory.wanted;
      complete = false;
    }
  }
  for (int n = 0; complete && n < count; n++) {
    complete = claim_for_run(engine, &census->runs[n].bins);
  }
  return complete;
}

static void seat_runs(const void* context, int64_t begin, int64_t end, int thread) {
  (void)thread;
  const mpm_census* census = context;
  const mpm_engine* engine = census->engine;
  const int lane_bits = lowest_bit((unsigned)engine->kernels->lanes);
  const int64_t last_lane = engine->kernels->lanes - 1;
  const int64_t packet_numbers = (int64_t)engine->pass.packet_numbers << lane_bits;
  const bool single = engine->setup.model->precision == MPM_SINGLE;
  void* const packets = engine->layout.packets;
  for (int64_t n = begin; n < end; n++) {
    const int64_t last = first_row(census, n + 1);
    for (int64_t row = first_row(census, n); row < last; row++) {
      const mpm_seat seat = census->seats[row];
      const mpm_bin* given = layout_bin(&census->runs[n].bins, seat.bin);
      const int64_t rank = (int64_t)given->count + seat.rank;
      const int64_t packet =
          layout_bin(&engine->layout, given->next)->first_packet + (rank >> lane_bits);
      /* A packet begins with its rows. */
      const int64_t at = packet * packet_numbers + (rank & last_lane);
      if (single) {
        ((int32_t*)packets)[at] = (int32_t)row;
      } else {
        ((int64_t*)packets)[at] = row;
      }
    }
  }
}

void mpm_census_seat(mpm_census* census) {
  mpm_parallel_for(census->engine->setup.threads, census->count, seat_runs, census);
}

void mpm_census_free(mpm_census* census) {
  for (int n = 0; n < census->count; n++) {
    mpm_layout_free(&census->runs[n].bins, census->engine->setup.memory);
  }
}
