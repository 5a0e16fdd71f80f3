/* One lane's particle in a transfer, from its gather to its parcel. */
#ifndef MPM_BACKENDS_GPU_KERNELS_PARTICLE_STEP_H
#define MPM_BACKENDS_GPU_KERNELS_PARTICLE_STEP_H

#include "backends/gpu/kernels/spring_pass.h"
#include "physics/transfer/light_search.h"

/* What a kernel is compiled for. The less that is, the fewer registers it takes. */
typedef struct {
  mpm_transfer kind;
  mpm_material_family family; /* and those before it */
  bool contact;
} pass_scope;

/* What a bin's particles share. It is in the group's memory, to spare registers. */
typedef struct {
  material body_material;
  int body, material_numbers;
  coordinates block;
  nearby_walls walls;
  hold_step step;
  /* Whether they have CPIC state to use or to set. At the start of a subframe all do. */
  bool near_colliders;
  contact_tile last, next; /* of the scatter before this pass, and of its own */
} bin_work;

typedef struct {
  bin_work work;
  union {
    gpu_node nodes[TILE_NODES];
    scalar maxima[2][LANES + 1]; /* once they are done with */
  };
  scatter_memory scatter;
  uint32_t reach;
} pass_memory;

/* A particle that is ready to scatter. */
typedef struct {
  particle p;
  vector place;
  stencil_field field;
  scalar last;
  response r;
  uint32_t light_nodes;
  vector owed; /* if it has any */
} outgoing;

GPU_FUNCTION material material_in(pass_scope scope, const bin_work* work) {
  const material m = work->body_material;
  if (scope.family != MPM_INELASTIC_SOLID && !material_is_liquid(&m) &&
      !(scope.family == MPM_ELASTIC_SOLID && material_is_elastic(&m))) {
    __builtin_unreachable();
  }
  return m;
}

GPU_FUNCTION int numbers_in(pass_scope scope, const bin_work* work) {
  const int most = scope.family == MPM_ELASTIC_SOLID ? ELASTIC_NUMBERS : MPM_MATERIAL_STATE;
  return scope.family == MPM_LIQUID
             ? 1
             : (work->material_numbers < most ? work->material_numbers : most);
}

GPU_FUNCTION bool is_near(pass_scope scope, const bin_work* work) {
  return scope.contact && work->near_colliders;
}

/* Also gives the binned particle its state. */
GPU_FUNCTION void read_row(const mpm_gpu_pass* pass, const bin_work* work, int64_t i,
                           outgoing* out) {
  const int64_t id = *packed_id(pass, pass->packed, i);
  const coordinates middle = tile_middle(&work->block);
  out->p = *id_order_row(pass, id);
  FOR_AXES(a) {
    out->place.at[a] = place_from(S(pass->sites[id].node[a] - middle.at[a]), out->p.offset.at[a]);
  }
  state_copy(packed_at(pass, PACKED_STATE, i), id_order_state(pass, id), 0, pass->state_numbers);
}

GPU_FUNCTION void write_row(const mpm_gpu_pass* pass, const bin_work* work, int64_t i,
                            const vector* travel, outgoing* out) {
  const int64_t id = *packed_id(pass, pass->packed, i);
  const coordinates middle = tile_middle(&work->block);
  const vector moved = particle_move(&out->p, travel);
  mpm_site site = {{MPM_FIRST_NODE, MPM_FIRST_NODE, MPM_FIRST_NODE}, work->body};
  FOR_AXES(a) {
    site.node[a] = middle.at[a] + (int)(real_floor(out->place.at[a]) + moved.at[a]);
  }
  pass->sites[id] = site;
  *id_order_row(pass, id) = out->p;
  state_copy(id_order_state(pass, id), packed_at(pass, PACKED_STATE, i), 0, pass->state_numbers);
}

GPU_FUNCTION stencil_window window_at(const pass_memory* shared, const tile_position* at) {
  const stencil_window window = {shared->nodes[tile_index(&at->node)].at,
                                 {NODE_NUMBERS * tile_stride(0), NODE_NUMBERS * tile_stride(1),
                                  NODE_NUMBERS * tile_stride(2)}};
  return window;
}

