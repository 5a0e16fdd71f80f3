/* Turning whole parts, so that solids that overlap add up, and cavities take away. */
#include "geometry/draft.h"
#include "support/progress.h"

/* Of a part's facets, at most about this many are asked what lies around them. */
enum { PROBES = 1024 };

typedef struct {
  int32_t facets, seen;
  double area, normal[3];
  double centre[3]; /* of its area, from the shape's lower corner */
  double volume;
  int bulge;                    /* 1 if it faces out of what it wraps, -1 if in, and 0 if flat */
  double probed, exposed, mean; /* area; that with nothing outside; it times the winding number */
  double depth;                 /* the least winding number just outside it */
  bool flip;
} part;

static void measure_parts(const mpm_draft* draft, part* parts, int32_t part_count) {
  const mpm_shape* shape = &draft->shape;
  const mpm_facet* facets = shape->facets.data;
  const mpm_label* labels = draft->labels.data;
  for (int64_t f = 0; f < shape->count; f++) {
    part* own = &parts[labels[f].part];
    double normal[3];
    double middle[3];
    facet_normal(&facets[f], shape->corners, normal);
    facet_middle(&facets[f], shape->corners, middle);
    move3(middle, -1, shape->low);
    own->facets++;
    own->area += length3(normal);
    own->volume += facet_cone(&facets[f], shape->corners, shape->low);
    move3(own->normal, 1, normal);
    move3(own->centre, length3(normal), middle);
  }
  for (part* own = parts; own < parts + part_count; own++) {
    /* An open part's volume depends on the cones' apex, which is moved to its centre. */
    const double volume = own->volume - dot3(own->normal, own->centre) / own->area / shape->corners;
    const double size = shape->corners == 3 ? sqrt(own->area) : own->area;
    const double doubt = 1e-3 * length3(own->normal) * size;
    own->bulge = (volume > doubt) - (volume < -doubt);
    own->depth = MPM_FAR;
    own->flip = own->bulge < 0;
  }
}

static void probe_parts(const mpm_draft* draft, part* parts) {
  const mpm_shape* shape = &draft->shape;
  const mpm_facet* facets = shape->facets.data;
  const mpm_label* labels = draft->labels.data;
  for (int64_t f = 0; f < shape->count; f++) {
    part* own = &parts[labels[f].part];
    if (own->seen++ % (own->facets / PROBES + 1) != 0) {
      continue;
    }
    if (mpm_progress_poll()) {
      return;
    }
    double normal[3];
    double point[3];
    facet_normal(&facets[f], shape->corners, normal);
    facet_middle(&facets[f], shape->corners, point);
    const double area = length3(normal);
    const int outward = own->bulge < 0 ? -1 : 1;
    move3(point, outward * MPM_WELD_TOLERANCE * draft->diagonal / 2 / area, normal);
    const double outside = mpm_shape_winding(shape, point);
    own->probed += area;
    own->exposed += fabs(outside) < 0.25 ? area : 0;
    own->mean += area * (outside + 0.5 * outward);
    own->depth = lesser(own->depth, outside);
  }
}

/* A part that shows itself is a solid. One that is buried, or is a mere patch of a larger surface,
 * keeps its relation to what is around it, and turns only if that is inside out. */
static bool is_inside_out(const part* own) {
  const bool is_open = length3(own->normal) > 1e-3 * own->area;
  if (own->bulge != 0 && own->exposed > (is_open ? 0.1 * own->probed : 0)) {
    return own->bulge < 0;
  }
  return own->mean < -0.01 * own->probed;
}

/* Returns whether any turned. */
static bool flip_parts(mpm_draft* draft, part* parts, int32_t part_count) {
  const mpm_label* labels = draft->labels.data;
  bool any = false;
  for (int64_t f = 0; f < draft->shape.count; f++) {
    if (parts[labels[f].part].flip) {
      mpm_draft_flip(draft, f);
      any = true;
    }
  }
  for (part* own = parts; own < parts + part_count; own++) {
    own->bulge *= own->flip ? -1 : 1;
  }
  return any;
}

static bool face_outward(mpm_draft* draft, part* parts, int32_t part_count) {
  measure_parts(draft, parts, part_count);
  if (part_count == 1 || draft->order == MPM_ORDER_UNKNOWN) {
    (void)flip_parts(draft, parts, part_count);
  }
  if (!mpm_draft_make_rim(draft)) {
    return false;
  }
  /* What is too tangled is about to be refused, and would take long to probe. */
  if (part_count == 1 || mpm_shape_check_tangle(&draft->shape, MPM_AS_BOUNDARY, NULL) != MPM_OK) {
    return true;
  }
  probe_parts(draft, parts);
  for (part* own = parts; own < parts + part_count; own++) {
    own->flip = draft->order == MPM_ORDER_UNKNOWN
                    ? own->bulge != 0 && own->depth > 0.5 && lround(own->depth) % 2
                    : is_inside_out(own);
  }
  return !flip_parts(draft, parts, part_count) || mpm_draft_make_rim(draft);
}

bool mpm_draft_face_outward(mpm_draft* draft) {
  mpm_label* labels = draft->labels.data;
  mpm_scratch scratch = {.memory = draft->memory};
  int32_t* numbers = mpm_scratch_take(&scratch, draft->shape.count, sizeof *numbers);
  int32_t part_count = 0;
  for (int64_t f = 0; numbers && f < draft->shape.count; f++) {
    int32_t* number = &numbers[labels[f].part];
    *number = *number ? *number : ++part_count;
    labels[f].part = *number - 1;
  }
  part* parts = mpm_scratch_take(&scratch, part_count, sizeof *parts);
  const bool done = parts && face_outward(draft, parts, part_count);
  return mpm_scratch_free(&scratch) && done;
}
