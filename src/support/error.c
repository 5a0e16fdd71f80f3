#include "support/error.h"

#include <stdarg.h>
#include <stdio.h>

void mpm_error_write(mpm_error* error, const char* format, ...) {
  if (error) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
  }
}
