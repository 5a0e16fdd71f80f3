#include "contact/node_kicks.h"

typedef struct {
  const mpm_survey* survey;
  const mpm_model* model;
  int subsystem;
  const double* parts;
} node_pass;

static void* numbers_of(const node_pass* job, const mpm_contact_node* node) {
  return node_numbers(&job->survey->grid, job->model, node->subsystem, node->slot, node->n);
}

static void pass_over_nodes(const mpm_contact_context* context, mpm_range_task task,
                            node_pass job) {
  context_share_out(context, job.survey->contacts.nodes.count, CONTACT_NODES_A_THREAD, task, &job);
}

static void add_warm_starts(const void* context, int64_t begin, int64_t end, int thread) {
  (void)thread;
  const node_pass job = *(const node_pass*)context;
  for (int64_t n = begin; n < end; n++) {
    mpm_contact_node* node = contact_node(&job.survey->contacts, n);
    for (int a = 0; node->subsystem == job.subsystem && a < job.model->domain.dimension; a++) {
      void* sums = numbers_of(&job, node);
      node->warm_start[a] = node->velocity[a] - node->alone[a];
      row_set(job.model, sums, a,
              row_get(job.model, sums, a) + node->warm_start[a] / node->inverse_mass);
    }
  }
}

mpm_status mpm_nodes_warm_start(mpm_survey* survey, mpm_contact_context* context, int subsystem,
                                mpm_error* error) {
  if (survey->node_counts[subsystem] == 0) {
    return MPM_OK;
  }
  MPM_TRY(mpm_field_grid_read(&survey->grid, context, subsystem, MPM_READ_SUMS, error));
  pass_over_nodes(context, add_warm_starts, (node_pass){survey, context->model, subsystem, NULL});
  return mpm_field_grid_write(&survey->grid, context, subsystem, MPM_WRITE_SUMS, error);
}

static void find_kicks(const void* context, int64_t begin, int64_t end, int thread) {
  (void)thread;
  const node_pass job = *(const node_pass*)context;
  for (int64_t n = begin; n < end; n++) {
    mpm_contact_node* node = contact_node(&job.survey->contacts, n);
    for (int a = 0; node->subsystem == job.subsystem && a < job.model->domain.dimension; a++) {
      node->alone[a] = row_get(job.model, numbers_of(&job, node), a) - node->warm_start[a];
      node->kick[a] = node->alone[a] - node->velocity[a];
    }
  }
}

mpm_status mpm_nodes_load_kicks(mpm_survey* survey, mpm_contact_context* context, int subsystem,
                                mpm_error* error) {
  if (survey->node_counts[subsystem] == 0) {
    return MPM_OK;
  }
  MPM_TRY(mpm_field_grid_read(&survey->grid, context, subsystem, MPM_READ_NODES, error));
  pass_over_nodes(context, find_kicks, (node_pass){survey, context->model, subsystem, NULL});
  return MPM_OK;
}

static void store_velocities(const void* context, int64_t begin, int64_t end, int thread) {
  (void)thread;
  const node_pass job = *(const node_pass*)context;
  for (int64_t n = begin; n < end; n++) {
    const mpm_contact_node* node = contact_node(&job.survey->contacts, n);
    for (int a = 0; node->subsystem == job.subsystem && a < job.model->domain.dimension; a++) {
      row_set(job.model, numbers_of(&job, node), a, node->velocity[a] + node->kick[a]);
    }
  }
}

mpm_status mpm_nodes_store(mpm_survey* survey, mpm_contact_context* context, int subsystem,
                           mpm_error* error) {
  if (survey->node_counts[subsystem] == 0) {
    return MPM_OK;
  }
  pass_over_nodes(context, store_velocities, (node_pass){survey, context->model, subsystem, NULL});
  return mpm_field_grid_write(&survey->grid, context, subsystem, MPM_WRITE_NODES, error);
}

static void take_parts(const void* context, int64_t begin, int64_t end, int thread) {
  (void)thread;
  const node_pass job = *(const node_pass*)context;
  for (int64_t n = begin; n < end; n++) {
    mpm_contact_node* node = contact_node(&job.survey->contacts, n);
    const double part = job.parts[node->subsystem];
    move3(node->velocity, part, node->kick);
    move3(node->kick, -part, node->kick);
  }
}

void mpm_nodes_spread_kicks(mpm_survey* survey, const mpm_contact_context* context,
                            const double* parts) {
  pass_over_nodes(context, take_parts, (node_pass){.survey = survey, .parts = parts});
}
