/* Fitting a solid's outermost particles to its surface.
 *
 * Equal particles on a lattice make a curved or askew face a staircase. The grid feels its steps
 * differently at each place that the body comes to, and a bent part so sheds its stress as it
 * moves. So each takes the volume and the centroid of its cut cell. */
#include "geometry/cut_cell.h"
#include "scene/materials.h"
#include "setup/setup.h"

/* Volumes are added up in whole parts of a cell, so that the sum does not depend on the ranks. */
#define PARTS_OF_CELL 0x1p20

typedef struct {
  const mpm_setup* setup;
  const mpm_setup_body* body;
  const mpm_shape* shape;
  mpm_lattice lattice;
  mpm_seed_cell* cells;
} cutting;

static void cut_cells(const void* context, int64_t begin, int64_t end, int thread) {
  (void)thread;
  const cutting* job = context;
  const mpm_domain* domain = &job->setup->domain;
  for (int64_t i = begin; i < end; i++) {
    double place[3];
    copy3(domain->lower, place);
    move3(place, domain->cell_size, (const double*)job->body->places.data + 3 * i);
    int32_t index[3] = {0, 0, 0};
    mpm_lattice_index(&job->lattice, place, index);
    const mpm_cut_cell cell = mpm_cut_cell_at(job->shape, &job->lattice, index);
    job->cells[i] = (mpm_seed_cell){.volume = (float)cell.volume};
    /* One that has been moved clear of a collider stays so. */
    double point[3];
    mpm_lattice_point(&job->lattice, index, point);
    const bool was_moved = sqrt(squared_distance3(place, point)) > MPM_FLUSH * job->setup->spacing;
    move3(place, 1, cell.shift);
    if (length3(cell.shift) > 0 && !was_moved &&
        !mpm_setup_near_collider(job->setup, place, CLEARANCE * domain->cell_size)) {
      for (int a = 0; a < 3; a++) {
        job->cells[i].shift[a] = (float)(cell.shift[a] / domain->cell_size);
      }
    }
  }
}

static bool is_whole(const mpm_seed_cell* cell) {
  return cell->volume == 1 && cell->shift[0] == 0 && cell->shift[1] == 0 && cell->shift[2] == 0;
}

/* The body keeps its mass, and spins about its new centre. */
static mpm_status share_volume(mpm_setup* setup, mpm_setup_body* body, mpm_error* error) {
  mpm_seed_cell* cells = body->cut_cells.data;
  int64_t cut = 0;
  int64_t parts = 0;
  for (int64_t i = 0; i < body->held; i++) {
    cut += !is_whole(&cells[i]);
    parts += llround(PARTS_OF_CELL * (double)cells[i].volume);
  }
  MPM_TRY(setup_total(setup, body, &cut, error));
  MPM_TRY(setup_total(setup, body, &parts, error));
  if (cut == 0) {
    mpm_buffer_free(&setup->memory, &body->cut_cells);
    return MPM_OK;
  }
  body->whole_cell = body->volume_each * (double)body->count * PARTS_OF_CELL / (double)parts;
  double moment[3] = {0, 0, 0};
  for (int64_t i = 0; i < body->held; i++) {
    for (int a = 0; a < 3; a++) {
      const double place = ((const double*)body->places.data)[3 * i + a];
      moment[a] += (double)cells[i].volume * (place + (double)cells[i].shift[a]);
    }
  }
  MPM_TRY(body->spread ? mpm_ranks_sum_doubles(setup->ranks, moment, 3, error) : MPM_OK);
  for (int a = 0; a < 3; a++) {
    body->cut_centre[a] = moment[a] * PARTS_OF_CELL / (double)parts;
  }
  return MPM_OK;
}

mpm_status mpm_setup_cut_cells(mpm_setup* setup, int32_t n, int threads, mpm_error* error) {
  mpm_setup_body* body = &setup->bodies[n];
  const mpm_body_settings* settings = &body->settings;
  if (setup->method == MPM_CLASSIC || settings->source != SOURCE_SURFACE ||
      settings->random_seed != 0 || material_flows(settings->material.kind) ||
      settings->material.kind == MPM_RIGID) {
    return MPM_OK;
  }
  cutting job = {.setup = setup, .body = body, .shape = &setup->shapes[n]};
  MPM_TRY(mpm_setup_find_lattice(setup, n, &job.lattice, error));
  if (!mpm_buffer_allocate(&setup->memory, &body->cut_cells,
                           (size_t)body->held * sizeof *job.cells + 1)) {
    return mpm_memory_failure(&setup->memory, error);
  }
  job.cells = body->cut_cells.data;
  (void)mpm_progress_for(threads, body->held, TRIM_GRAIN, cut_cells, &job);
  MPM_TRY(mpm_progress_check(error));
  return share_volume(setup, body, error);
}
