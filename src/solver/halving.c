/* A particle stands for a box, whose edges F carries (Ma et al. 2009; Homel et al. 2016). It splits
 * across the longest. The halves lie a quarter of that to either side, with the same state, and the
 * velocity that its C gives there. */
#include "solver/halving.h"

#include "physics/boundary/spring_survey.h"
#include "physics/contact/ccd.h"
#include "physics/transfer/particle.h"
#include "physics/transfer/stretching.h"

#include <string.h>

/* Halves merge once the edge of the whole would be no longer than this. It is above 1, so that
 * rubber that is let go becomes what it was. */
#define MERGING_STRETCH 1.25
/* They must also be alike, or the mean would smooth a kink away or heal a crack: in any entry of F,
 * and in damage. */
#define MAX_STRAIN_BETWEEN_HALVES 0.2
#define MAX_DAMAGE_BETWEEN_HALVES 0.05
/* Over the shear modulus: the tension from which pieces are made shorter, and by at most how much.
 */
#define REFINING_TENSION 0.5
#define MAX_REFINEMENT 2
/* In cells. A particle with an edge this long has lost its neighbours already. */
#define LOOSE_EDGE 2.5
/* Of the way to a wall: the most that a half goes. One at the wall goes half of it. */
#define WALL_APPROACH 0.75
/* A half is behind the other, as a surface sees them, if it lies this near that one's normal. */
#define BEHIND_COSINE 0.5
/* In sides of the seed. A surface vector of 0 would say that the particle is an inner one. */
#define MIN_DEPTH 1e-3

typedef struct {
  mpm_site* site;
  particle* p;
  mpm_tag* tag;
  real* state;
  const mpm_body_material* made_of;
} row_view;

static row_view view_of(const mpm_model* model, const mpm_particles* particles, int64_t row) {
  particle* p = particles_row(particles, row);
  return (row_view){&particles->sites[row], p, &particles->tags[row], row_state(p),
                    &model->materials[particles->sites[row].body]};
}

/* NULL if it has none. */
static real* field_of(const row_view* own, int field) {
  const int at = own->made_of->field_at[field];
  return at ? own->state + at : NULL;
}

static double seed_side_of(const row_view* own) {
  const material m = material_from(own->made_of);
  const double volume = ldexp((double)initial_volume(&m, own->p->mass, (state_view){own->state, 1}),
                              tag_generations(*own->tag));
  return MPM_DIM == 2 ? sqrt(volume) : cbrt(volume);
}

static double seed_side(const mpm_model* model, const mpm_particles* particles, int64_t row) {
  const row_view own = view_of(model, particles, row);
  return seed_side_of(&own);
}

/* What F has made of an edge that was `side` long. */
static void edge_of(const row_view* own, int axis, double side, double edge[3]) {
  edge[2] = 0;
  FOR_AXES(a) {
    edge[a] = side * ((a == axis) + (double)own->state[a * MPM_DIM + axis]);
  }
}

/* The error of taking a piece for a point is in proportion to its stress. Where tension outweighs
 * the shear modulus, as only in an elastic solid, that error would pull particles into pairs. */
static double refinement(const row_view* own, const double edge[3]) {
  const material m = material_from(own->made_of);
  if (!material_is_elastic(&m)) {
    return 1;
  }
  const symmetric stress = material_response(&m, own->state, &own->p->affine).stress;
  double tension = 0;
  FOR_AXES(a) {
    FOR_AXES(b) {
      tension += edge[a] * (double)stress.at[symmetric_slot(a, b)] * edge[b];
    }
  }
  const double ratio = tension / (dot3(edge, edge) * (double)m.constants[MPM_MU]);
  return fmin(sqrt(fmax(ratio / REFINING_TENSION, 1)), MAX_REFINEMENT);
}

/* Of a piece's edge, over the side that it should have. */
static double stretch_of(const row_view* own, mpm_tag tag, int axis) {
  double edge[3];
  edge_of(own, axis, piece_of(tag).sides[axis], edge);
  return length3(edge) * refinement(own, edge);
}

static double damage_of(const row_view* own) {
  const material m = material_from(own->made_of);
  return (double)material_report_of(&m, own->state).damage;
}

/* It has not left, failed or turned inside out. */
static bool is_sound(const row_view* own) {
  const matrix h = solid_deformation(own->state);
  return own->p->mass > 0 && expansion_of(&h) > -1 && damage_of(own) < 1;
}

