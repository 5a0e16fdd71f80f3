#include "parampm.h"

const char* mpm_version(void) {
  return MPM_VERSION;
}