GPU_FUNCTION uint32_t sum_light_nodes(pass_scope scope, const mpm_gpu_pass* pass,
                                      const pass_memory* shared, int64_t i, const vector* place,
                                      scalar volume_fraction, light_sums* sums) {
  const bin_work* work = &shared->work;
  if (scope.family == MPM_LIQUID || !pass->domain.springs) {
    return 0;
  }
  const state_view field = light_nodes_in(&work->body_material, packed_at(pass, PACKED_STATE, i));
  const vector from_middle = place_from_middle(place);
  const scalar radius = radius_at(&work->walls, &from_middle);
  if (!may_have_light_nodes(&work->step, field, volume_fraction, radius)) {
    return 0;
  }
  const tile_position at = place_position(&work->block, place);
  const stencil_window window = window_at(shared, &at);
  return light_nodes_sum(
      work->step.substep == 1, &window, &at.offset, MATERIAL_IS_RING(&work->body_material), radius,
      is_near(scope, work) ? cpic_load(packed_cpic(pass, i), PACKET).incompatible : 0, field, sums);
}

GPU_FUNCTION layer_state packed_layer(const mpm_gpu_pass* pass, const bin_work* work, int64_t i) {
  const layer_state layer = {&work->body_material,
                             packed_at(pass, PACKED_STATE + pass->state_numbers + CPIC_RELIEF, i)};
  return layer;
}

/* Sets the place, the offset, the mass and the light nodes. */
GPU_FUNCTION stencil_sums gather(pass_scope scope, const mpm_gpu_pass* pass,
                                 const pass_memory* shared, int64_t i, outgoing* out) {
  out->place = vector_load(packed_at(pass, 0, i));
  out->p.mass = *packed_at(pass, PACKED_MASS, i).first;
  const tile_position at = place_position(&shared->work.block, &out->place);
  out->p.offset = at.offset;
  stencil_sums sums = tile_gather(shared->nodes, &at);
  const scalar volume_fraction = sums.volume_fraction;
  if (is_near(scope, &shared->work)) {
    const cpic_state cpic = cpic_load(packed_cpic(pass, i), PACKET);
    if (cpic_is_near(&cpic)) {
      const layer_state layer = packed_layer(pass, &shared->work, i);
      contact_gather(&pass->control->clock, &shared->work.last, &at, &cpic, &layer, &sums);
    }
  }
  light_sums light;
  out->light_nodes = sum_light_nodes(scope, pass, shared, i, &out->place, volume_fraction, &light);
  if (out->light_nodes) {
    const node_fit fit = node_fit_without(&light);
    out->owed = light_nodes_gather(
        &shared->work.step, &light, &fit, &at.offset,
        light_nodes_in(&shared->work.body_material, packed_at(pass, PACKED_STATE, i)), &sums);
  }
  return sums;
}

/* Returns whether the particle has any springs in use. */
GPU_FUNCTION bool touch_springs(pass_scope scope, const mpm_gpu_pass* pass, const bin_work* work,
                                int64_t i, spring_touches* touches) {
  if (scope.family == MPM_LIQUID || !pass->domain.springs ||
      !(work->walls.closed || is_near(scope, work))) {
    return false;
  }
  const particle_springs own = packed_springs(pass, &work->body_material, i);
  if (!springs_in_use(own.field)) {
    return false;
  }
  spring_scene scene = scene_of_block(pass, &work->block);
  scene.colliders.count = scope.contact ? scene.colliders.count : 0;
  const vector from_middle = packed_from_middle(pass, i);
  springs_touch(&scene, &own, &from_middle, touches);
  return true;
}

/* The step is copied, here and for their scatter. PoCL 7.1's compiler crashes if a function that is
 * not inlined is given a pointer to it in the group's memory. */
GPU_FUNCTION void gather_springs(const mpm_gpu_pass* pass, const bin_work* work, int64_t i,
                                 const particle* p, spring_touches* touches, stencil_sums* sums) {
  const material* m = &work->body_material;
  const hold_step step = work->step;
  springs_gather(&step, p->mass * m->volume_per_mass, &p->offset, packed_springs(pass, m, i).field,
                 touches, sums);
}

