/* What the solver asks of a backend: storage, and loops over particles and nodes. The order of the
 * operations is solver/step.c's.
 *
 * A backend may order and store the particles as it likes within a subframe, but begins each from
 * their state in id order and ends by writing it. Nothing else carries over, which is why a frame
 * does not depend on how it was reached. */
#ifndef MPM_BACKENDS_BACKEND_H
#define MPM_BACKENDS_BACKEND_H

#include "model/frame_record.h"
#include "model/grid_channels.h"
#include "model/particles.h"
#include "parallel/halo.h"
#include "physics/clock.h"

/* All that this points to outlives the backend. */
typedef struct {
  const mpm_model* model;
  const mpm_particles* particles;
  mpm_memory* memory;
  mpm_memory* device_memory;
  /* NULL unless the host has a part in each step, as for ranks or fields that meet. The backend
   * tells it when the grid's blocks change, and the clock then ticks on the host. */
  mpm_halo* halo;
  mpm_instruction_set instruction_set;
  int threads;
  int device; /* which GPU */
} mpm_backend_config;

/* A subframe under way. */
typedef struct {
  mpm_clock clock;
  mpm_load loads[MPM_MAX_SURFACES]; /* the walls, then the colliders */
  mpm_works works;                  /* but for the materials' own */
  double grid_mass;                 /* in the last step */
  /* Lets the caller report progress, or stop the subframe with a failure. May be NULL. */
  mpm_status (*poll)(void* context, mpm_error* error);
  void* poll_context;
} mpm_subframe;

/* A backend on the host calls it on the caller's thread, within a long pass. */
static inline mpm_status subframe_poll(const mpm_subframe* work, mpm_error* error) {
  return work->poll ? work->poll(work->poll_context, error) : MPM_OK;
}

/* Over a scatter and the grid update after it. */
typedef struct {
  double top_speed, wave_speed_squared;
  double drift; /* of a particle from its bin, in cells */
} mpm_step_maxima;

/* A particle as a backend holds it in a hold. */
typedef struct {
  int32_t body;
  double place[3]; /* of its weights, in cells from node 0 */
  double mass;
  void* state; /* in the model's precision, with the numbers `stride` apart */
  int stride;
} mpm_particle_view;

typedef struct {
  const uint8_t* wanted; /* by grid block. Particles that reach none of those may be left out. */
  void (*visit)(void* context, const mpm_particle_view* particle);
  void* context;
  bool writes; /* to their state. The order of the visits is the same each time. */
  /* By grid block, a bit for each node; or NULL. Particles nearest any other may be left out. */
  const uint64_t* nearest;
  /* With `visits_in_parts`, which of so many runs of that order to visit. Both may be 0. */
  int part, parts;
} mpm_particle_visitor;

/* Some blocks of a held grid, and their numbers end to end in the model's precision. */
typedef enum {
  MPM_READ_MASSES,
  MPM_READ_NODES,
  MPM_WRITE_NODES,
  /* A substep's impulses, before its grid update. */
  MPM_READ_SUMS,
  MPM_WRITE_SUMS
} mpm_node_access;
typedef struct {
  mpm_node_access access;
  const int32_t* blocks;
  int32_t count;
  void* numbers;
} mpm_node_copy;

/* What a grid update leaves for the gather. */
enum { MPM_NODES, MPM_SPLIT_STATES, MPM_SPLIT_CORNERS, MPM_NODE_LAYERS };

/* An operation that a backend has no need of is NULL. After any failure it is destroyed. */
typedef struct {
  /* Host memory beyond the particles, of which the configuration need have none. */
  double (*estimate_bytes)(const mpm_backend_config* config);
  mpm_status (*create)(const mpm_backend_config* config, void** backend, mpm_error* error);
  void (*destroy)(void* backend);

  /* Begins a subframe, whose clock the rest read and whose loads they add to. Until its G2P the
   * particles in id order are undefined. */
  mpm_status (*bin)(void* backend, mpm_subframe* work, mpm_error* error);
  mpm_status (*rebin)(void* backend, mpm_error* error);
  /* Takes up a new time on the clock, and places the colliders for it. */
  mpm_status (*set_time)(void* backend, mpm_error* error);
  mpm_status (*transfer)(void* backend, mpm_transfer kind, mpm_error* error);
  mpm_status (*update_grid)(void* backend, mpm_error* error);
  mpm_status (*reduce)(void* backend, mpm_step_maxima* maxima, mpm_error* error);
  /* The two passes of an averaged channel. They come between a grid update and its gather. */
  mpm_status (*scatter)(void* backend, mpm_channel channel, mpm_error* error);
  mpm_status (*gather)(void* backend, mpm_channel channel, mpm_error* error);
  /* Says where a channel's sums are on the host, for the halo's blocks; and takes them back. A
   * channel that is not in use leaves the layer empty. */
  mpm_status (*pack)(void* backend, mpm_channel channel, mpm_halo_layer* layer, mpm_error* error);
  mpm_status (*unpack)(void* backend, mpm_channel channel, mpm_error* error);
  /* Likewise for what the grid update has left, between a reduction and the transfer after it. */
  mpm_status (*pack_nodes)(void* backend, mpm_halo_layer layers[MPM_NODE_LAYERS], mpm_error* error);
  mpm_status (*unpack_nodes)(void* backend, mpm_error* error);
  /* Whether any particle may have to split. It comes after a tick that ends a hold, and the solver
   * may then end the subframe there. */
  mpm_status (*find_stretch)(void* backend, bool* stretched, mpm_error* error);

  /* For contact between fields. They come between a reduction and the transfer after it. */
  mpm_status (*copy_nodes)(void* backend, const mpm_node_copy* copy, mpm_error* error);
  mpm_status (*visit)(void* backend, const mpm_particle_visitor* visitor, mpm_error* error);
  bool visits_in_parts; /* on several threads at once, and without fail */

  /* The rest are only for a device, which keeps its own copy of the particles.
   *
   * With one rank, this stands for the reduction and the tick. It need not wait for the device: it
   * may count the step, and foretell that it is an ordinary one. Work that was queued on a wrong
   * forecast does nothing, and a later call sets the clock back to the step that differed. */
  mpm_status (*tick)(void* backend, bool* rebin, mpm_error* error);
  /* These copy the host's from a row on, copy to the host, and make a body's sums. */
  mpm_status (*load)(void* backend, int64_t first_row, mpm_error* error);
  mpm_status (*store)(void* backend, mpm_error* error);
  mpm_status (*sum)(void* backend, int32_t body, mpm_sums* sums, mpm_error* error);
} mpm_backend_ops;

#endif
