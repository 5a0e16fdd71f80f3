/* A pass over blocks of particles. Within a subframe, one step's gather and the next one's scatter
 * are the same pass (G2P2G, Wang et al. 2020). */
#ifndef MPM_BACKENDS_SIMD_PARTICLE_PASS_H
#define MPM_BACKENDS_SIMD_PARTICLE_PASS_H

#include "backends/simd/contact_blocks.h"
#include "backends/simd/id_order.h"
#include "backends/simd/layer_pass.h"
#include "backends/simd/light_pass.h"
#include "backends/simd/scratch.h"
#include "backends/simd/spring_pass.h"
#include "backends/simd/stencil.h"

/* What the packets of one bin share. */
typedef struct {
  const mpm_pass* pass;
  id_order ids;
  material material;
  nearby_walls walls;
  hold_step step;
  const spring_scene* springs; /* NULL unless its particles may have some */
  bool light;                  /* whether they may have light nodes */
  int32_t block;
  int state_numbers;                /* of its body, that every pass reads */
  int remainder_at;                 /* in a packet's kept numbers */
  matrix* displacement_gradient;    /* of the packet at hand, in a substep */
  real wave_modulus, speed_squared; /* the most so far */
} bin_work;

MPM_INLINE bool is_fused(mpm_transfer kind) {
  return kind == MPM_G2P2G || kind == MPM_SUBSTEP;
}

MPM_INLINE vector* packet_remainder(const bin_work* work, packet* k) {
  return (vector*)(k->kept + work->remainder_at);
}

/* Whether the packet's split nodes need no care of their own. */
MPM_INLINE bool is_stood_in(const mpm_packet_contact* contact) {
  return contact && contact->stood_in && meets_one_surface(contact->cpic);
}

/* The sums are passed as a copy, so that other packets keep theirs in registers. */
MPM_INLINE stencil_sums gather_split_nodes(const bin_work* work, const mpm_packet_contact* contact,
                                           stencil_sums sums) {
  CONTACT_KERNELS.gather(work->pass, contact, &sums);
  return sums;
}

/* `*light` is made NULL if the packet has no light nodes, and `*layer` unless that is left to
 * scatter_layer. */
MPM_INLINE stencil_sums gather_packet(const bin_work* work, const mpm_packet_contact* contact,
                                      const tile* t, packet* k, int count, particle* p,
                                      packet_light_nodes** light, packet_layer** layer) {
  p->mass = k->mass;
  const bool near = contact && contact->any_last;
  const bool stood_in = is_stood_in(contact);
  if (!stood_in || work->light ||
      !find_layer(t, &k->place, contact->cpic, &work->material, *layer)) {
    *layer = NULL;
  }
  stencil_sums sums = stencil_gather(t, &k->place, &p->offset);
  if (!work->light || !sum_light_nodes(&CONTACT_KERNELS, &work->step, &work->walls, &work->material,
                                       t, k, sums.volume_fraction,
                                       near ? (const real*)contact->cpic + CPIC_INCOMPATIBLE : NULL,
                                       count, *light)) {
    *light = NULL;
  }
  if (*layer) {
    gather_layer(&p->offset, contact->cpic, &work->material, work->step.substep == 1, *layer,
                 &sums);
  }
  if (stood_in && work->step.substep == 1) {
    sums.volume_fraction /=
        volume_fraction_beside_plane(((const real*)contact->cpic)[CPIC_DISTANCE]);
  } else if (near && !stood_in) {
    sums = gather_split_nodes(work, contact, sums);
  }
  if (*light) {
    (*light)->fit = node_fit_without(&(*light)->sums);
    (*light)->owed =
        light_nodes_gather(&work->step, &(*light)->sums, &(*light)->fit, &p->offset,
                           light_nodes_in(&work->material, (state_view){k->kept, 1}), &sums);
  }
  return sums;
}

/* `last` goes as the mass. `left_out` is NULL but for a packet with light nodes. */
MPM_INLINE void scatter_packet(const bin_work* work, const mpm_packet_contact* contact, tile* t,
                               const row_weights* w, int count, const particle* p,
                               stencil_field* field, real last, const real* left_out) {
  const bool split =
      contact && contact->any_next && CONTACT_KERNELS.scatter(work->pass, contact, p, field, &last);
  const real* incompatible = split ? (const real*)contact->cpic + CPIC_INCOMPATIBLE : NULL;
  stencil_scatter(t, w, field, last, (const scalar*)(left_out ? left_out : incompatible), count);
}

