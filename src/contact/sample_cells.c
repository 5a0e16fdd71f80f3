#include "contact/sample_cells.h"

enum { CELLS_A_THREAD = 64, SAMPLES_AHEAD = 16 };

void mpm_sample_cells_free(mpm_sample_cells* cells, mpm_memory* memory) {
  mpm_hash_table_free(&cells->keys, memory);
  list_free(&cells->starts, memory);
  list_free(&cells->order, memory);
  list_free(&cells->numbers, memory);
  list_free(&cells->links, memory);
  list_free(&cells->shares, memory);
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
    __builtin_prefetch(i + SAMPLES_AHEAD < samples->count ? sample + SAMPLES_AHEAD : sample);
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
  double along_x[3 * 4];
  for (int i = 0; i < 3 * 4; i++) {
    along_x[i] = weights[0][i / 4] * own[i % 4];
  }
  for (int z = 3 - dimension; z < dimension; z++) {
    for (int y = 0; y < 3; y++) {
      const double across = sample->volume * weights[2][z] * weights[1][y];
      MPM_UNROLL
      for (int i = 0; i < 3 * 4; i++) {
        sums->at[z][y][i / 4][i % 4] += across * along_x[i];
      }
    }
  }
}

/* What the samples of a cell give the shared nodes. */
typedef struct {
  int32_t body, count;
  double largest_particle;
  struct {
    mpm_field_node* node;
    double volume, gradient[3];
  } at[27];
} cell_shares;

typedef struct {
  const mpm_sample_cells* cells;
  const mpm_field_grid* grid;
  const mpm_model* model;
  const mpm_contact_sample* samples;
} sharing;

static void share_solid_cell(const sharing* job, const int32_t* own, int32_t count,
                             cell_shares* shares) {
  mpm_shared_stencil stencil;
  mpm_shared_stencil_of(job->grid, job->model, &job->samples[own[0]], &stencil);
  stencil_moments sums = {0};
  shares->count = stencil.count;
  shares->largest_particle = 0;
  for (int32_t n = 0; stencil.count > 0 && n < count; n++) {
    add_moments(&job->samples[own[n]], &job->model->domain, &sums);
    shares->largest_particle = greater(shares->largest_particle, job->samples[own[n]].volume);
  }
  for (int i = 0; i < stencil.count; i++) {
    const int* step = stencil.at[i].step;
    const double* sum = sums.at[step[2] + 1][step[1] + 1][step[0] + 1];
    shares->at[i].node = stencil.at[i].node;
    shares->at[i].volume = sum[3];
    for (int a = 0; a < 3; a++) {
      shares->at[i].gradient[a] = step[a] * sum[3] - sum[a];
    }
  }
}

static void share_cells(const void* context, int64_t begin, int64_t end, int thread) {
  (void)thread;
  const sharing* job = context;
  for (int32_t cell = (int32_t)begin; cell < end; cell++) {
    int32_t count = 0;
    const int32_t* own = cell_samples(job->cells, cell, &count);
    const mpm_contact_sample* first = &job->samples[own[0]];
    cell_shares* shares = LIST_OF(cell_shares, job->cells->shares) + cell;
    shares->body = first->body;
    shares->count = 0;
    if (job->model->materials[first->body].velocity_field == 0) {
      shared_node_at(job->grid, job->model->domain.dimension, first->node)->cells = cell;
    } else {
      share_solid_cell(job, own, count, shares);
    }
  }
}

static bool add_shares(mpm_sample_cells* cells, mpm_memory* memory, int32_t cell) {
  const cell_shares* shares = LIST_OF(cell_shares, cells->shares) + cell;
  int32_t count = 0;
  cell_samples(cells, cell, &count);
  int32_t link = (int32_t)cells->links.count;
  if (!list_resize(&cells->links, memory, link + shares->count, sizeof(mpm_cell_link))) {
    return false;
  }
  for (int i = 0; i < shares->count; i++, link++) {
    mpm_field_node* node = shares->at[i].node;
    node->volume += shares->at[i].volume;
    node->largest_particle = greater(node->largest_particle, shares->largest_particle);
    move3(node->gradient, 1, shares->at[i].gradient);
    if (shares->at[i].volume >= node->largest_share) {
      node->largest_share = shares->at[i].volume;
      node->body = shares->body;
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
  cells->links.count = cells->most_samples = 0;
  bool room = sort(cells, context, samples) &&
              list_resize(&cells->shares, context->memory, cells->keys.count, sizeof(cell_shares));
  const int32_t count = room ? cells->keys.count : 0;
  const sharing job = {cells, grid, context->model, LIST_OF(mpm_contact_sample, *samples)};
  context_share_out(context, count, CELLS_A_THREAD, share_cells, &job);
  for (int32_t cell = 0; room && cell < count; cell++) {
    room = add_shares(cells, context->memory, cell);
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
