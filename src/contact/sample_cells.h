/* Samples sorted by field and nearest node, so that those with one stencil are taken together. */
#ifndef MPM_CONTACT_SAMPLE_CELLS_H
#define MPM_CONTACT_SAMPLE_CELLS_H

#include "contact/field_grid.h"

/* A cell that reaches a node, in that node's list of them. */
typedef struct {
  int32_t cell, next;
} mpm_cell_link;

typedef struct {
  mpm_hash_table keys;
  mpm_list starts;  /* int32_t: where each cell's samples begin in `order`, and then their count */
  mpm_list order;   /* int32_t */
  mpm_list numbers; /* int32_t: each sample's cell */
  mpm_list links;
  mpm_list shares;      /* scratch, by cell */
  int32_t most_samples; /* that reach any solid's node */
} mpm_sample_cells;

static inline const int32_t* cell_samples(const mpm_sample_cells* cells, int32_t cell,
                                          int32_t* count) {
  const int32_t* start = LIST_OF(int32_t, cells->starts) + cell;
  *count = start[1] - start[0];
  return LIST_OF(int32_t, cells->order) + start[0];
}

/* Also gives each solid's shared node its volume, gradient, body and cells; and each of the shared
 * field's its own cell. False for want of memory. */
bool mpm_sample_cells_make(mpm_sample_cells* cells, mpm_field_grid* grid,
                           const mpm_contact_context* context, const mpm_list* samples);
void mpm_sample_cells_free(mpm_sample_cells* cells, mpm_memory* memory);

/* Lists the samples that reach a solid's node, and returns how many. */
int32_t mpm_samples_at_node(const mpm_sample_cells* cells, const mpm_field_node* node,
                            int32_t* numbers);

#endif
