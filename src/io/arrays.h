/* The named arrays of a checkpoint file. They are interleaved: a row of the file has each array's
 * entry in turn, as in a NumPy structured array. */
#ifndef MPM_IO_ARRAYS_H
#define MPM_IO_ARRAYS_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "Files are copied to and from memory");

enum { ARRAY_NAME_BYTES = 24, MAX_ARRAYS = 128, MAX_SPANS = 32, MAX_ROW_BYTES = 1 << 16 };

/* As a file has it. */
typedef struct {
  char name[ARRAY_NAME_BYTES];
  char type[4]; /* NumPy's, such as "<f8" */
  uint32_t count;
} mpm_named_array;

typedef struct {
  int64_t count, row_bytes;
  mpm_named_array at[MAX_ARRAYS];
} mpm_arrays;

/* Where some arrays are in a row of the file, and in memory. */
typedef struct {
  int count;
  struct {
    uint16_t file, memory, bytes;
  } spans[MAX_SPANS];
} mpm_binding;

/* Appends it unless one has its name. */
void mpm_arrays_add(mpm_arrays* arrays, const char* name, const char* type, int64_t count);

/* The array of this name, and its place in a row; or NULL. */
const mpm_named_array* mpm_arrays_find(const mpm_arrays* arrays, const char* name, int64_t* offset);

/* Sets the size of a row, for arrays that were read. False if they cannot be a file's. */
bool mpm_arrays_check(mpm_arrays* arrays);

/* Binds the file's arrays to those of their names in memory, which has at most MAX_SPANS. One
 * that the file lacks is left out. False if a type or a count differs. */
bool mpm_arrays_bind(const mpm_arrays* file, const mpm_arrays* memory, mpm_binding* binding);

static inline void binding_put(const mpm_binding* binding, const void* memory, uint8_t* row) {
  for (int n = 0; n < binding->count; n++) {
    memcpy(row + binding->spans[n].file, (const char*)memory + binding->spans[n].memory,
           binding->spans[n].bytes);
  }
}

static inline void binding_get(const mpm_binding* binding, const uint8_t* row, void* memory) {
  for (int n = 0; n < binding->count; n++) {
    memcpy((char*)memory + binding->spans[n].memory, row + binding->spans[n].file,
           binding->spans[n].bytes);
  }
}

#endif
