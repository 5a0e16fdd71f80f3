/* A convex polyhedron about the origin, cut down a plane at a time. Each face is clipped by itself,
 * so the many ties of a lattice cannot upset it. In 2D its faces are segments. */
#ifndef MPM_GEOMETRY_POLYHEDRON_H
#define MPM_GEOMETRY_POLYHEDRON_H

#include <stdbool.h>

enum { MPM_MAX_FACES = 64, MPM_MAX_FACE_CORNERS = 24 };

/* Where a face comes from: the first cube, another point, or a mirror image of one. */
typedef enum { MPM_CUBE_FACE, MPM_POINT_FACE, MPM_IMAGE_FACE } mpm_face_kind;

typedef struct {
  double site[3]; /* the face is half way to it */
  mpm_face_kind kind;
  int count;
  double corners[MPM_MAX_FACE_CORNERS][3];
} mpm_face;

typedef struct {
  int dimension, count;
  double width; /* no less than its diameter */
  mpm_face faces[MPM_MAX_FACES];
} mpm_polyhedron;

void mpm_polyhedron_cube(mpm_polyhedron* cell, int dimension, double side);
/* Keeps what is nearer the origin than the site. Returns whether that took anything away. */
bool mpm_polyhedron_cut(mpm_polyhedron* cell, const double site[3], mpm_face_kind kind);
/* Of the pyramid from the origin to a face. */
double mpm_face_volume(const mpm_face* face, int dimension);

#endif