MPM_INLINE bool has_springs(const bin_work* work, packet* k) {
  return work->springs && springs_in_use(springs_in(&work->material, (state_view){k->kept, 1}));
}

/* These two pass copies on, so that packets with no springs keep theirs in registers. */
MPM_INLINE stencil_sums gather_springs(const bin_work* work, packet* k, vector offset,
                                       stencil_sums sums, spring_touches* touches) {
  const particle_springs own = packet_springs(work->pass, &work->material, k, NULL);
  const vector from_middle = place_from_middle(&k->place);
  springs_touch(work->springs, &own, &from_middle, touches);
  springs_gather(&work->step, k->mass * work->material.volume_per_mass, &offset, own.field, touches,
                 &sums);
  return sums;
}

MPM_INLINE stencil_field scatter_springs(const bin_work* work, packet* k, vector offset,
                                         stencil_field impulse, const spring_touches* touches) {
  const particle_springs own =
      packet_springs(work->pass, &work->material, k, work->displacement_gradient);
  springs_scatter(&work->step, &work->material, k->mass, &offset, &own, touches, &impulse);
  return impulse;
}

static __attribute__((noinline)) void
find_springs(const bin_work* work, const mpm_packet_contact* contact, packet* k, int count) {
  const vector from_middle = place_from_middle(&k->place);
  const real distance =
      contact ? ((const real*)contact->cpic)[CPIC_DISTANCE] : real_splat(S(COLLIDER_FAR));
  const real wanted =
      real_select(springs_need_survey(work->springs, &work->walls,
                                      springs_in(&work->material, (state_view){k->kept, 1}),
                                      &from_middle, distance),
                  real_splat(1), real_splat(0));
  if (lanes_max(wanted) > 0) {
    const mpm_packet_springs given = {contact,
                                      hash_table_key(&work->pass->layout->block_keys, work->block),
                                      work->ids.middle.body,
                                      LANES,
                                      count,
                                      &wanted,
                                      &k->place,
                                      &k->mass,
                                      k->kept};
    CONTACT_KERNELS.find_springs(work->pass, &given);
  }
}

MPM_INLINE void substep_packet(bin_work* work, const mpm_packet_contact* contact, tile* t,
                               packet* k, int count) {
  particle p;
  packet_light_nodes found;
  packet_light_nodes* light = &found;
  packet_layer touching;
  packet_layer* layer = &touching;
  stencil_sums sums = gather_packet(work, contact, t, k, count, &p, &light, &layer);
  spring_touches touches;
  const bool sprung = has_springs(work, k);
  if (sprung) {
    sums = gather_springs(work, k, p.offset, sums, &touches);
  }
  const vector from_middle = place_from_middle(&k->place);
  const substep_result result = particle_substep(
      &work->step, &p, packet_remainder(work, k), work->displacement_gradient, k->kept,
      (state_view){k->kept, 1}, &work->material, &sums, &work->walls, &from_middle);
  work->wave_modulus = particle_raise_wave(&p, &result.response, work->wave_modulus);
  work->speed_squared = particle_raise_speed(&work->step, &p, work->speed_squared);
  stencil_field impulse = result.impulse;
  if (sprung) {
    impulse = scatter_springs(work, k, p.offset, impulse, &touches);
  }
  if (light) {
    light_nodes_scatter(&light->fit, &light->owed, p.mass, &p.offset, &impulse);
  }
  work->displacement_gradient++;
  row_weights own_weights;
  const row_weights* w = layer ? &layer->weights : &own_weights;
  if (layer) {
    push_layer(contact->cpic, &work->material, layer, &p, work->step.kick, &impulse);
  } else {
    row_weights_at(&k->place, &p.offset, &own_weights);
  }
  const bool stood_in = is_stood_in(contact);
  if (light && stood_in) {
    light->left_out =
        (real)((mask)light->left_out & ~((const mask*)contact->cpic)[CPIC_INCOMPATIBLE]);
  }
  scatter_packet(work, stood_in ? NULL : contact, t, w, count, &p, &impulse, result.f_bar,
                 light ? &light->left_out : NULL);
  if (layer) {
    scatter_layer(t, contact->cpic, layer, count);
  }
}