/* In cells from the lower corner. */
static void place_of(const row_view* own, double place[3]) {
  place[2] = 0;
  FOR_AXES(a) {
    place[a] = own->site->node[a] - MPM_FIRST_NODE + (double)own->p->offset.at[a];
  }
}

static void move_to(const row_view* own, const double place[3]) {
  FOR_AXES(a) {
    const double node = floor(place[a] + 0.5);
    own->site->node[a] = MPM_FIRST_NODE + (int32_t)node;
    own->p->offset.at[a] = S(place[a] - node);
  }
}

/* ---- Splitting ---- */

/* Neither half passes a wall or a collider. False if those leave them too little room to part. */
static bool place_halves(const mpm_halving* job, const row_view* own, int axis,
                         double places[2][3]) {
  double place[3];
  double centre[3];
  double way[3];
  place_of(own, place);
  copy3(place, centre);
  /* A collider that moves may have overtaken it since the last remap. */
  (void)ccd_resolve(&job->colliders, true, place, centre);
  edge_of(own, axis, seed_side_of(own) * piece_of(*own->tag).sides[axis] / 4, way);
  const double quarter = length3(way);
  FOR_AXES(a) {
    const double room = axis_is_periodic(&job->model->domain, a)
                            ? MPM_FAR
                            : fmax(fmin(centre[a], job->model->domain.extent[a] - centre[a]), 0);
    way[a] = copysign(fmin(fabs(way[a]), WALL_APPROACH * room), way[a]);
  }
  for (int upper = 0; upper < 2; upper++) {
    copy3(centre, places[upper]);
    move3(places[upper], upper ? 1 : -1, way);
    (void)ccd_resolve(&job->colliders, true, centre, places[upper]);
  }
  subtract3(places[1], places[0], way);
  return 4 * quarter < LOOSE_EDGE && length3(way) > quarter;
}

static int axis_to_split(const mpm_halving* job, int64_t row) {
  const row_view own = view_of(job->model, job->particles, row);
  if (!material_may_split(own.made_of) || !(excess_stretch((state_view){own.state, 1}) > 0)) {
    return -1;
  }
  int axis = -1;
  double longest = SPLITTING_STRETCH;
  FOR_AXES(a) {
    const double stretch = stretch_of(&own, *own.tag, a);
    axis = stretch > longest ? a : axis;
    longest = fmax(stretch, longest);
  }
  double places[2][3];
  return axis >= 0 && tag_generations(*own.tag) < MAX_GENERATIONS && is_sound(&own) &&
                 place_halves(job, &own, axis, places)
             ? axis
             : -1;
}

/* Returns its depth, and sets its direction unless that is 0. */
static double surface_of(const row_view* own, double normal[3]) {
  normal[2] = 0;
  FOR_AXES(a) {
    normal[a] = (double)field_of(own, MPM_SURFACE_VECTOR)[a];
  }
  const double depth = length3(normal);
  if (depth > 0) {
    normalize3(normal);
  }
  return depth;
}

static void set_surface(const row_view* own, const double normal[3], double depth) {
  FOR_AXES(a) {
    field_of(own, MPM_SURFACE_VECTOR)[a] = S(depth * normal[a]);
  }
}

/* The surface stays where it is, while the half's centre has moved by `shift` at time 0. */
static void keep_surface(const row_view* half, int axis, double shift, double side) {
  double normal[3];
  const double before = surface_of(half, normal);
  const double depth = fmax(before - shift * normal[axis], MIN_DEPTH * side);
  const mpm_piece piece = piece_of(*half->tag);
  double layer = 0;
  FOR_AXES(a) {
    layer += fabs(normal[a]) * piece.sides[a] * side;
  }
  set_surface(half, normal, depth > before && depth > layer ? 0 : depth);
}

static bool sticks(const mpm_model* model, int surface) {
  return (surface < MPM_WALLS ? model->domain.walls[surface]
                              : model->colliders[surface - MPM_WALLS].contact) == MPM_STICK;
}

/* A spring's stiffness goes with the mass, so its extension is right as it is. But a half that has
 * gone `way`, to behind the other, lets go. Else the material between them could not stretch. */
