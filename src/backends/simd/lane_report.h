/* Adding what the lanes have summed to a report. */
#ifndef MPM_BACKENDS_SIMD_LANE_REPORT_H
#define MPM_BACKENDS_SIMD_LANE_REPORT_H

#include "backends/node_report.h"
#include "math/shuffle.h"
#include "physics/transfer/node.h"

MPM_OUT_OF_LINE void report_add_lanes(mpm_node_report* report, int surface,
                                      const surface_load* load) {
  mpm_load* sum = report_load(report, surface);
  for (int a = 0; a < 3; a++) {
    sum->impulse[a] += (double)lanes_sum(load->impulse[a]);
    sum->moment[a] += (double)lanes_sum(load->moment[a]);
  }
}

/* `walls` are those that the nodes met. */
MPM_OUT_OF_LINE void report_add_tally(mpm_node_report* report, const node_tally* tally,
                                      unsigned walls) {
  report->top_speed = fmax(report->top_speed, sqrt((double)lanes_max(tally->top_speed_squared)));
  report->mass += (double)lanes_sum(tally->mass);
  report->works.friction += (double)lanes_sum(tally->works.friction);
  report->works.external += (double)lanes_sum(tally->works.external);
  for (; walls; walls &= walls - 1) {
    report_add_lanes(report, lowest_bit(walls), &tally->walls[lowest_bit(walls)]);
  }
}

#endif