MPM_INLINE response end_hold(const bin_work* work, packet* k, stencil_sums sums, particle* p) {
  spring_touches touches;
  const bool sprung = has_springs(work, k);
  if (sprung) {
    sums = gather_springs(work, k, p->offset, sums, &touches);
  }
  const vector from_middle = place_from_middle(&k->place);
  const response r = particle_end_hold(&work->step, p, packet_remainder(work, k), k->kept,
                                       (state_view){k->kept, 1}, &work->material, &sums,
                                       &work->walls, &from_middle);
  if (sprung) {
    springs_end_hold(&touches, p);
  }
  return r;
}

/* Gets the particles from their rows or from the grid, and returns the travel of their weights. */
MPM_INLINE vector advance_packet(mpm_transfer kind, bool held, const bin_work* work,
                                 const mpm_packet_contact* contact, const tile* t, packet* k,
                                 int count, particle* p, response* r) {
  const state_view state = {k->kept, 1};
  const material* m = &work->material;
  vector travel = vector_splat(0);
  if (kind == MPM_P2G) {
    read_particles(&work->ids, k, count, p);
    *r = material_response(m, k->kept, &p->affine);
    if (!held) {
      return travel;
    }
  }
  const vector from_middle = place_from_middle(&k->place);
  if (kind != MPM_P2G) {
    packet_light_nodes found;
    packet_light_nodes* light = &found;
    packet_layer touching;
    packet_layer* layer = &touching;
    const stencil_sums sums = gather_packet(work, contact, t, k, count, p, &light, &layer);
    if (held) {
      *r = end_hold(work, k, sums, p);
      if (light) {
        light_nodes_end_hold(&light->owed, light_nodes_in(m, state), p);
      }
    } else {
      travel = particle_advance(p, k->kept, state, m, &sums, work->step.drift, &work->walls,
                                &from_middle, r);
    }
  }
  if (held) {
    travel = particle_move_weights(&work->step, p, state, m, &work->walls, &from_middle);
    *packet_remainder(work, k) = p->velocity;
  }
  if (contact && (kind == MPM_P2G ? contact->any_next : contact->any_last)) {
    CONTACT_KERNELS.limit_travel(work->pass, contact, &travel);
  }
  if (work->walls.open) {
    particle_let_out(&work->step, p, state, m, &work->walls, &from_middle, &travel);
    k->mass = p->mass;
  }
  return travel;
}

/* `contact` is NULL far from colliders. */
MPM_INLINE void pass_packet(mpm_transfer kind, bool held, bin_work* work,
                            mpm_packet_contact* contact, tile* t, packet* k, int count) {
  real* cpic = k->kept + work->ids.state_numbers;
  if (contact) {
    contact->count = count;
    contact->place = &k->place;
    contact->cpic = cpic;
  }
  if (kind == MPM_SUBSTEP) {
    substep_packet(work, contact, t, k, count);
    return;
  }
  particle p;
  response r;
  const vector travel = advance_packet(kind, held, work, contact, t, k, count, &p, &r);
  if (kind == MPM_G2P) {
    write_particles(&work->ids, k, count, &travel, &p);
    return;
  }
  FOR_AXES(a) {
    k->place.at[a] += travel.at[a];
  }
  work->wave_modulus = particle_raise_wave(&p, &r, work->wave_modulus);
  if (contact) {
    cpic[CPIC_INCOMPATIBLE] = real_splat(0);
    cpic[CPIC_DISTANCE] = real_splat(S(COLLIDER_FAR));
  }
  row_weights w;
  row_weights_at(&k->place, &p.offset, &w);
  stencil_field momentum = particle_momentum(&p, &r.stress, &work->material, work->step.kick);
  scatter_packet(work, contact, t, &w, count, &p, &momentum, p.mass, NULL);
  if (held && work->springs) {
    find_springs(work, contact, k, count);
  }
}

