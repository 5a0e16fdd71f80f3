/* The winding number is the solid angle of the facets. By Stokes's theorem that is the net number
 * that a ray crosses, plus a sum over the rim alone: so a watertight shape costs one ray, and is
 * exact. Distant stretches of the rim are taken as dipoles, as Barill et al. 2018 take facets. */
#include "geometry/draft.h"
#include "geometry/line.h"
#include "geometry/rim.h"
#include "math/angle.h"

/* Returns the distance from the origin less the distance along the ray, without cancellation. A
 * point on the ray is moved off it, the way that line_orientation takes it to lie. */
static double view_end(const mpm_line* ray, const double point[3], double seen[3]) {
  line_view(ray, point, seen);
  if (seen[0] == 0 && seen[1] == 0) {
    seen[0] = -1e-40 * fabs(seen[MPM_ALONG]);
  }
  const double aside = seen[0] * seen[0] + seen[1] * seen[1];
  const double along = seen[MPM_ALONG];
  const double distance = sqrt(aside + along * along);
  return along > 0 ? aside / (distance + along) : distance - along;
}

/* The part of the sphere in the triangle of an edge and the point opposite the ray (Van Oosterom
 * and Strackee 1983). It jumps by one as the ray passes the edge, just as the crossings do. */
static double edge_term(const mpm_line* ray, const double from[3], const double to[3]) {
  double a[3];
  double b[3];
  const double lags = view_end(ray, from, a) * view_end(ray, to, b);
  const double sine = copysign(a[0] * b[1] - a[1] * b[0], line_orientation(a, b));
  return -atan2(sine, lags + a[0] * b[0] + a[1] * b[1]) / MPM_TWO_PI;
}

/* In 2D, the angle of a loose end, in revolutions, with its jump on the ray. */
static double end_term(const mpm_line* ray, const double point[3]) {
  double seen[3];
  line_view(ray, point, seen);
  return atan2(copysign(seen[0], seen[0] > 0 ? -1 : 1), -seen[MPM_ALONG]) / MPM_TWO_PI;
}

static double dipole_term(int dimension, const mpm_line* ray, const mpm_rim_node* node) {
  double arm[3];
  subtract3(node->middle, ray->origin, arm);
  const double squared = dot3(arm, arm);
  return dot3(arm, node->area) / (MPM_TWO_PI * squared * (dimension == 3 ? 2 * sqrt(squared) : 1));
}

static bool is_distant(const mpm_line* ray, const mpm_rim_node* node) {
  double seen[3];
  line_view(ray, node->middle, seen);
  const double squared = node->radius * node->radius;
  const bool misses = seen[MPM_ALONG] < 0 || seen[0] * seen[0] + seen[1] * seen[1] > 1.01 * squared;
  return misses && dot3(seen, seen) > node->distant * node->distant;
}

static double rim_term(const mpm_shape* shape, const mpm_line* ray, int64_t* terms) {
  const mpm_rim_edge* rim = shape->rim.data;
  const mpm_rim_node* nodes = shape->rim_tree.data;
  int32_t stack[MPM_TREE_DEPTH];
  stack[0] = 0;
  double sum = 0;
  for (int top = 1; top > 0;) {
    const mpm_rim_node* node = &nodes[stack[--top]];
    const double* from = rim[node->begin].from;
    const double* to = rim[node->end - 1].to;
    if (!node->children) {
      sum += shape->dimension == 3 ? edge_term(ray, from, to)
                                   : end_term(ray, to) - end_term(ray, from);
    } else if (is_distant(ray, node)) {
      sum += dipole_term(shape->dimension, ray, node);
      sum += node->has_chord ? edge_term(ray, from, to) : 0;
    } else {
      stack[top++] = node->children;
      stack[top++] = node->children + 1;
      ++*terms;
    }
  }
  return sum;
}

static mpm_line shortest_ray_out(const mpm_shape* shape, const double point[3]) {
  double shortest = MPM_FAR;
  int direction = 0;
  for (int w = 0; w < 2 * shape->dimension; w++) {
    const int a = w / 2;
    const double length = w % 2 ? shape->high[a] - point[a] : point[a] - shape->low[a];
    direction = length < shortest ? w : direction;
    shortest = lesser(length, shortest);
  }
  return mpm_line_along_axis(shape->dimension, point, direction / 2, direction % 2 ? 1 : -1);
}

double mpm_shape_winding(const mpm_shape* shape, const double point[3]) {
  if (shape->corners < 2) {
    return 0;
  }
  const mpm_line ray = shortest_ray_out(shape, point);
  int64_t unused = 0;
  return mpm_line_ahead(shape, &ray).net +
         (shape->rim_count > 0 ? rim_term(shape, &ray, &unused) : 0);
}

int64_t mpm_shape_rim_terms(const mpm_shape* shape, const double point[3]) {
  int64_t terms = shape->rim_count > 0;
  if (terms > 0) {
    const mpm_line ray = shortest_ray_out(shape, point);
    (void)rim_term(shape, &ray, &terms);
  }
  return terms;
}

bool mpm_shape_contains(const mpm_shape* shape, const double point[3]) {
  return fabs(mpm_shape_winding(shape, point)) > 0.5;
}