GPU_FUNCTION void take_substep(pass_scope scope, const mpm_gpu_pass* pass,
                               const pass_memory* shared, int64_t i, outgoing* out,
                               scalar* speed_squared) {
  const bin_work* work = &shared->work;
  spring_touches touches;
  const bool sprung = touch_springs(scope, pass, work, i, &touches);
  stencil_sums sums = gather(scope, pass, shared, i, out);
  if (sprung) {
    gather_springs(pass, work, i, &out->p, &touches, &sums);
  }
  out->p.velocity = sums.velocity.centre;
  *speed_squared = particle_raise_speed(&work->step, &out->p, *speed_squared);
  const bool first = work->step.substep == 1;
  const state_view stored = packed_at(pass, PACKED_STATE, i);
  const state_view stored_gradient = packed_displacement_gradient(pass, i);
  material_state state = state_load(stored, numbers_in(scope, work));
  vector remainder = first ? vector_load(packed_remainder(pass, i)) : vector_splat(0);
  matrix gradient = first ? matrix_zero() : matrix_load(stored_gradient);
  const material m = material_in(scope, work);
  const vector from_middle = place_from_middle(&out->place);
  const substep_result result =
      particle_substep(&work->step, &out->p, &remainder, &gradient, state.at, stored, &m, &sums,
                       &work->walls, &from_middle);
  if (first) {
    vector_store(packed_remainder(pass, i), &remainder);
  }
  matrix_store(stored_gradient, &gradient);
  state_store(stored, numbers_in(scope, work), &state);
  out->field = result.impulse;
  out->last = result.f_bar;
  out->r = result.response;
  if (sprung) {
    const particle_springs own = packed_springs(pass, &m, i);
    const hold_step step = work->step;
    springs_scatter(&step, &m, out->p.mass, &out->p.offset, &own, &touches, &out->field);
  }
  if (out->light_nodes) {
    /* The fit is found again, so that it takes no registers meanwhile. */
    const tile_position at = place_position(&work->block, &out->place);
    const stencil_window window = window_at(shared, &at);
    const light_sums light = light_sums_over(&window, &at.offset, out->light_nodes);
    const node_fit fit = node_fit_without(&light);
    light_nodes_scatter(&fit, &out->owed, out->p.mass, &at.offset, &out->field);
  }
}

/* Gets the particle from its row or from the grid, and returns the travel of its weights. */
GPU_FUNCTION vector advance(pass_scope scope, const mpm_gpu_pass* pass, const pass_memory* shared,
                            int64_t i, outgoing* out) {
  const bin_work* work = &shared->work;
  const state_view stored = packed_at(pass, PACKED_STATE, i);
  const material m = material_in(scope, work);
  vector travel = vector_splat(0);
  if (scope.kind == MPM_P2G) {
    read_row(pass, work, i, out);
    const material_state state = state_load(stored, numbers_in(scope, work));
    out->r = material_response(&m, state.at, &out->p.affine);
  } else {
    spring_touches touches;
    const bool sprung = touch_springs(scope, pass, work, i, &touches);
    stencil_sums sums = gather(scope, pass, shared, i, out);
    if (sprung) {
      gather_springs(pass, work, i, &out->p, &touches, &sums);
    }
    const vector from_middle = place_from_middle(&out->place);
    material_state state = state_load(stored, numbers_in(scope, work));
    if (pass->held) {
      const vector remainder = vector_load(packed_remainder(pass, i));
      out->r = particle_end_hold(&work->step, &out->p, &remainder, state.at, stored, &m, &sums,
                                 &work->walls, &from_middle);
    } else {
      travel = particle_advance(&out->p, state.at, stored, &m, &sums, work->step.drift,
                                &work->walls, &from_middle, &out->r);
    }
    state_store(stored, numbers_in(scope, work), &state);
    if (sprung) {
      springs_end_hold(&touches, &out->p);
    }
    if (out->light_nodes) {
      light_nodes_end_hold(&out->owed, light_nodes_in(&m, stored), &out->p);
    }
  }
  if (pass->held) {
    const vector from_middle = place_from_middle(&out->place);
    travel = particle_move_weights(&work->step, &out->p, stored, &m, &work->walls, &from_middle);
    vector_store(packed_remainder(pass, i), &out->p.velocity);
  }
  return travel;
}