static void keep_springs(const mpm_model* model, const row_view* half, const double way[3],
                         scalar part) {
  const particle_springs own = {.field = {field_of(half, MPM_CONTACT_SPRINGS), 1}};
  int count = 0;
  for (int slot = 0; own.field.first && slot < SPRING_SLOTS; slot++) {
    const spring kept = {*spring_tag(own.field, slot), spring_extension(own.field, slot),
                         vector_splat(0), part * *spring_reserve(own.field, slot)};
    const spring_plane plane = plane_in_tag(kept.tag);
    double normal[3];
    point_of(&plane.normal, normal);
    if (kept.tag != 0 &&
        (dot3(way, normal) < BEHIND_COSINE * length3(way) || sticks(model, plane.surface))) {
      spring_store(&own, count++, &kept);
    }
  }
  if (own.field.first) {
    springs_clear(&own, count);
  }
}

static void split(const mpm_halving* job, int64_t row, int axis, int64_t upper_row) {
  const mpm_particles* all = job->particles;
  all->sites[upper_row] = all->sites[row];
  all->tags[upper_row] = all->tags[row];
  memcpy(particles_row(all, upper_row), particles_row(all, row), all->row_bytes);
  const row_view halves[2] = {view_of(job->model, all, row), view_of(job->model, all, upper_row)};
  const particle whole = *halves->p;
  const double side = seed_side_of(halves);
  const double shift = side * piece_of(*halves->tag).sides[axis] / 4;
  double places[2][3];
  (void)place_halves(job, halves, axis, places);

  /* Rings share the mass by their radii. The heavier is rounded, so that the two add up exactly. */
  const real* radius = axis == 0 ? field_of(halves, MPM_INITIAL_RADIUS) : NULL;
  const double widening = radius ? fmin(shift / (double)*radius, 0.5) : 0;
  halves[1].p->mass = S((double)whole.mass * (1 + widening) / 2);
  halves[0].p->mass = whole.mass - halves[1].p->mass;
  for (int upper = 0; upper < 2; upper++) {
    const row_view* half = &halves[upper];
    const double part = (double)half->p->mass / (double)whole.mass;
    *half->tag = tag_of_half(*half->tag, axis, upper);
    move_to(half, places[upper]);
    double way[3]; /* from the other */
    subtract3(places[upper], places[!upper], way);
    FOR_AXES(a) {
      double faster = 0;
      FOR_AXES(b) {
        faster += (double)whole.affine.at[a][b] * way[b];
      }
      half->p->velocity.at[a] = S((double)whole.velocity.at[a] + (1 - part) * faster);
    }
    if (radius) {
      *field_of(half, MPM_INITIAL_RADIUS) *= S(2 * part);
    }
    keep_surface(half, axis, upper ? shift : -shift, side);
    keep_springs(job->model, half, way, S(part));
  }
}

/* ---- Merging ---- */

/* Where both bear, it must be on one surface. */
static bool springs_are_alike(const row_view halves[2]) {
  const state_view one = {field_of(&halves[0], MPM_CONTACT_SPRINGS), 1};
  const state_view other = {field_of(&halves[1], MPM_CONTACT_SPRINGS), 1};
  bool alike = true;
  for (int slot = 0; one.first && slot < SPRING_SLOTS; slot++) {
    alike &= *spring_tag(one, slot) >= 0 || *spring_tag(other, slot) >= 0 ||
             spring_surface_number(one, slot) == spring_surface_number(other, slot);
  }
  return alike;
}

static bool are_alike(const row_view halves[2]) {
  bool alike = fabs(damage_of(&halves[0]) - damage_of(&halves[1])) < MAX_DAMAGE_BETWEEN_HALVES;
  for (int n = 0; n < SOLID_GRADIENT_NUMBERS; n++) {
    alike &= fabs((double)(halves[0].state[n] - halves[1].state[n])) < MAX_STRAIN_BETWEEN_HALVES;
  }
  return alike && springs_are_alike(halves);
}

/* They are no further apart than halves that would split, and no collider is between them. */
static bool are_together(const mpm_halving* job, const row_view halves[2]) {
  double places[2][3];
  double way[3];
  place_of(&halves[0], places[0]);
  place_of(&halves[1], places[1]);
  subtract3(places[1], places[0], way);
  return length3(way) < SPLITTING_STRETCH * seed_side_of(halves) / 2 &&
         !ccd_resolve(&job->colliders, true, places[0], places[1]);
}

