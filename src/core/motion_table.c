/* From a table as people save it to a cubic for each row and channel. */
#include "core/motion.h"

#include "core/check.h"

#include <string.h>

/* A quantity's columns are numbered 3 * quantity + axis. Time follows the last. */
enum { DISPLACEMENT, VELOCITY, ACCELERATION, ROTATION, TIME_COLUMN = 12, KNOWN_COLUMNS };

static const char* const NAMES[KNOWN_COLUMNS] = {"X",
                                                 "Y",
                                                 "Z",
                                                 "VelocityX",
                                                 "VelocityY",
                                                 "VelocityZ",
                                                 "AccelerationX",
                                                 "AccelerationY",
                                                 "AccelerationZ",
                                                 "RotationX",
                                                 "RotationY",
                                                 "RotationZ",
                                                 "Time"};

typedef struct {
  int64_t rows;
  const double* columns[KNOWN_COLUMNS]; /* NULL unless it is there, and used */
} table;

/* Not tolower, which follows the host's locale. */
static int lower_case(char letter) {
  return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

static bool is_named(const char* given, const char* known) {
  static const char byte_order_mark[] = "\xef\xbb\xbf";
  given +=
      strncmp(given, byte_order_mark, strlen(byte_order_mark)) == 0 ? strlen(byte_order_mark) : 0;
  for (; *given && !strchr("([", *given); given++) {
    if (!strchr(" \t\r_\"", *given) && (!*known || lower_case(*given) != lower_case(*known++))) {
      return false;
    }
  }
  return !*known;
}

static mpm_status find_columns(const mpm_collider_def* def, table* found, mpm_error* error) {
  bool any_motion = false;
  for (int64_t n = 0; n < def->motion_columns; n++) {
    const mpm_column* column = &def->motion[n];
    for (int known = 0; column->name && column->values && known < KNOWN_COLUMNS; known++) {
      if (!is_named(column->name, NAMES[known])) {
        continue;
      }
      if (found->columns[known]) {
        return MPM_FAIL(error, MPM_INVALID, "The Motion table has two columns for %s. Remove one.",
                        NAMES[known]);
      }
      found->columns[known] = column->values;
      any_motion |= known != TIME_COLUMN;
    }
  }
  if (!found->columns[TIME_COLUMN] || !any_motion) {
    return MPM_FAIL(
        error, MPM_INVALID,
        "The Motion table has no column %s; its first is \"%.64s\". Name the columns in "
        "the first row, and check the reader's delimiter.",
        found->columns[TIME_COLUMN] ? "X, Y, Z, VelocityX ..., AccelerationX ... or RotationX ..."
                                    : "Time",
        def->motion[0].name ? def->motion[0].name : "");
  }
  return MPM_OK;
}

static void drop_unused(table* found, int dimension) {
  for (int a = 0; a < 3; a++) {
    bool drop = a >= dimension;
    for (int quantity = DISPLACEMENT; quantity <= ACCELERATION; quantity++) {
      const double** column = &found->columns[3 * quantity + a];
      *column = drop ? NULL : *column;
      drop |= *column != NULL;
    }
    if (dimension == 2 && a != 2) {
      found->columns[3 * ROTATION + a] = NULL;
    }
  }
}

/* ParaView's CSV reader fills an empty row with zeros, so those count where they cannot be meant.
 */
static bool is_empty(const table* found, int64_t row, bool zero_is_empty) {
  for (int known = 0; known < KNOWN_COLUMNS; known++) {
    const double* column = found->columns[known];
    if (column && !isnan(column[row]) && !(zero_is_empty && column[row] == 0)) {
      return false;
    }
  }
  return true;
}

/* The next row that counts, after one that does or -1. Past the last it is the count of rows. */
static int64_t row_after(const table* found, int64_t last) {
  const double* times = found->columns[TIME_COLUMN];
  int64_t zeros = found->rows;
  int64_t row = last + 1;
  for (; row < found->rows && is_empty(found, row, true); row++) {
    zeros = zeros == found->rows && !is_empty(found, row, false) ? row : zeros;
  }
  const bool zeros_fit = (last < 0 || times[last] < 0) && (row == found->rows || times[row] > 0);
  return zeros_fit && zeros < row ? zeros : row;
}

static mpm_status check_row(const table* found, int64_t row, int64_t last, mpm_error* error) {
  for (int known = KNOWN_COLUMNS - 1; known >= 0; known--) {
    if (found->columns[known] && !(fabs(found->columns[known][row]) <= MPM_MAX_MAGNITUDE)) {
      return MPM_FAIL(error, MPM_INVALID,
                      "Column %s of the Motion table has no number within %g in row %lld, counting "
                      "from 1 below the names. Fill it in with a decimal point, or remove the row.",
                      NAMES[known], MPM_MAX_MAGNITUDE, (long long)row + 1);
    }
  }
  const double* times = found->columns[TIME_COLUMN];
  if (last >= 0 && !(times[row] - times[last] >= MPM_LEAST_MAGNITUDE)) {
    return MPM_FAIL(error, MPM_INVALID,
                    "Time in the Motion table must rise, but goes from %.10g to %.10g in row %lld, "
                    "counting from 1 below the names. Correct or remove that row.",
                    times[last], times[row], (long long)row + 1);
  }
  return MPM_OK;
}

/* Holds still, at the displacements and turns that the table gives. */
static mpm_motion_row still_row(const table* found, int64_t row) {
  mpm_motion_row still = {.time = found->columns[TIME_COLUMN][row]};
  for (int a = 0; a < 3; a++) {
    const double* displacements = found->columns[3 * DISPLACEMENT + a];
    const double* degrees = found->columns[3 * ROTATION + a];
    still.cubics[a][0] = displacements ? displacements[row] : 0;
    still.cubics[MOTION_TURNS + a][0] = degrees ? degrees[row] / 360 : 0;
  }
  return still;
}

/* Makes `from` run into `to`, which takes up what is integrated. */
static void join(const table* found, int64_t last, int64_t row, mpm_motion_row* from,
                 mpm_motion_row* to) {
  const double length = to->time - from->time;
  for (int channel = 0; channel < MOTION_CHANNELS; channel++) {
    double* cubic = from->cubics[channel];
    const double* speeds = channel < 3 ? found->columns[3 * VELOCITY + channel] : NULL;
    const double* accelerations = channel < 3 ? found->columns[3 * ACCELERATION + channel] : NULL;
    if (speeds) {
      cubic[1] = speeds[last];
      cubic[2] = (speeds[row] - speeds[last]) / (2 * length);
    } else if (accelerations) {
      cubic[2] = accelerations[last] / 2;
      cubic[3] = (accelerations[row] - accelerations[last]) / (6 * length);
      to->cubics[channel][1] = cubic[1] + length * (accelerations[last] + accelerations[row]) / 2;
    } else {
      cubic[1] = (to->cubics[channel][0] - cubic[0]) / length;
      continue;
    }
    to->cubics[channel][0] =
        cubic[0] + length * (cubic[1] + length * (cubic[2] + length * cubic[3]));
  }
}

static mpm_status make_rows(const table* found, mpm_motion_row* rows, int64_t* count,
                            mpm_error* error) {
  int64_t last = -1;
  for (int64_t row = row_after(found, last); row < found->rows; row = row_after(found, last)) {
    MPM_TRY(check_row(found, row, last, error));
    rows[*count] = still_row(found, row);
    if (last >= 0) {
      join(found, last, row, &rows[*count - 1], &rows[*count]);
    } else {
      memcpy(rows[0].cubics, rows[1].cubics, sizeof rows[0].cubics);
    }
    ++*count;
    last = row;
  }
  if (last < 0) {
    return MPM_FAIL(error, MPM_INVALID,
                    "Column Time of the Motion table has no numbers. Give it some, with a decimal "
                    "point.");
  }
  for (int a = 0; a < 3; a++) {
    rows[*count - 1].cubics[a][1] = 0;
  }
  return MPM_OK;
}

mpm_status mpm_motion_read(const mpm_collider_def* def, int dimension, mpm_memory* memory,
                           mpm_buffer* rows, int64_t* count, mpm_error* error) {
  MPM_TRY(mpm_check_range("motion_columns", (double)def->motion_columns, 0,
                          def->motion ? INT32_MAX : 0, error));
  MPM_TRY(mpm_check_range("motion_rows", (double)def->motion_rows, 0, INT32_MAX, error));
  table found = {.rows = def->motion_columns > 0 ? def->motion_rows : 0};
  if (!mpm_buffer_allocate(memory, rows, (size_t)(found.rows + 1) * sizeof(mpm_motion_row))) {
    return mpm_memory_failure(memory, error);
  }
  *(mpm_motion_row*)rows->data = (mpm_motion_row){.time = -2 * MPM_MAX_MAGNITUDE};
  *count = 1;
  if (def->motion_columns == 0) {
    return MPM_OK;
  }
  if (found.rows == 0) {
    return MPM_FAIL(error, MPM_INVALID, "The Motion table has no rows. Give it some.");
  }
  MPM_TRY(find_columns(def, &found, error));
  drop_unused(&found, dimension);
  return make_rows(&found, rows->data, count, error);
}
