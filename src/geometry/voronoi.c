#include "geometry/voronoi.h"

#include "geometry/polyhedron.h"
#include "geometry/tree.h"

enum { NEAREST = 14, MAX_CLOSINGS = 16 };

/* In distances to the last of the nearest: a longer gap is never within the material. */
#define LONGEST_GAP 64.0
/* Likewise: points that are nearer than this coincide. */
#define COINCIDENT 1e-3
/* Likewise: chance leaves holes of this radius among random points. */
#define CHANCE_HOLE 0.75
/* Likewise: the nearest neighbour of a stray point has its own within less than this. */
#define OUTLIER 0.25
/* A corner is out in the open if it is this many times as far as any neighbour the other way. */
#define OPEN_RATIO 1.5
/* A face with less of the cell's volume is with no close neighbour. */
#define MAIN_FACE 0.125

typedef struct {
  const mpm_shape* cloud;
  double point[3];
  int count;
  double nearest[NEAREST][3], squared[NEAREST]; /* from the point, nearest first */
  int64_t copies;
  double coincident; /* squared */
  mpm_polyhedron cell;
} search;

static double squared_gap(const mpm_node* node, const double point[3], const double offset[3]) {
  double squared = 0;
  for (int a = 0; a < 3; a++) {
    const double gap = greater(fabs(point[a] - node->middle[a] + offset[a]) - node->half[a], 0);
    squared += gap * gap;
  }
  return squared;
}

static const double HERE[3] = {0, 0, 0};

/* Visits the points of the nodes that matter, the nearer of two first. */
static inline void walk(search* at, bool (*matters)(const search*, const mpm_node*),
                        void (*visit)(search*, const double offset[3], double squared)) {
  const mpm_node* nodes = at->cloud->tree.data;
  const mpm_facet* points = at->cloud->facets.data;
  const mpm_node* stack[MPM_TREE_DEPTH];
  stack[0] = nodes;
  for (int top = 1; top > 0;) {
    const mpm_node* node = stack[--top];
    if (!matters(at, node)) {
      continue;
    }
    for (int32_t p = node->first; p < node->first + node->count; p++) {
      double offset[3];
      subtract3(points[p].at[0], at->point, offset);
      visit(at, offset, dot3(offset, offset));
    }
    if (node->count == 0) {
      const mpm_node* pair = &nodes[node->first];
      const int nearer =
          squared_gap(&pair[1], at->point, HERE) < squared_gap(&pair[0], at->point, HERE);
      stack[top++] = &pair[!nearer];
      stack[top++] = &pair[nearer];
    }
  }
}

static bool may_be_nearer(const search* at, const mpm_node* node) {
  return at->count < NEAREST || squared_gap(node, at->point, HERE) < at->squared[NEAREST - 1];
}

static void keep_if_nearer(search* at, const double offset[3], double squared) {
  if (squared > 0 && (at->count < NEAREST || squared < at->squared[NEAREST - 1])) {
    int n = at->count < NEAREST ? at->count++ : NEAREST - 1;
    for (; n > 0 && squared < at->squared[n - 1]; n--) {
      at->squared[n] = at->squared[n - 1];
      copy3(at->nearest[n - 1], at->nearest[n]);
    }
    at->squared[n] = squared;
    copy3(offset, at->nearest[n]);
  }
}

/* Only a site that is nearer to some corner than the point is can cut the cell. */
static bool may_cut(const search* at, const mpm_node* node) {
  if (squared_gap(node, at->point, HERE) <= at->coincident) {
    return true;
  }
  for (const mpm_face* face = at->cell.faces; face < at->cell.faces + at->cell.count; face++) {
    for (int c = 0; c < face->count; c++) {
      if (squared_gap(node, at->point, face->corners[c]) <
          dot3(face->corners[c], face->corners[c])) {
        return true;
      }
    }
  }
  return false;
}

static void cut_or_count(search* at, const double offset[3], double squared) {
  if (squared <= at->coincident) {
    at->copies++;
  } else if (squared >= at->squared[at->count - 1]) {
    (void)mpm_polyhedron_cut(&at->cell, offset, MPM_POINT_FACE);
  }
}

