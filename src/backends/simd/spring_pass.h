/* A packet's springs on walls and colliders, and adding up their loads. */
#ifndef MPM_BACKENDS_SIMD_SPRING_PASS_H
#define MPM_BACKENDS_SIMD_SPRING_PASS_H

#include "backends/simd/lane_report.h"
#include "backends/simd/packet.h"
#include "physics/boundary/spring_load.h"

static inline spring_scene tile_spring_scene(const mpm_pass* pass, int32_t block) {
  const coordinates at = block_coordinates(hash_table_key(&pass->layout->block_keys, block));
  return (spring_scene){&pass->model->domain, pass->clock, pass->colliders, tile_middle(&at)};
}

/* Through a hold a packet's impulses lie beyond all the packets' H, as far from there as its own.
 */
MPM_INLINE particle_springs packet_springs(const mpm_pass* pass, const material* m, packet* k,
                                           matrix* displacement_gradient) {
  real* arms = k->kept + pass->model->state_numbers + CPIC_NUMBERS;
  return (particle_springs){
      springs_in(m, (state_view){k->kept, 1}),
      {pass->colliders.count > 0 ? arms : NULL, 1},
      {displacement_gradient ? (real*)(displacement_gradient + pass->layout->packet_count) : NULL,
       1}};
}

static bool tile_may_have_springs(const mpm_pass* pass, const spring_scene* scene, int32_t block) {
  bool near = scene_has_walls(scene);
  for (int corner = 0; pass->colliders.count > 0 && corner < TILE_CORNERS; corner++) {
    near |= pass->contact.slots[layout_block(pass->layout, block)->grid[corner]] >= 0;
  }
  return near;
}

static void sum_bin_springs(const mpm_pass* pass, const mpm_bin* bin, mpm_node_report* report) {
  const spring_scene scene = tile_spring_scene(pass, bin->block);
  if (!tile_may_have_springs(pass, &scene, bin->block)) {
    return;
  }
  const material m = material_from(&pass->model->materials[bin->body]);
  matrix* gradient = (matrix*)pass->displacement_gradients + bin->first_packet;
  packet* k = bin_packets(pass, pass->layout, bin);
  surface_works works = {real_splat(0), real_splat(0)};
  for (int64_t left = bin->count; left > 0; left -= LANES, k = packet_after(pass, k, 1)) {
    const particle_springs own = packet_springs(pass, &m, k, gradient++);
    const uint64_t surfaces = springs_in_use(own.field) ? springs_surfaces(own.field) : 0;
    for (int surface = 0; surfaces >> surface; surface++) {
      if (surfaces >> surface & 1) {
        const vector from_middle = place_from_middle(&k->place);
        surface_load load = surface_load_zero();
        springs_add_load(&scene, &own, &from_middle, surface, lanes_index() < S(lanes_in_use(left)),
                         &load);
        report_add_lanes(report, surface, &load);
      }
    }
    if (surfaces) {
      springs_add_works(&m, &own, lanes_index() < S(lanes_in_use(left)), &works);
    }
  }
  report->works.friction += (double)lanes_sum(works.friction);
  report->works.external += (double)lanes_sum(works.external);
}

static void sum_springs(const void* context, int64_t begin, int64_t end, int thread) {
  (void)thread;
  const mpm_pass* pass = context;
  for (int64_t n = begin * SPRING_CHUNK_BINS;
       n < end * SPRING_CHUNK_BINS && n < pass->layout->bin_count; n++) {
    mpm_node_report* report = &pass->reports[n / SPRING_CHUNK_BINS];
    if (n % SPRING_CHUNK_BINS == 0) {
      report_begin(report);
    }
    sum_bin_springs(pass, layout_bin(pass->layout, n), report);
  }
}

#endif
