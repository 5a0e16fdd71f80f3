/* Finding the grid blocks that are near colliders. Each keeps its contact block for as long as it
 * is near, so the SDF at its nodes is found again only if one of those colliders has moved. */
#include "backends/simd/engine.h"

#include <string.h>

/* The slot of a block that has yet to get one, and the key of a slot that is free. */
enum { WANTED = INT32_MAX, FREE = -1 };

static uint32_t colliders_moved(mpm_engine* engine) {
  uint32_t moved = 0;
  for (int32_t n = 0; n < engine->config.model->collider_count; n++) {
    const mpm_pose* now = &engine->poses[n].now;
    mpm_pose* was = &engine->surveyed_poses[n];
    moved |= (uint32_t)!poses_are_equal(was, now) << n;
    *was = *now;
  }
  return moved;
}

/* Frees the slots of the blocks that are gone or are no longer near. */
static void keep_slots(mpm_engine* engine) {
  block_key* keys = engine->contact_keys.data;
  int32_t* slots = engine->pass.contact.slots;
  for (int32_t slot = 0; slot < engine->contact_room; slot++) {
    const int32_t grid =
        keys[slot] == FREE ? -1 : hash_table_find(&engine->layout.grid_keys, keys[slot]);
    if (grid >= 0 && slots[grid] >= 0) {
      slots[grid] = slot;
    } else {
      keys[slot] = FREE;
    }
  }
}

static bool make_room(mpm_engine* engine, int32_t count) {
  mpm_memory* memory = engine->config.memory;
  if (!mpm_buffer_grow(memory, &engine->contact_keys, (size_t)count * sizeof(block_key)) ||
      !mpm_buffer_extend(memory, &engine->contact_blocks,
                         (size_t)count * engine->kernels->contact->block_bytes)) {
    return false;
  }
  for (; engine->contact_room < count; engine->contact_room++) {
    ((block_key*)engine->contact_keys.data)[engine->contact_room] = FREE;
  }
  return true;
}

static void fill_free_slots(mpm_engine* engine) {
  const mpm_contact_grid* contact = &engine->pass.contact;
  block_key* keys = engine->contact_keys.data;
  int32_t slot = 0;
  for (int32_t n = 0; n < contact->count; n++) {
    const int32_t grid = contact->owners[n];
    contact->is_new[n] = contact->slots[grid] == WANTED;
    if (contact->is_new[n]) {
      while (keys[slot] != FREE) {
        slot++;
      }
      keys[slot] = hash_table_key(&engine->layout.grid_keys, grid);
      contact->slots[grid] = slot;
    }
  }
}

bool mpm_engine_survey(mpm_engine* engine) {
  const mpm_contact_kernels* kernels = engine->kernels->contact;
  const int32_t blocks = engine->layout.grid_keys.count;
  mpm_buffer* buffer = &engine->contact_numbers[engine->contact_turn ^= 1];
  if (!mpm_buffer_reserve(engine->config.memory, buffer,
                          (size_t)blocks * 2 * (sizeof(int32_t) + sizeof(bool)))) {
    return false;
  }
  mpm_contact_grid* contact = &engine->pass.contact;
  int32_t* numbers = buffer->data;
  bool* flags = (bool*)(numbers + 2 * (ptrdiff_t)blocks);
  *contact = (mpm_contact_grid){
      .slots = numbers, .owners = numbers + blocks, .is_new = flags, .lacking = flags + blocks};
  engine_run(engine, kernels->find_near, blocks);
  for (int32_t grid = 0; grid < blocks; grid++) {
    if (contact->slots[grid] >= 0) {
      contact->owners[contact->count++] = grid;
      contact->slots[grid] = WANTED;
    }
  }
  if (!make_room(engine, contact->count)) {
    return false;
  }
  keep_slots(engine);
  fill_free_slots(engine);
  contact->moved = colliders_moved(engine);
  contact->blocks = engine->pass.last_contact.blocks = engine->contact_blocks.data;
  engine_run(engine, kernels->survey, contact->count);
  return true;
}
