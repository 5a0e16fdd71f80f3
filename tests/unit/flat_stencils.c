/* The OpenMP backend's short way to classify a particle's nodes must give what the long way does.
 */
#include "backends/simd/flat_stencil.h"
#include "support/bodies.h"
#include "support/harness.h"

enum { SURFACES = 20000, PARTICLES = 30 };

/* A bent sheet through the tile, whose SDF is known only roughly. */
typedef struct {
  double normal[3], bends[3];
  double height, roughness;
} surface;

static surface random_surface(uint64_t* state) {
  surface made = {.height = between(state, -1.5, 1.5), .roughness = pow(10, between(state, -3, 0))};
  const double bend = pow(10, between(state, -2, 0));
  FOR_AXES(a) {
    made.normal[a] = between(state, -1, 1);
    made.bends[a] = between(state, -bend, bend);
  }
  normalize3(made.normal);
  return made;
}

/* At a step from the tile's middle node. */
static sdf_value sdf_near(const surface* sheet, const vector* step, uint64_t* state) {
  double height = sheet->height + sheet->roughness * between(state, -0.3, 0.3);
  double normal[3] = {0, 0, 0};
  FOR_AXES(a) {
    const double along = (double)step->at[a];
    height += (sheet->normal[a] + sheet->bends[a] * along / 2) * along;
    normal[a] =
        sheet->normal[a] + sheet->bends[a] * along + sheet->roughness * between(state, -1, 1);
  }
  normalize3(normal);
  const bool anothers = between(state, 0, 1) < 0.002;
  sdf_value found = {vector_splat(0), S(fabs(height)), 2 * anothers + (height < 0)};
  FOR_AXES(a) {
    found.normal.at[a] = S(height < 0 ? -normal[a] : normal[a]);
  }
  return fabs(height) < COLLIDER_BAND ? found : sdf_past_the_band();
}

static void the_short_way_gives_the_same_nodes(setup given) {
  (void)given;
  static contact_block blocks[TILE_CORNERS];
  static flat_stencils kept;
  contact_tile tile = {.cache = NULL};
  for (int corner = 0; corner < TILE_CORNERS; corner++) {
    tile.blocks[corner] = &blocks[corner];
  }
  tile_position at = {.offset = vector_splat(0)};
  FOR_AXES(a) {
    at.node.at[a] = BLOCK_SIDE;
  }
  uint64_t state = 1;
  int short_ways = 0;
  for (int trial = 0; trial < SURFACES; trial++) {
    const surface sheet = random_surface(&state);
    const vector middle = vector_splat(0);
    for (int n = 0; n < STENCIL_NODES; n++) {
      const vector step = step_to_node(&middle, n);
      int within = 0;
      contact_block* block = &blocks[contact_corner(&at, n, &within)];
      block->sdf[within] = sdf_near(&sheet, &step, &state);
    }
    memset(&kept, 0, sizeof kept);
    for (int particle_number = 0; particle_number < PARTICLES; particle_number++) {
      FOR_AXES(a) {
        at.offset.at[a] = S(between(&state, -0.5, 0.5));
      }
      const sdf_value own = sdf_near(&sheet, &at.offset, &state);
      const bool liquid = particle_number % 4 == 0;
      cpic_state quick = cpic_none();
      cpic_state full = cpic_none();
      if (flat_stencil_classify(&kept, blocks[TILE_CORNERS - 1].sdf, 0, liquid, &tile, &at, &own,
                                &quick)) {
        cpic_classify_nodes(deepest_skin(liquid), true, &tile, &at, &own, &full);
        CHECK(quick.incompatible == full.incompatible && quick.behind == full.behind);
        short_ways++;
      }
    }
  }
  CHECK(short_ways > SURFACES * PARTICLES / 4);
}

TEST_MAIN(ONCE(the_short_way_gives_the_same_nodes))
