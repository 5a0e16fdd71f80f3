#include "contact/sample_cells.h"

void mpm_sample_cells_free(mpm_sample_cells* cells, mpm_memory* memory) {
  mpm_hash_table_free(&cells->keys, memory);
  list_free(&cells->starts, memory);
  list_free(&cells->order, memory);
  list_free(&cells->numbers, memory);
  list_free(&cells->links, memory);
}

/* A stable counting sort. */
static bool sort(mpm_sample_cells* cells, const mpm_contact_context* context,
                 const mpm_list* samples) {
  mpm_memory* memory = context->memory;
  mpm_hash_table_clear(&cells->keys);
  if (!list_resize(&cells->numbers, memory, samples->count, sizeof(int32_t)) ||
      !list_resize(&cells->order, memory, samples->count, sizeof(int32_t))) {
    return false;
  }
  int32_t* numbers = LIST_OF(int32_t, cells->numbers);
  for (int64_t i = 0; i < samples->count; i++) {
    const mpm_contact_sample* sample = LIST_OF(mpm_contact_sample, *samples) + i;
    const int32_t field = context->model->materials[sample->body].velocity_field;
    numbers[i] = hash_table_find_or_add(&cells->keys, memory, cell_key(field, sample->node));
    if (numbers[i] < 0) {
      return false;
    }
  }
  if (!list_resize(&cells->starts, memory, (int64_t)cells->keys.count + 1, sizeof(int32_t))) {
    return false;
  }
  int32_t* ends = memset(cells->starts.buffer.data, 0, (size_t)cells->starts.count * sizeof *ends);
  for (int64_t i = 0; i < samples->count; i++) {
    ends[numbers[i]]++;
  }
  for (int32_t cell = 0; cell < cells->keys.count; cell++) {
    ends[cell + 1] += ends[cell];
  }
  for (int32_t i = (int32_t)samples->count - 1; i >= 0; i--) {
    LIST_OF(int32_t, cells->order)[--ends[numbers[i]]] = i;
  }
  return true;
}

/* By the steps along z, y and x: the sums of weight times volume times offset, and of the first
 * two.
 */
typedef struct {
  double at[3][3][3][4];
} stencil_moments;

/* A pressure on a ring also acts through its hoop, as though the ring were a little further in. */
static void add_moments(const mpm_contact_sample* sample, const mpm_domain* domain,
                        stencil_moments* sums) {
  const int dimension = domain->dimension;
  double weights[3][3];
  spline_weights(dimension, sample->offset, weights);
  double own[4] = {sample->offset[0], sample->offset[1], sample->offset[2], 1};
  if (domain->axisymmetric) {
    const double radius =
        domain_radius(domain, sample->node[0] - MPM_FIRST_NODE + sample->offset[0]);
    own[0] -= 0.25 / greater(radius, 0.25);
  }
  for (int z = 3 - dimension; z < dimension; z++) {
    for (int y = 0; y < 3; y++) {
      const double across = sample->volume * weights[2][z] * weights[1][y];
      for (int x = 0; x < 3; x++) {
        for (int i = 0; i < 4; i++) {
          sums->at[z][y][x][i] += across * weights[0][x] * own[i];
        }
      }
    }
  }
}

static bool add_solid_cell(mpm_sample_cells* cells, const mpm_field_grid* grid,
                           const mpm_contact_context* context, const mpm_contact_sample* all,
                           int32_t cell) {
  int32_t count = 0;
  const int32_t* own = cell_samples(cells, cell, &count);
  mpm_shared_stencil stencil;
  mpm_shared_stencil_of(grid, context->model, &all[own[0]], &stencil);
  stencil_moments sums = {0};
  double largest = 0;
  for (int32_t n = 0; stencil.count > 0 && n < count; n++) {
    add_moments(&all[own[n]], &context->model->domain, &sums);
    largest = greater(largest, all[own[n]].volume);
  }
  int32_t link = (int32_t)cells->links.count;
  if (!list_resize(&cells->links, context->memory, link + stencil.count, sizeof(mpm_cell_link))) {
    return false;
  }
  for (int i = 0; i < stencil.count; i++, link++) {
    mpm_field_node* node = stencil.at[i].node;
    const int* step = stencil.at[i].step;
    const double* sum = sums.at[step[2] + 1][step[1] + 1][step[0] + 1];
    node->volume += sum[3];
    node->largest_particle = greater(node->largest_particle, largest);
    for (int a = 0; a < 3; a++) {
      node->gradient[a] += step[a] * sum[3] - sum[a];
    }
    if (sum[3] >= node->largest_share) {
      node->largest_share = sum[3];
      node->body = all[own[0]].body;
    }
    LIST_OF(mpm_cell_link, cells->links)[link] = (mpm_cell_link){cell, node->cells};
    node->cells = link;
    node->sample_count += count;
    cells->most_samples =
        node->sample_count > cells->most_samples ? node->sample_count : cells->most_samples;
  }
  return true;
}

bool mpm_sample_cells_make(mpm_sample_cells* cells, mpm_field_grid* grid,
                           const mpm_contact_context* context, const mpm_list* samples) {
  const mpm_model* model = context->model;
  const mpm_contact_sample* all = LIST_OF(mpm_contact_sample, *samples);
  cells->links.count = cells->most_samples = 0;
  bool room = sort(cells, context, samples);
  for (int32_t cell = 0; room && cell < cells->keys.count; cell++) {
    int32_t count = 0;
    const mpm_contact_sample* first = &all[*cell_samples(cells, cell, &count)];
    if (model->materials[first->body].velocity_field == 0) {
      shared_node_at(grid, model->domain.dimension, first->node)->cells = cell;
    } else {
      room = add_solid_cell(cells, grid, context, all, cell);
    }
  }
  return room;
}

int32_t mpm_samples_at_node(const mpm_sample_cells* cells, const mpm_field_node* node,
                            int32_t* numbers) {
  const mpm_cell_link* links = LIST_OF(mpm_cell_link, cells->links);
  int32_t total = 0;
  for (int32_t link = node->cells; link >= 0; link = links[link].next) {
    int32_t count = 0;
    const int32_t* own = cell_samples(cells, links[link].cell, &count);
    for (int32_t n = 0; n < count; n++) {
      numbers[total++] = own[n];
    }
  }
  return total;
}
