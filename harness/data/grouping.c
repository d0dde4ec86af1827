#include "harness/data/grouping.h"

static grouping group_by(GHashFunc hash, GEqualFunc are_equal) {
    return (grouping){g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref),
                      g_hash_table_new_full(hash, are_equal, g_free, NULL)};
}

static guint hash_key(const void *key) { return (guint)(key_hash(key) >> 16); }

static gboolean are_equal_keys(const void *one, const void *other) {
    return keys_equal(one, other);
}

grouping group_by_text(void) { return group_by(g_str_hash, g_str_equal); }

grouping group_by_key(void) { return group_by(hash_key, are_equal_keys); }

void grouping_release(grouping *set) {
    g_clear_pointer(&set->groups, g_ptr_array_unref);
    g_clear_pointer(&set->positions, g_hash_table_unref);
}

static size_t number_of(const grouping *set, const void *name) {
    return GPOINTER_TO_SIZE(g_hash_table_lookup(set->positions, name));
}

static size_t add_under(grouping *set, const void *name, size_t bytes, const void *item) {
    size_t number = number_of(set, name);
    if (!number) {
        g_ptr_array_add(set->groups, g_ptr_array_sized_new(1));
        number = group_count(set);
        // NOLINTNEXTLINE(performance-no-int-to-ptr): that is how GLib stores a number
        g_hash_table_insert(set->positions, g_memdup2(name, bytes), GSIZE_TO_POINTER(number));
    }
    g_ptr_array_add(group_at(set, number - 1), (void *)item);
    return number - 1;
}

size_t add_under_text(grouping *set, const char *name, const void *item) {
    return add_under(set, or_empty(name), strlen(or_empty(name)) + 1, item);
}

size_t add_under_key(grouping *set, cell_key name, const void *item) {
    return add_under(set, &name, sizeof name, item);
}

size_t position_of_text(const grouping *set, const char *name) { return number_of(set, name) - 1; }

static GPtrArray *group_of(const grouping *set, const void *name) {
    size_t number = number_of(set, name);
    return number ? group_at(set, number - 1) : NULL;
}

GPtrArray *group_of_text(const grouping *set, const char *name) {
    return group_of(set, or_empty(name));
}

GPtrArray *group_of_key(const grouping *set, cell_key name) { return group_of(set, &name); }

const cell_key *first_uncovered(const GArray *keys, const GArray *others) {
    g_auto(grouping) covered = group_by_key();
    FOR_EACH (const cell_key, other, others)
        add_under_key(&covered, *other, other);
    FOR_EACH (const cell_key, key, keys)
        if (!group_of_key(&covered, *key))
            return key;
    return NULL;
}
