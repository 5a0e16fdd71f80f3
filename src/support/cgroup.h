/* Linux's control groups, by which containers and schedulers limit a job's memory. */
#ifndef MPM_SUPPORT_CGROUP_H
#define MPM_SUPPORT_CGROUP_H

/* The least limit, in bytes, of this process's cgroup and its ancestors, or infinity. `prefix` goes
 * before every path that is read, and is empty but in tests. */
double mpm_cgroup_memory_limit(const char* prefix);

#endif