MPM_INLINE void prefetch_for(mpm_transfer kind, bool held, const bin_work* work, const packet* k,
                             int64_t left, const mpm_packet_contact* contact) {
  const mpm_pass* pass = work->pass;
  const packet* ahead = packet_after(pass, k, PACKETS_AHEAD);
  if (is_fused(kind)) {
    prefetch_packet(ahead, work->state_numbers);
  } else if (left > LANES) {
    prefetch_particles(&work->ids.particles, packet_after(pass, k, 1), lanes_in_use(left - LANES));
  }
  if (contact) {
    prefetch_reals(ahead->kept + work->ids.state_numbers,
                   kind == MPM_SUBSTEP && contact->stood_in ? CPIC_ALWAYS_READ : CPIC_NUMBERS);
  }
  if (held && (kind != MPM_SUBSTEP || work->step.substep == 1)) {
    prefetch_reals(ahead->kept + work->remainder_at, MPM_DIM);
  }
  if (kind == MPM_SUBSTEP) {
    prefetch_reals((const real*)(work->displacement_gradient + PACKETS_AHEAD), MPM_DIM * MPM_DIM);
  }
}

MPM_INLINE int numbers_always_read(const mpm_body_material* body_material) {
  const int32_t* at = body_material->field_at;
  return at[MPM_SURFACE_VECTOR]
             ? at[MPM_SURFACE_VECTOR]
             : (at[MPM_OUTFLOW] ? at[MPM_OUTFLOW] : body_material->state_numbers);
}

MPM_SPECIALISED void pass_bin(mpm_transfer kind, bool held, bool light, const mpm_pass* pass,
                              const mpm_bin* bin, mpm_packet_contact* contact,
                              const spring_scene* springs, thread_scratch* scratch, spread* box) {
  const mpm_model* model = pass->model;
  const mpm_body_material* body_material = &model->materials[bin->body];
  const coordinates block =
      block_coordinates(hash_table_key(&pass->layout->block_keys, bin->block));
  const coordinates middle = tile_middle(&block);
  bin_work work = {
      .pass = pass,
      .ids = {*pass->particles,
              model->state_numbers,
              spring_numbers(pass, bin->body),
              {{MPM_FIRST_NODE, MPM_FIRST_NODE, MPM_FIRST_NODE}, bin->body}},
      .material = material_from(body_material),
      .walls = walls_near(&model->domain, &middle, body_material->uses_volume_fraction),
      .step = scratch->step,
      .springs = springs,
      .light = light,
      .block = bin->block,
      .state_numbers = numbers_always_read(body_material),
      .remainder_at = model_remainder_at(model),
      .displacement_gradient =
          kind == MPM_SUBSTEP ? (matrix*)pass->displacement_gradients + bin->first_packet : NULL};
  FOR_AXES(a) {
    work.ids.middle.node[a] = middle.at[a];
  }
  if (contact) {
    contact->body = bin->body;
  }
  packet* k = bin_packets(pass, pass->layout, bin);
  for (int64_t left = bin->count; left > 0; left -= LANES, k = packet_after(pass, k, 1)) {
    prefetch_for(kind, held, &work, k, left, contact);
    if (is_fused(kind)) {
      lookahead_fetch(&scratch->ahead);
    }
    pass_packet(kind, held, &work, contact, &scratch->tile, k, lanes_in_use(left));
    if (kind != MPM_SUBSTEP) {
      spread_include(box, &k->place);
    }
  }
  mpm_thread_report* report = &scratch->report;
  if (kind != MPM_G2P && !material_is_liquid(&work.material)) {
    report->wave_speed_squared =
        greater((double)lanes_max(work.wave_modulus) / (double)work.material.density,
                report->wave_speed_squared);
  }
  if (kind == MPM_SUBSTEP) {
    report->speed_squared = greater((double)lanes_max(work.speed_squared), report->speed_squared);
  }
}

/* Most passes are Classic's fused steps or Accurate's substeps, and nearly all of a flow's blocks
 * are far from colliders. So those have code of their own, which calls nothing and keeps its
 * registers. */
static __attribute__((noinline)) void remap_bin(const mpm_pass* pass, const mpm_bin* bin,
                                                mpm_packet_contact* contact,
                                                const spring_scene* springs,
                                                thread_scratch* scratch, spread* box) {
  pass_bin(MPM_G2P2G, pass->clock->held, pass->model->domain.springs, pass, bin, contact, springs,
           scratch, box);
}

static __attribute__((noinline)) void
substep_bin_near_surfaces(const mpm_pass* pass, const mpm_bin* bin, mpm_packet_contact* contact,
                          const spring_scene* springs, thread_scratch* scratch) {
  pass_bin(MPM_SUBSTEP, true, pass->model->domain.springs, pass, bin, contact, springs, scratch,
           NULL);
}

