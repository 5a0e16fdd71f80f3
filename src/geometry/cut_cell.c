/* Where a line of the lattice leaves the shape, its last cell is lengthened or shortened to end on
 * the surface. The lines along any one axis then integrate over the shape to second order. Each
 * axis counts by the square of the normal's part along it, which favours those that meet the
 * surface squarely. */
#include "geometry/cut_cell.h"

#include "geometry/line.h"

/* Of a cell along an axis, where the shape is thinner than that. */
#define MIN_LENGTH 0.25

mpm_cut_face mpm_cut_face_at(const mpm_shape* shape, const mpm_lattice* lattice,
                             const int32_t index[3], int axis, int way) {
  const mpm_cut_face none = {0, 0};
  double point[3];
  mpm_lattice_probe(lattice, index, point);
  const mpm_line line = mpm_line_along_axis(shape->dimension, point, axis, way);
  const int32_t crossed = mpm_line_last_facet(shape, &line, lattice->step[axis]);
  int32_t next[3] = {index[0], index[1], index[2]};
  next[axis] += way;
  mpm_lattice_probe(lattice, next, point);
  if (crossed < 0 || mpm_shape_contains(shape, point)) {
    return none;
  }
  const mpm_facet* facet = (const mpm_facet*)shape->facets.data + crossed;
  double normal[3];
  facet_normal(facet, shape->corners, normal);
  normalize3(normal);
  mpm_lattice_point(lattice, index, point);
  subtract3(facet->at[0], point, point);
  const double cells = dot3(point, normal) / (way * normal[axis] * lattice->step[axis]);
  const bool is_outermost = next[axis] < 0 || next[axis] >= lattice->counts[axis];
  const double excess = fmin(fmax(cells - 0.5, -0.5), is_outermost ? 0 : 0.5);
  return fabs(excess) < MPM_FLUSH ? none : (mpm_cut_face){excess, normal[axis] * normal[axis]};
}

mpm_cut_cell mpm_cut_cell_at(const mpm_shape* shape, const mpm_lattice* lattice,
                             const int32_t index[3]) {
  mpm_cut_cell cell = {1, {0, 0, 0}};
  double point[3];
  mpm_lattice_probe(lattice, index, point);
  const double* step = lattice->step;
  if (!mpm_shape_is_near(shape, point, greater(step[0], greater(step[1], step[2])))) {
    return cell;
  }
  for (int a = 0; a < lattice->rank && a < 3; a++) {
    double length = 1;
    double moment = 0;
    for (int way = -1; way <= 1; way += 2) {
      const mpm_cut_face face = mpm_cut_face_at(shape, lattice, index, a, way);
      length += face.weight * face.excess;
      moment += face.weight * face.excess * way * (1 + face.excess) / 2;
    }
    length = greater(length, MIN_LENGTH);
    cell.volume *= length;
    cell.shift[a] = step[a] * moment / length;
  }
  /* At an edge, the shifts along several axes can together lead out of the shape. */
  move3(point, 1, cell.shift);
  return length3(cell.shift) == 0 || mpm_shape_contains(shape, point)
             ? cell
             : (mpm_cut_cell){cell.volume, {0, 0, 0}};
}
