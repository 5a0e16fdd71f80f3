#include "geometry/line.h"

mpm_line mpm_line_make(int dimension, const double origin[3], const double direction[3]) {
  mpm_line line = {0};
  double* along = line.axes[MPM_ALONG];
  import3(dimension, origin, line.origin);
  import3(dimension, direction, along);
  normalize3(along);
  if (dimension == 2) {
    line.axes[0][0] = -along[1];
    line.axes[0][1] = along[0];
  } else {
    /* As near as can be to one of the user's axes, which shapes tend to follow. */
    const double slack[3] = {1 - fabs(along[0]), 1 - fabs(along[1]), 1 - fabs(along[2])};
    const int axis = largest_axis(slack);
    line.axes[0][axis] = 1;
    move3(line.axes[0], -along[axis], along);
    normalize3(line.axes[0]);
  }
  cross3(along, line.axes[0], line.axes[1]);
  return line;
}

mpm_line mpm_line_along_axis(int dimension, const double origin[3], int axis, double sense) {
  mpm_line line = {0};
  import3(dimension, origin, line.origin);
  line.axes[MPM_ALONG][axis] = sense;
  line.axes[1][dimension == 2 ? 2 : (axis + 2) % 3] = 1;
  cross3(line.axes[1], line.axes[MPM_ALONG], line.axes[0]);
  return line;
}