MPM_INLINE void flush_bin(mpm_transfer kind, const mpm_pass* pass, mpm_block* block,
                          const mpm_bin* bin, thread_scratch* scratch, const spread* box) {
  const bool volumes = kind != MPM_SUBSTEP && pass->volumes;
  if (kind == MPM_G2P || (bin->next >= 0 && !volumes)) {
    return;
  }
  lookahead_finish(&scratch->ahead);
  const double drift =
      kind == MPM_SUBSTEP ? (double)block->drift : (double)block_set_reach(block, box);
  if (drift > scratch->report.drift) {
    scratch->report.drift = drift;
  }
  if (volumes) {
    tile_add_volumes(&scratch->tile, block, pass,
                     S(pass->model->materials[bin->body].volume_per_mass));
  }
  tile_flush_momentum(&scratch->tile, block, pass);
}

MPM_INLINE void pass_block(mpm_transfer kind, const mpm_pass* pass, int32_t number,
                           thread_scratch* scratch) {
  mpm_block* block = layout_block(pass->layout, number);
  mpm_packet_contact found;
  mpm_packet_contact* contact =
      pass->colliders.count > 0 && find_contact(kind, pass, number, &found) ? &found : NULL;
  if (contact && kind != MPM_SUBSTEP) {
    memset(scratch->stencil_sdfs.cells, 0, sizeof scratch->stencil_sdfs.cells);
    contact->stencil_sdfs = &scratch->stencil_sdfs;
  }
  spring_scene scene;
  const spring_scene* springs = NULL;
  if (pass->model->domain.springs) {
    scene = tile_spring_scene(pass, number);
    springs = contact || scene_has_walls(&scene) ? &scene : NULL;
  }
  spread box = spread_empty();
  for (int32_t n = block->first_bin; n >= 0; n = layout_bin(pass->layout, n)->next) {
    const mpm_bin* bin = layout_bin(pass->layout, n);
    if (!is_fused(kind)) {
      pass_bin(kind, pass->clock->held, pass->model->domain.springs, pass, bin, contact, springs,
               scratch, &box);
    } else if (kind == MPM_SUBSTEP && (contact || pass->model->domain.springs)) {
      substep_bin_near_surfaces(pass, bin, contact, springs, scratch);
    } else if (kind == MPM_G2P2G && (contact || pass->clock->held)) {
      spread own = box;
      remap_bin(pass, bin, contact, springs, scratch, &own);
      box = own;
    } else {
      pass_bin(kind, kind == MPM_SUBSTEP, false, pass, bin, NULL, NULL, scratch, &box);
    }
    flush_bin(kind, pass, block, bin, scratch, &box);
  }
}

MPM_SPECIALISED void pass_blocks(mpm_transfer kind, const mpm_pass* pass, int64_t first_group,
                                 int64_t end_group, int thread) {
  const int32_t* order = pass->layout->order.data;
  const int64_t end = layout_group_start(pass->layout, end_group);
  thread_scratch* scratch = (thread_scratch*)pass->scratch + thread;
  scratch->step = hold_step_for(&pass->model->domain, pass->clock);
  for (int64_t i = layout_group_start(pass->layout, first_group); i < end; i++) {
    if (kind != MPM_P2G) {
      tile_load_velocity(&scratch->tile, layout_block(pass->layout, order[i]), pass);
    }
    if (is_fused(kind) && i + 1 < end) {
      lookahead_begin(&scratch->ahead, pass, order[i + 1]);
      __builtin_prefetch(layout_block(pass->layout, order[i + 2 < end ? i + 2 : i]));
    }
    pass_block(kind, pass, order[i], scratch);
  }
}

static void p2g(const void* pass, int64_t begin, int64_t end, int thread) {
  pass_blocks(MPM_P2G, pass, begin, end, thread);
}

static void g2p2g(const void* pass, int64_t begin, int64_t end, int thread) {
  pass_blocks(MPM_G2P2G, pass, begin, end, thread);
}

static void substep(const void* pass, int64_t begin, int64_t end, int thread) {
  pass_blocks(MPM_SUBSTEP, pass, begin, end, thread);
}

static void g2p(const void* pass, int64_t begin, int64_t end, int thread) {
  pass_blocks(MPM_G2P, pass, begin, end, thread);
}

#endif