/* The furthest corner that is out in the open, or NULL. */
static const double* open_corner(const mpm_polyhedron* cell, double reach) {
  const double* found = NULL;
  double max = CHANCE_HOLE * CHANCE_HOLE * reach * reach;
  const mpm_face* end = cell->faces + cell->count;
  for (const mpm_face* face = cell->faces; face < end; face++) {
    for (int c = 0; c < face->count; c++) {
      const double squared = dot3(face->corners[c], face->corners[c]);
      bool is_open = squared > max;
      for (const mpm_face* other = cell->faces; is_open && other < end; other++) {
        is_open = other->kind == MPM_CUBE_FACE ||
                  -OPEN_RATIO * dot3(other->site, face->corners[c]) < squared;
      }
      found = is_open ? face->corners[c] : found;
      max = is_open ? squared : max;
    }
  }
  return found;
}

/* Cuts a corner off by the images of the neighbours that are within 60 degrees of opposite. Returns
 * the distance to the nearest of those. With none, the cloud is a sheet or a line there, and is
 * made `thickness` thick. */
static double close_corner(mpm_polyhedron* cell, const double corner[3], double thickness) {
  double direction[3];
  copy3(corner, direction);
  normalize3(direction);
  double images[MPM_MAX_FACES][3];
  int count = 0;
  for (const mpm_face* face = cell->faces; face < cell->faces + cell->count; face++) {
    if (face->kind == MPM_POINT_FACE && -dot3(face->site, direction) > 0.5 * length3(face->site)) {
      subtract3(HERE, face->site, images[count++]);
    }
  }
  double depth = MPM_FAR;
  for (int n = 0; n < count; n++) {
    depth = mpm_polyhedron_cut(cell, images[n], MPM_IMAGE_FACE) ? lesser(depth, length3(images[n]))
                                                                : depth;
  }
  if (depth == MPM_FAR) {
    const double site[3] = {thickness * direction[0], thickness * direction[1],
                            thickness * direction[2]};
    (void)mpm_polyhedron_cut(cell, site, MPM_IMAGE_FACE);
  }
  return depth;
}

/* Returns the distance to the last of them, or 0 if there are none. */
static double find_nearest(search* at, const double point[3]) {
  at->count = 0;
  import3(at->cloud->dimension, point, at->point);
  walk(at, may_be_nearer, keep_if_nearer);
  return at->count > 0 ? sqrt(at->squared[at->count - 1]) : 0;
}

mpm_voronoi_cell mpm_voronoi_cell_at(const mpm_shape* cloud, const double point[3]) {
  search at; /* too large to clear for each point */
  at.cloud = cloud;
  at.copies = 0;
  const double reach = find_nearest(&at, point);
  if (at.count == 0) {
    return (mpm_voronoi_cell){0};
  }
  if (at.squared[0] > OUTLIER * OUTLIER * reach * reach) {
    search beside;
    beside.cloud = cloud;
    double nearest[3];
    copy3(at.point, nearest);
    move3(nearest, 1, at.nearest[0]);
    const double usual = find_nearest(&beside, nearest);
    if (usual < OUTLIER * reach) {
      return (mpm_voronoi_cell){.volume = pow(usual / 2, cloud->dimension), .on_surface = true};
    }
  }
  at.coincident = COINCIDENT * COINCIDENT * reach * reach;
  mpm_polyhedron* cell = &at.cell;
  mpm_polyhedron_cube(cell, cloud->dimension, LONGEST_GAP * reach);
  for (int n = 0; n < at.count; n++) {
    if (at.squared[n] > at.coincident) {
      (void)mpm_polyhedron_cut(cell, at.nearest[n], MPM_POINT_FACE);
    }
  }
  walk(&at, may_cut, cut_or_count);

  mpm_voronoi_cell found = {0};
  const double* corner = NULL;
  for (int n = 0; n < MAX_CLOSINGS && (corner = open_corner(cell, reach)); n++) {
    found.on_surface = true;
    found.in_sdf |= close_corner(cell, corner, reach / 2) > 2 * reach;
  }
  double parts[MPM_MAX_FACES];
  for (int f = 0; f < cell->count; f++) {
    found.volume += parts[f] = mpm_face_volume(&cell->faces[f], cell->dimension);
  }
  for (int f = 0; f < cell->count; f++) {
    const bool counts =
        cell->faces[f].kind == MPM_POINT_FACE && parts[f] > MAIN_FACE * found.volume;
    found.gap = greater(found.gap, counts ? length3(cell->faces[f].site) : 0);
  }
  const double max = found.in_sdf ? pow(2 * reach, cloud->dimension) : MPM_FAR;
  found.volume = lesser(found.volume, max) / (double)at.copies;
  return found;
}
