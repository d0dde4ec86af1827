// Sorts items into groups by a text or a key, at a constant cost for each. Groups and their items
// keep the order in which they came.
#pragma once

#include "harness/data/key.h"

#include <glib.h>

typedef struct {
    GPtrArray *groups;     // each a GPtrArray of items, which it does not own
    GHashTable *positions; // from a group's name to its position, plus one
} grouping;

// Names are copied, and a grouping takes only one kind of them.
grouping group_by_text(void);
grouping group_by_key(void);
void grouping_release(grouping *set);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(grouping, grouping_release)

// These return the position of the item's group.
size_t add_under_text(grouping *set, const char *name, const void *item);
size_t add_under_key(grouping *set, cell_key name, const void *item);

// Of a group that exists.
size_t position_of_text(const grouping *set, const char *name);

// NULL if there is no such group.
GPtrArray *group_of_text(const grouping *set, const char *name);
GPtrArray *group_of_key(const grouping *set, cell_key name);

static inline size_t group_count(const grouping *set) { return set->groups->len; }
static inline GPtrArray *group_at(const grouping *set, size_t position) {
    return set->groups->pdata[position];
}

// The first of a list of keys that the other list lacks, or NULL.
const cell_key *first_uncovered(const GArray *keys, const GArray *others);

// NULL for no group.
static inline void *first_in(const GPtrArray *group) { return group ? group->pdata[0] : NULL; }
static inline void *last_in(const GPtrArray *group) {
    return group ? group->pdata[group->len - 1] : NULL;
}
