#include "contact/region_motion.h"

#include "physics/contact/pose.h"

mpm_grip_flow mpm_grip_flow_of(const mpm_region* grip, double at, double from, double to,
                               bool moves) {
  const mpm_collider* motion = &grip->motion;
  const mpm_pose now = collider_pose(motion, moves ? at : 0);
  mpm_grip_flow flow = {0};
  pose_to_world(&now, motion->pivot, flow.pivot);
  if (!moves || !(to > from)) {
    return flow;
  }
  const mpm_pose start = collider_pose(motion, from);
  const mpm_pose end = collider_pose(motion, to);
  const double rate = motion->cell_size / (to - from);
  for (int a = 0; a < 3; a++) {
    double change[3];
    subtract3(end.rotation[a], start.rotation[a], change);
    for (int b = 0; b < 3; b++) {
      flow.gradient[a][b] = rate * dot3(change, now.rotation[b]);
    }
    flow.at_corner[a] = rate * (end.shift[a] - start.shift[a]) - dot3(flow.gradient[a], now.shift);
  }
  return flow;
}

void mpm_grip_add_reaction(mpm_load* load, int axis, double impulse, const double arm[3]) {
  load->impulse[axis] -= impulse;
  load->moment[(axis + 1) % 3] -= arm[(axis + 2) % 3] * impulse;
  load->moment[(axis + 2) % 3] += arm[(axis + 1) % 3] * impulse;
}

double mpm_load_duration(const mpm_region* load, double from, double to) {
  const mpm_collider* ramp = &load->motion;
  const mpm_motion_row* rows = ramp->arrays[COLLIDER_ROWS].data;
  double sum = 0;
  for (int64_t n = collider_row_at(ramp, from); from < to; n++) {
    const double until = n + 1 < ramp->row_count ? lesser(rows[n + 1].time, to) : to;
    sum += (until - from) * motion_value(&rows[n], 0, (from + until) / 2);
    from = until;
  }
  return sum;
}

void mpm_member_forces(const mpm_model* model, const mpm_region_sample* sample,
                       mpm_point_force forces[MPM_POINT_FORCES]) {
  const mpm_member* member = sample_member(model, sample);
  const mpm_region* load = &model->regions->at[member->region];
  const int32_t body = member_body(member);
  const double volume = sample->mass / model->materials[body].constants[MPM_DENSITY];
  memset(forces, 0, MPM_POINT_FORCES * sizeof *forces);
  move3(forces[0].force, member->share * volume, load->force);
  for (int a = 0; a < 3; a++) {
    mpm_point_force* own = &forces[1 + a];
    /* Nanson's formula. */
    double face[3];
    cross3(sample->axes[(a + 1) % 3], sample->axes[(a + 2) % 3], face);
    for (int b = 0; b < 3; b++) {
      move3(own->arm, member->arms[a][b], sample->axes[b]);
    }
    const double radius = greater(domain_radius(&model->domain, sample->place[0] + own->arm[0]), 0);
    move3(own->force,
          -load->pressure * member->areas[a] * radius * volume / model->domain.cell_size, face);
  }
}