/* The first transfer of a subframe has no classification to go by. */
GPU_FUNCTION void limit_travel(pass_scope scope, const mpm_gpu_pass* pass, const bin_work* work,
                               int64_t i, const vector* place, vector* travel) {
  const tile_position at = place_position(&work->block, place);
  const scalar distance = scope.kind == MPM_P2G
                              ? (contact_is_near(&work->next, &at) ? 0 : S(COLLIDER_FAR))
                              : cpic_load(packed_cpic(pass, i), PACKET).distance;
  if (distance < S(COLLIDER_FAR)) {
    const mpm_collider_set set = collider_set(pass);
    const contact_step step = contact_step_for(&set, &pass->domain, &pass->control->clock);
    contact_limit_travel(&step, &at, distance, travel);
  }
}

/* A G2P ends here. */
GPU_FUNCTION void take_remap(pass_scope scope, const mpm_gpu_pass* pass, const pass_memory* shared,
                             int64_t i, outgoing* out) {
  const bin_work* work = &shared->work;
  vector travel = advance(scope, pass, shared, i, out);
  if (scope.kind != MPM_P2G || pass->held) {
    if (is_near(scope, work)) {
      limit_travel(scope, pass, work, i, &out->place, &travel);
    }
    const vector from_middle = place_from_middle(&out->place);
    particle_let_out(&work->step, &out->p, packed_at(pass, PACKED_STATE, i), &work->body_material,
                     &work->walls, &from_middle, &travel);
  }
  if (scope.kind == MPM_G2P) {
    write_row(pass, work, i, &travel, out);
    return;
  }
  FOR_AXES(a) {
    out->place.at[a] += travel.at[a];
  }
  vector_store(packed_at(pass, 0, i), &out->place);
  if (scope.kind == MPM_P2G || work->walls.open) {
    *packed_at(pass, PACKED_MASS, i).first = out->p.mass;
  }
  out->p.offset = place_position(&work->block, &out->place).offset;
  out->field = particle_momentum(&out->p, &out->r.stress, &work->body_material, work->step.kick);
  out->last = out->p.mass;
}

/* Classifies the particle if this is a remap, and posts it to the split nodes. Returns its
 * incompatible nodes. */
GPU_FUNCTION uint32_t post_to_split_nodes(pass_scope scope, const mpm_gpu_pass* pass,
                                          const bin_work* work, int64_t i, const tile_position* at,
                                          outgoing* out, split_parcel* parcels) {
  const mpm_clock* clock = &pass->control->clock;
  cpic_state cpic;
  if (scope.kind == MPM_SUBSTEP) {
    cpic = cpic_load(packed_cpic(pass, i), PACKET);
  } else {
    const mpm_collider_set set = collider_set(pass);
    const cpic_particle own = {&work->body_material, out->p.velocity,
                               packed_at(pass, PACKED_STATE, i).first};
    cpic = contact_is_near(&work->next, at)
               ? cpic_classify(&pass->domain, clock, &set, &work->next, at, &own)
               : cpic_none();
    cpic_store(packed_cpic(pass, i), PACKET, &cpic);
  }
  const layer_state layer = packed_layer(pass, work, i);
  split_stencil stencil;
  split_stencil_find(&work->next, at, &cpic, &stencil);
  split_parcel posted = {contact_push(clock, &stencil, at, &cpic, &out->p, &layer, &out->field),
                         cpic.behind,
                         {scope.kind == MPM_SUBSTEP ? out->light_nodes : cpic.retracted}};
  posted.reaction.recoil *= out->p.mass;
  parcels[gpu_lane()] = posted;
  return cpic.incompatible;
}

#endif
