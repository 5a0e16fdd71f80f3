/* A hash table in scratch storage. */
#ifndef MPM_GEOMETRY_TABLE_H
#define MPM_GEOMETRY_TABLE_H

#include "geometry/scratch.h"

/* Numbers its keys from 0, in the order of their coming. */
typedef struct {
  int32_t (*keys)[3];
  int32_t* slots; /* a key's number plus one, or 0 */
  uint64_t mask;
  int32_t count;
} mpm_table;

mpm_table mpm_table_make(mpm_scratch* scratch, int64_t max_keys);
/* The key's number, or -1. */
int32_t mpm_table_find(const mpm_table* table, const int32_t key[3]);
/* The key's number, new or old. */
int32_t mpm_table_add(mpm_table* table, const int32_t key[3]);

/* 64 well-mixed bits of a key. */
uint64_t mpm_key_hash(const int32_t key[3], uint64_t seed);

#endif