static int64_t half_to_merge(const mpm_halving* job, int64_t upper) {
  const mpm_tag tag = job->particles->tags[upper];
  const int last = tag_last_generation(tag);
  if (!tag_is_upper(tag, last)) {
    return -1;
  }
  const mpm_tag whole = tag_of_parent(tag);
  const int axis = tag_axis(tag, last);
  const row_view own = view_of(job->model, job->particles, upper);
  const int64_t lower = stretch_of(&own, whole, axis) < MERGING_STRETCH
                            ? mpm_particles_find(job->particles, whole)
                            : -1;
  if (lower < 0 || job->particles->tags[lower].axes != tag.axes) {
    return -1;
  }
  const row_view halves[2] = {view_of(job->model, job->particles, lower), own};
  return stretch_of(halves, whole, axis) < MERGING_STRETCH && is_sound(&halves[0]) &&
                 is_sound(&halves[1]) && are_alike(halves) && are_together(job, halves)
             ? lower
             : -1;
}

/* Gives the lower half that of the whole, by the half that is deeper and knows it. */
static void merge_surfaces(const row_view halves[2]) {
  double normals[2][3];
  const double depths[2] = {surface_of(&halves[0], normals[0]), surface_of(&halves[1], normals[1])};
  const int upper = depths[1] > depths[0];
  const double side = seed_side_of(halves);
  const mpm_piece half = piece_of(*halves[upper].tag);
  const mpm_piece whole = piece_of(tag_of_parent(*halves->tag));
  double shift[3];
  subtract3(half.centre, whole.centre, shift);
  const double depth = fmax(depths[upper] + side * dot3(shift, normals[upper]), MIN_DEPTH * side);
  set_surface(&halves[0], normals[upper], depth);
  set_surface(&halves[1], normals[upper], depth);
}

/* Leaves them such that their mean bears what the two did. The survey puts an open gap right. */
static void merge_springs(const row_view halves[2]) {
  const state_view springs[2] = {{field_of(&halves[0], MPM_CONTACT_SPRINGS), 1},
                                 {field_of(&halves[1], MPM_CONTACT_SPRINGS), 1}};
  for (int slot = 0; springs->first && slot < SPRING_SLOTS; slot++) {
    const real first = *spring_tag(springs[0], slot);
    const int leader = first == 0 || (first > 0 && *spring_tag(springs[1], slot) < 0);
    const state_view led = springs[!leader];
    const real tag = *spring_tag(springs[leader], slot);
    for (int a = 0; a < MPM_DIM && *spring_tag(led, slot) >= 0; a++) {
      *spring_extension_at(led, slot, a) =
          tag < 0 ? 0 : *spring_extension_at(springs[leader], slot, a);
    }
    *spring_tag(led, slot) = tag;
    const real reserve = *spring_reserve(springs[0], slot) + *spring_reserve(springs[1], slot);
    *spring_reserve(springs[0], slot) = *spring_reserve(springs[1], slot) = reserve;
  }
}

static void merge(const mpm_halving* job, int64_t lower, int64_t upper) {
  const row_view halves[2] = {view_of(job->model, job->particles, lower),
                              view_of(job->model, job->particles, upper)};
  merge_surfaces(halves);
  merge_springs(halves);
  real* radius = field_of(halves, MPM_INITIAL_RADIUS);
  if (radius) {
    real* other = field_of(&halves[1], MPM_INITIAL_RADIUS);
    *radius = *other = (*radius + *other) / 2;
  }
  double places[2][3];
  place_of(&halves[0], places[0]);
  place_of(&halves[1], places[1]);
  FOR_AXES(a) {
    places[0][a] = (places[0][a] + places[1][a]) / 2;
  }

  /* The mean by mass, which keeps any number that the two share. */
  const real mass = halves[0].p->mass + halves[1].p->mass;
  const double part = (double)halves[1].p->mass / (double)mass;
  real* numbers = particles_row(job->particles, lower);
  const real* others = particles_row(job->particles, upper);
  for (int n = 0; n < PARTICLE_NUMBERS + halves->made_of->state_numbers; n++) {
    numbers[n] = S((double)numbers[n] + part * ((double)others[n] - (double)numbers[n]));
  }
  halves->p->mass = mass;
  move_to(halves, places[0]);
  *halves->tag = tag_of_parent(*halves->tag);
}

const mpm_halving_ops MPM_OF_VARIANT(mpm_halving) = {.may_split = material_may_split,
                                                     .axis_to_split = axis_to_split,
                                                     .split = split,
                                                     .half_to_merge = half_to_merge,
                                                     .merge = merge,
                                                     .seed_side = seed_side};
