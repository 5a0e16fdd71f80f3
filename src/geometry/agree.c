/* Turning facets to agree with their neighbours. Most of a part's area keeps the way it faced. */
#include "geometry/draft.h"
#include "support/progress.h"

/* The widest crack that facets agree across, as a part of the shape's diagonal. */
static const double WIDEST_CRACK = 0.03;

/* A forest with a tree for each part. */
typedef struct {
  int32_t parent;
  bool opposed; /* to its parent */
  double lean;  /* at a root, the area that agrees with it less the area that does not */
} member;

static int32_t root_of(member* members, int32_t facet, bool* opposed) {
  *opposed = false;
  while (members[facet].parent != facet) {
    member* at = &members[facet];
    at->opposed ^= members[at->parent].opposed;
    at->parent = members[at->parent].parent;
    *opposed ^= at->opposed;
    facet = at->parent;
  }
  return facet;
}

/* Within one part the earlier links stand, so a Moebius strip just keeps one seam. */
static void join(member* members, int32_t one, int32_t another, bool opposed) {
  bool turned[2];
  const int32_t a = root_of(members, one, &turned[0]);
  const int32_t b = root_of(members, another, &turned[1]);
  if (a != b) {
    members[a > b ? a : b] =
        (member){.parent = a > b ? b : a, .opposed = opposed ^ turned[0] ^ turned[1]};
  }
}

static void follow_majority(mpm_draft* draft, member* members) {
  const mpm_facet* facets = draft->shape.facets.data;
  mpm_label* labels = draft->labels.data;
  const int64_t count = draft->shape.count;
  for (int32_t f = 0; f < count; f++) {
    bool opposed;
    labels[f].part = root_of(members, f, &opposed);
    members[f] = (member){.parent = labels[f].part, .opposed = opposed};
    /* The root, which comes first, wins a tie. */
    members[labels[f].part].lean +=
        (opposed ? -0.99987 : 1) * facet_area(&facets[f], draft->shape.corners);
  }
  for (int32_t f = 0; f < count; f++) {
    if (members[f].opposed != (members[labels[f].part].lean < 0)) {
      mpm_draft_flip(draft, f);
    }
    members[f].opposed = false;
  }
}

/* Returns the number of ridges that have one facet. */
static int64_t join_neighbours(const mpm_draft* draft, member* members, bool* done) {
  mpm_scratch scratch = {.memory = draft->memory};
  const mpm_ridges ridges =
      mpm_ridges_find(draft->labels.data, draft->shape.count, draft->shape.corners, &scratch);
  int64_t loose = 0;
  for (int32_t r = 0; r < ridges.count && !progress_stops_at(r); r++) {
    const mpm_ridge* ridge = &ridges.all[r];
    loose += ridge->uses == 1;
    if (ridge->uses == 2) {
      join(members, ridge->facet, ridge->other, ridge->net != 0);
    }
  }
  *done = mpm_scratch_free(&scratch);
  return loose;
}

/* Makes a shape of the loose ridges. Each label has the facet as its part, and the corner first. */
static bool gather_lips(const mpm_draft* draft, mpm_draft* lips) {
  const mpm_facet* facets = draft->shape.facets.data;
  const int corners = draft->shape.corners;
  mpm_facet* lip = lips->shape.facets.data;
  mpm_label* labels = lips->labels.data;
  mpm_scratch scratch = {.memory = draft->memory};
  const mpm_ridges ridges =
      mpm_ridges_find(draft->labels.data, draft->shape.count, corners, &scratch);
  for (int32_t r = 0; r < ridges.count; r++) {
    const mpm_ridge* ridge = &ridges.all[r];
    if (ridge->uses == 1) {
      for (int c = 0; c < 3; c++) {
        copy3(facets[ridge->facet].at[(ridge->corner + c) % corners], lip->at[c]);
      }
      lip++;
      labels[lips->shape.count++] = (mpm_label){{ridge->corner}, ridge->facet};
    }
  }
  return mpm_scratch_free(&scratch) && mpm_tree_build(&lips->shape, labels, draft->memory);
}

typedef struct {
  int32_t facing; /* the lip across the crack, or -1 */
  bool opposed;
} crack;

static crack look_across(const mpm_draft* lips, int32_t lip, double reach) {
  const mpm_facet* ridges = lips->shape.facets.data;
  const mpm_label* labels = lips->labels.data;
  double middle[3];
  double along[2][3];
  facet_middle(&ridges[lip], lips->shape.corners, middle);
  subtract3(ridges[lip].at[1], ridges[lip].at[0], along[0]);
  /* At half its length it would find the next edge of its own side. */
  const int32_t facing =
      mpm_tree_nearest(&lips->shape, middle, lesser(reach, 0.45 * length3(along[0])), lip);
  if (facing < 0 || lips->shape.corners == 1) {
    return (crack){facing, facing >= 0 && labels[lip].vertex[0] == labels[facing].vertex[0]};
  }
  subtract3(ridges[facing].at[1], ridges[facing].at[0], along[1]);
  const double cosine = dot3(along[0], along[1]) / (length3(along[0]) * length3(along[1]));
  return (crack){fabs(cosine) > 0.95 ? facing : -1, cosine > 0};
}

static bool join_across_cracks(const mpm_draft* draft, int64_t loose, member* members) {
  mpm_draft lips = {
      .shape = {.dimension = draft->shape.dimension, .corners = draft->shape.corners - 1},
      .memory = draft->memory};
  mpm_scratch scratch = {.memory = draft->memory};
  crack* cracks = mpm_scratch_take(&scratch, loose, sizeof *cracks);
  bool ready =
      cracks && mpm_draft_room(&lips, loose) &&
      mpm_buffer_allocate(draft->memory, &lips.labels, (size_t)loose * sizeof(mpm_label)) &&
      gather_lips(draft, &lips);
  const mpm_label* labels = lips.labels.data;
  for (int32_t lip = 0; ready && lip < loose; lip++) {
    cracks[lip] = look_across(&lips, lip, WIDEST_CRACK * draft->diagonal);
    ready = !mpm_progress_poll();
  }
  /* These links are guesses, and the safest go first: lips that are each other's nearest, and
   * among equals those that bear out the mesh as given. */
  for (int doubt = 0; ready && doubt < 4; doubt++) {
    for (int32_t lip = 0; lip < loose; lip++) {
      const crack across = cracks[lip];
      if (across.facing >= 0 &&
          2 * (cracks[across.facing].facing != lip) + across.opposed == doubt) {
        join(members, labels[lip].part, labels[across.facing].part, across.opposed);
      }
    }
  }
  mpm_draft_free(&lips);
  return mpm_scratch_free(&scratch) && ready;
}

bool mpm_draft_agree(mpm_draft* draft) {
  mpm_scratch scratch = {.memory = draft->memory};
  member* members = mpm_scratch_take(&scratch, draft->shape.count, sizeof *members);
  if (!members) {
    return false;
  }
  for (int32_t f = 0; f < draft->shape.count; f++) {
    members[f].parent = f;
  }
  bool done;
  const int64_t loose = join_neighbours(draft, members, &done);
  follow_majority(draft, members);
  if (done && loose > 0) {
    done = join_across_cracks(draft, loose, members);
    follow_majority(draft, members);
  }
  return mpm_scratch_free(&scratch) && done;
}
