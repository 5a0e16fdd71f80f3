#include "geometry/draft.h"
#include "support/progress.h"

void mpm_draft_free(mpm_draft* draft) {
  mpm_shape_free(&draft->shape, draft->memory);
  mpm_buffer_free(draft->memory, &draft->labels);
}

void mpm_draft_flip(mpm_draft* draft, int64_t facet) {
  mpm_facet* corners = (mpm_facet*)draft->shape.facets.data + facet;
  mpm_label* label = (mpm_label*)draft->labels.data + facet;
  const mpm_facet corners_before = *corners;
  const mpm_label label_before = *label;
  for (int c = 0; c < 2; c++) {
    copy3(corners_before.at[1 - c], corners->at[c]);
    label->vertex[c] = label_before.vertex[1 - c];
  }
}

void mpm_draft_sift(mpm_draft* draft) {
  mpm_facet* facets = draft->shape.facets.data;
  mpm_label* labels = draft->labels.data;
  int64_t kept = 0;
  for (int64_t f = 0; f < draft->shape.count; f++) {
    if (labels[f].part != MPM_DROPPED) {
      facets[kept] = facets[f];
      labels[kept++] = labels[f];
    }
  }
  draft->shape.count = kept;
}

mpm_facet* mpm_draft_room(mpm_draft* draft, int64_t more) {
  mpm_shape* shape = &draft->shape;
  const size_t bytes = (size_t)(shape->count + more + 1) * sizeof(mpm_facet);
  const bool ready = shape->count > 0 ? mpm_buffer_grow(draft->memory, &shape->facets, bytes)
                                      : mpm_buffer_allocate(draft->memory, &shape->facets, bytes);
  return ready ? (mpm_facet*)shape->facets.data + shape->count : NULL;
}

bool mpm_draft_add_segment(mpm_draft* draft, const double from[3], const double to[3]) {
  mpm_facet* segment = mpm_draft_room(draft, 1);
  if (segment) {
    *segment = (mpm_facet){{{from[0], from[1]}, {to[0], to[1]}}};
    draft->shape.count++;
  }
  return segment;
}

bool mpm_draft_add(mpm_draft* draft, const mpm_mesh* mesh, int corners) {
  const int64_t count = corners == 3 ? mesh->triangle_count : mesh->segment_count;
  const int64_t* indices = corners == 3 ? mesh->triangles : mesh->segments;
  mpm_facet* facets = mpm_draft_room(draft, count);
  if (!facets) {
    return false;
  }
  for (int64_t f = 0; f < count; f++) {
    if (progress_stops_at(f)) {
      return false;
    }
    facets[f] = (mpm_facet){0};
    for (int c = 0; c < corners; c++) {
      import3(draft->shape.dimension, &mesh->points[3 * indices[corners * f + c]], facets[f].at[c]);
    }
  }
  draft->shape.count += count;
  return true;
}
