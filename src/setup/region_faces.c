#include "setup/region_faces.h"

#include "geometry/cut_cell.h"
#include "setup/rings.h"

/* In spacings. A surface that is this near a region is in it, so the two may be drawn flush. One
 * that is this near another part is not free. */
#define TOUCHING 0.2
/* Of a surface's area, and of its volume: by how much it may miss and still be closed. The second
 * allows for jitter. */
#define MAX_OPENING 1e-4
#define MAX_VOLUME_MISMATCH 0.02
/* Of a face that a region may cut; and in 3D, along each of its axes. */
enum { SAMPLES_ACROSS = 6, FACE_SAMPLES = SAMPLES_ACROSS * SAMPLES_ACROSS };

double mpm_share_in_region(const mpm_region_cut* cut, const double place[3],
                           const double sides[3]) {
  double way[3];
  const bool inside = mpm_shape_contains(cut->region, place);
  const double distance = mpm_shape_nearest(cut->region, place, length3(sides) / 2, way);
  if (!isfinite(distance)) {
    return inside;
  }
  subtract3(way, place, way);
  double width = 0;
  for (int a = 0; a < 3; a++) {
    width += fabs(way[a]) * sides[a];
  }
  const double past_centre = width > 0 ? lesser(distance * distance / width, 0.5) : 0;
  return 0.5 + (inside ? past_centre : -past_centre);
}

/* Moves a point of a face on to the true surface, and gives the line of its normal. */
static void find_surface(const mpm_region_cut* cut, int axis, double point[3], double normal[3]) {
  const double spacing = cut->setup->spacing;
  double nearest[3];
  const double distance =
      mpm_shape_nearest(&cut->setup->shapes[cut->body], point, 2 * spacing, nearest);
  copy3((const double[]){axis == 0, axis == 1, axis == 2}, normal);
  if (distance > 1e-3 * spacing && isfinite(distance)) {
    subtract3(nearest, point, normal);
    normalize3(normal);
    copy3(nearest, point);
  }
}

static bool is_free(const mpm_region_cut* cut, const double point[3]) {
  const mpm_setup* setup = cut->setup;
  const mpm_domain* domain = &setup->domain;
  const double reach = TOUCHING * setup->spacing;
  bool touches = false;
  for (int wall = 0; wall < 2 * domain->dimension && wall < MPM_WALLS; wall++) {
    const int a = wall / 2;
    const double gap = wall % 2 ? domain_upper(domain, a) - point[a] : point[a] - domain->lower[a];
    touches |= domain->walls[wall] != MPM_OPEN && gap < reach;
  }
  touches = touches || mpm_setup_near_collider(setup, point, reach);
  for (int32_t n = 0; n < setup->body_count && !touches; n++) {
    touches = n != cut->body && setup->bodies[n].settings.source == SOURCE_SURFACE &&
              mpm_shape_is_near(&setup->shapes[n], point, reach);
  }
  return !touches;
}

static bool is_in_region(const mpm_region_cut* cut, int axis, double point[3]) {
  double normal[3];
  find_surface(cut, axis, point, normal);
  const double reach = TOUCHING * cut->setup->spacing;
  move3(point, -reach, normal);
  const bool behind = mpm_shape_contains(cut->region, point);
  move3(point, 2 * reach, normal);
  return behind || mpm_shape_contains(cut->region, point);
}

static double part_of_face(const mpm_region_cut* cut, int axis, const double middle[3]) {
  const mpm_lattice* lattice = &cut->lattice;
  double point[3];
  double normal[3];
  copy3(middle, point);
  find_surface(cut, axis, point, normal);
  if (!is_free(cut, point)) {
    return 0;
  }
  if (!mpm_shape_is_near(cut->region, point, 2 * cut->setup->spacing)) {
    return mpm_shape_contains(cut->region, point);
  }
  const int count = lattice->rank == 2 ? FACE_SAMPLES : SAMPLES_ACROSS;
  int within = 0;
  for (int n = 0; n < FACE_SAMPLES; n++) {
    copy3(middle, point);
    for (int i = 1, digits = n; i < lattice->rank; i++, digits /= count) {
      const int a = (axis + i) % lattice->rank;
      point[a] += ((digits % count + 0.5) / count - 0.5) * lattice->step[a];
    }
    within += is_in_region(cut, axis, point);
  }
  return (double)within / FACE_SAMPLES;
}

