/* The memory limit that a scheduler or a container sets, on mock trees of /proc and /sys. */
#include "support/cgroup.h"
#include "support/harness.h"

#include <ftw.h>
#include <sys/stat.h>

#define V1_UNLIMITED "9223372036854771712\n"
#define DISK_MOUNT "21 1 8:1 / / rw,relatime shared:1 - ext4 /dev/sda1 rw\n"
#define V2_MOUNT "30 21 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate\n"

typedef struct {
  const char *path, *text;
} mock_file;

static void put_file(const char* tree, mock_file file) {
  char path[256];
  (void)snprintf(path, sizeof path, "%s/%s", tree, file.path);
  for (char* slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
    *slash = '\0';
    (void)mkdir(path, 0777);
    *slash = '/';
  }
  FILE* stream = fopen(path, "w");
  CHECK(stream && fputs(file.text, stream) >= 0 && fclose(stream) == 0);
}

static int remove_entry(const char* path, const struct stat* facts, int type, struct FTW* place) {
  (void)facts, (void)type, (void)place;
  return remove(path);
}

static double limit_of(const char* cgroups, const char* mounts, const mock_file* files) {
  char tree[] = "cgroups XXXXXX";
  CHECK(mkdtemp(tree));
  put_file(tree, (mock_file){"proc/self/cgroup", cgroups});
  put_file(tree, (mock_file){"proc/self/mountinfo", mounts});
  for (; files->path; files++) {
    put_file(tree, *files);
  }
  const double limit = mpm_cgroup_memory_limit(tree);
  CHECK(nftw(tree, remove_entry, 8, FTW_DEPTH | FTW_PHYS) == 0);
  return limit;
}

static void version_2_gives_the_least_limit_on_the_way_up(setup given) {
  (void)given;
  const mock_file files[] = {{"sys/fs/cgroup/slurm/memory.max", "9000\n"},
                             {"sys/fs/cgroup/slurm/job:1/memory.max", "4000\n"},
                             {"sys/fs/cgroup/slurm/job:1/task/memory.max", "max\n"},
                             {"sys/fs/cgroup/slurm/job:1/small/memory.max", "3000\n"},
                             {"sys/fs/cgroup/slurm/job:2/memory.high", "2000\n"},
                             {"sys/fs/cgroup/user/memory.max", "max\n"},
                             {"sys/fs/memory.max", "1\n"},
                             {0}};
  CHECK(limit_of("0::/slurm/job:1/task\n", DISK_MOUNT V2_MOUNT, files) == 4000);
  CHECK(limit_of("0::/slurm/job:1/small\n", DISK_MOUNT V2_MOUNT, files) == 3000);
  CHECK(limit_of("0::/slurm/job:2\n", DISK_MOUNT V2_MOUNT, files) == 2000);
  CHECK(isinf(limit_of("0::/user\n", DISK_MOUNT V2_MOUNT, files)));
}

static void version_1_is_found_wherever_it_is_mounted(setup given) {
  (void)given;
  const mock_file files[] = {{"my groups/memory.limit_in_bytes", V1_UNLIMITED},
                             {"my groups/pbs/memory.limit_in_bytes", "8589934592\n"},
                             {"my groups/pbs/7/memory.limit_in_bytes", V1_UNLIMITED},
                             {"cpu/pbs/7/memory.limit_in_bytes", "1\n"},
                             {"sys/fs/cgroup/memory.max", "1\n"},
                             {0}};
  const char* mounts = V2_MOUNT "31 21 0:27 / /cpu rw - cgroup memory rw,cpu\n"
                                "32 21 0:28 / /my\\040groups rw - cgroup none rw,blkio,memory\n";
  CHECK(limit_of("5:cpu:/a\n4:blkio,memory:/pbs/7\n0::/\n", mounts, files) == 8589934592.0);
  CHECK(limit_of("0::/\n4:memory:/pbs/7\n1:name=memory:/\n", mounts, files) == 8589934592.0);
}

static void a_container_sees_its_own_part(setup given) {
  (void)given;
  const mock_file files[] = {{"sys/fs/cgroup/memory.max", "5000\n"},
                             {"sys/fs/cgroup/job/memory.max", "3000\n"},
                             {"other/memory.max", "1\n"},
                             {0}};
  const char* parts = "29 21 0:26 /docker/a /other ro - cgroup2 cgroup2 rw\n"
                      "30 21 0:26 /docker/ab /sys/fs/cgroup ro - cgroup2 cgroup2 rw\n";
  const char* hidden = V2_MOUNT "31 30 0:26 /docker/ab /sys/fs/cgroup ro - cgroup2 cgroup2 rw\n";
  CHECK(limit_of("0::/\n", V2_MOUNT, files) == 5000);
  CHECK(limit_of("0::/docker/ab\n", parts, files) == 5000);
  CHECK(limit_of("0::/docker/ab/job\n", parts, files) == 3000);
  CHECK(limit_of("0::/docker/ab/job\n", hidden, files) == 3000);
  CHECK(isinf(limit_of("0::/../elsewhere\n", V2_MOUNT, files)));
}

static void what_is_missing_or_malformed_is_no_limit(setup given) {
  (void)given;
  const mock_file files[] = {{"sys/fs/cgroup/memory.max", "5000\n"}, {0}};
  CHECK(isinf(mpm_cgroup_memory_limit("no such tree")));
  CHECK(isinf(limit_of("\n0\n0:\n", V2_MOUNT, files)));
  CHECK(isinf(limit_of("0::/\n", DISK_MOUNT "1 - cgroup2 \n - cgroup2 ", files)));
  CHECK(isinf(limit_of("1:memory:", "1 2 3 / \\0 - cgroup ", files)));
}

TEST_MAIN(ONCE(version_2_gives_the_least_limit_on_the_way_up),
          ONCE(version_1_is_found_wherever_it_is_mounted), ONCE(a_container_sees_its_own_part),
          ONCE(what_is_missing_or_malformed_is_no_limit))