/* A cut cell's face is where its line of the lattice meets the surface. */
static void find_arm(const mpm_region_cut* cut, const double place[3], int axis,
                     mpm_member* member) {
  const mpm_lattice* lattice = &cut->lattice;
  const int way = member->areas[axis] > 0 ? 1 : -1;
  double arm[3] = {0, 0, 0};
  double cells = 0.5;
  if (cut->setup->bodies[cut->body].cut_cells.data) {
    mpm_lattice_point(lattice, member->index, arm);
    subtract3(arm, place, arm);
    cells +=
        mpm_cut_face_at(&cut->setup->shapes[cut->body], lattice, member->index, axis, way).excess;
  }
  arm[axis] += way * cells * lattice->step[axis];
  move3(member->arms[axis], 1 / cut->setup->domain.cell_size, arm);
}

void mpm_faces_in_region(const mpm_region_cut* cut, const double place[3], mpm_member* member) {
  int32_t* index = member->index;
  const mpm_lattice* lattice = &cut->lattice;
  const mpm_shape* shape = &cut->setup->shapes[cut->body];
  if (!mpm_shape_is_near(shape, place, 2 * length3(lattice->step))) {
    return;
  }
  /* The seed may have been jittered. */
  mpm_lattice_index(lattice, place, index);
  for (int face = 0; face < 2 * lattice->rank && face < 6; face++) {
    const int a = face / 2;
    const int way = face % 2 ? 1 : -1;
    int32_t beyond[3] = {index[0], index[1], index[2]};
    beyond[a] += way;
    double point[3];
    mpm_lattice_probe(lattice, beyond, point);
    if (!mpm_shape_contains(shape, point)) {
      mpm_lattice_point(lattice, index, point);
      point[a] += way * lattice->step[a] / 2;
      member->areas[a] += way * part_of_face(cut, a, point);
    }
  }
  for (int a = 0; a < 3; a++) {
    if (member->areas[a] != 0) {
      find_arm(cut, place, a, member);
    }
  }
}

void mpm_face_sums_add(const mpm_setup* setup, const mpm_member* member, const mpm_seed* seed,
                       mpm_face_sums* sums) {
  const mpm_domain* domain = &setup->domain;
  const int32_t body = member_body(member);
  const double volume = seed->mass / setup->bodies[body].settings.material.parameters[MPM_DENSITY] /
                        pow(domain->cell_size, domain->dimension) * mpm_seed_radius(setup, seed);
  for (int a = 0; a < 3; a++) {
    double place[3];
    copy3(seed->place, place);
    move3(place, 1, member->arms[a]);
    const double area = member->areas[a] * volume * domain_radius(domain, place[0]);
    place[0] = domain->axisymmetric ? domain_radius(domain, place[0]) : place[0];
    sums->area += fabs(area);
    sums->vector[a] += area;
    move3(sums->moments[a], area, place);
  }
}

/* By Gauss's theorem its faces then add up to nothing, and each axis gives the same volume. The
 * radius, which stands for two axes, gives twice that. */
static bool is_closed(const mpm_domain* domain, const mpm_face_sums* sums) {
  const double volume = sums->moments[1][1];
  bool closed = fabs(volume) > MAX_OPENING * sums->area;
  for (int a = 0; a < domain->dimension && a < 3; a++) {
    const bool radial = a == 0 && domain->axisymmetric;
    closed &= radial || fabs(sums->vector[a]) < MAX_OPENING * sums->area;
    closed &=
        fabs(sums->moments[a][a] / (1 + radial) - volume) < MAX_VOLUME_MISMATCH * fabs(volume);
  }
  return closed;
}

void mpm_find_closed_surfaces(const mpm_setup* setup, const mpm_face_sums* by_body,
                              mpm_region* load) {
  for (int32_t n = 0; n < setup->body_count; n++) {
    if (setup->bodies[n].settings.material.kind == MPM_RIGID) {
      continue;
    }
    const int32_t bond = setup->bodies[n].settings.bond;
    mpm_face_sums sums = {0};
    for (int32_t other = 0; other < setup->body_count; other++) {
      const mpm_body_settings* own = &setup->bodies[other].settings;
      /* A Rigid body has no nodes to share. */
      if (other == n || (bond != 0 && own->bond == bond && own->material.kind != MPM_RIGID)) {
        sums.area += by_body[other].area;
        move3(sums.vector, 1, by_body[other].vector);
        for (int a = 0; a < 3; a++) {
          move3(sums.moments[a], 1, by_body[other].moments[a]);
        }
      }
    }
    load->closed_surfaces[n] =
        (int16_t)(is_closed(&setup->domain, &sums) ? (bond ? bond : n + 1) : 0);
  }
}
