#include "harness/data/input/links.h"

#include "harness/base/support.h"
#include "pointer_jump/jump.h"

#include <inttypes.h>
#include <stdlib.h>

// Links and ids are integers of `type`. With none, weights widen to i64 or f64.
static sf_status read_column(input_request request, const sf_type *type, int64_t for_missing,
                             number_list *numbers) {
    request.is_per_node = request.counts_rows = true;
    if (request_format(&request) != FORMAT_RAW)
        request.type = NULL;
    g_autoptr(number_reader) reader = NULL;
    SF_TRY(reader_open(&request, &reader));
    const input_facts *facts = reader_facts(reader);
    if (type || !facts->undecided)
        reader_convert(reader, type ? *type : (sf_type_is_float(facts->type) ? SF_F64 : SF_I64));
    return collect_numbers(reader, SF_MAX_NODES, for_missing, numbers);
}

static int64_t *integers_of(const number_list *numbers) { return numbers->elements; }

// Any negative number may mark the roots, but a second one is more likely a mistake.
static sf_status unify_root_marks(const input_request *request, number_list *next) {
    int32_t *links = next->elements;
    int32_t mark = 0;
    for (uint64_t node = 0; node < next->count; node++) {
        if (links[node] >= 0)
            continue;
        if (links[node] == INT32_MIN && request->skips_missing) {
            links[node] = -1;
            continue;
        }
        if (mark && links[node] != mark)
            return sf_fail(SF_INVALID,
                           "%s: node %" PRIu64 " points to %" PRId32 ", but %" PRId32
                           " marks an earlier root; use one mark for all roots",
                           request_name(request), node, links[node], mark);
        mark = links[node];
        links[node] = -1;
    }
    return SF_OK;
}

// GLib's own hash of an i64 would send all multiples of 2^32 to one place.
static guint hash_id(gconstpointer id) {
    return (guint)(*(const uint64_t *)id * UINT64_C(0x9e3779b97f4a7c15) >> 32);
}

// The table's keys point into the list, so a key tells its node.
static sf_status index_ids(const input_request *request, const number_list *ids,
                           GHashTable *known) {
    for (int64_t *id = integers_of(ids); id < integers_of(ids) + ids->count; id++) {
        const int64_t *earlier = g_hash_table_lookup(known, id);
        if (earlier) {
            short_text first = place_of_number(request, (uint64_t)(earlier - integers_of(ids)));
            short_text second = place_of_number(request, (uint64_t)(id - integers_of(ids)));
            return sf_fail(SF_INVALID,
                           "%s, %s: the id %" PRId64 " is already that of %s; give "
                           "each node one row",
                           request_name(request), second.text, *id, first.text);
        }
        g_hash_table_add(known, id);
    }
    return SF_OK;
}

// INT64_MIN stands for a missing parent.
static sf_status resolve_parents(const input_request *request, const number_list *parents,
                                 GHashTable *known, node_table *nodes) {
    int32_t *next = allocate(parents->count, sizeof *next);
    nodes->next = (number_list){SF_I32, parents->count, next};
    int64_t mark = 0;
    for (uint64_t node = 0; node < parents->count; node++) {
        int64_t parent = integers_of(parents)[node];
        const int64_t *id = g_hash_table_lookup(known, &parent);
        next[node] = id ? (int32_t)(id - integers_of(&nodes->ids)) : -1;
        if (id || parent == INT64_MIN)
            continue;
        if ((parent >= 0 && parent != UINT32_MAX) || (mark && parent != mark)) {
            short_text place = place_of_number(request, node);
            return sf_fail(SF_INVALID,
                           "%s, %s: no node has the id %" PRId64 "; add its row, or write %" PRId64
                           " for a root",
                           request_name(request), place.text, parent, mark ? mark : -1);
        }
        mark = parent;
    }
    return SF_OK;
}

static sf_status check_count(const input_request *request, const number_list *numbers,
                             const char *what, uint64_t nodes) {
    if (numbers->count == nodes)
        return SF_OK;
    return sf_fail(SF_INVALID, "%s has %" PRIu64 " %s, but there are %" PRIu64 " nodes",
                   request_name(request), numbers->count, what, nodes);
}

static sf_status read_links_by_id(const node_request *request, node_table *nodes) {
    static const sf_type wide = SF_I64;
    g_auto(number_list) parents = {0};
    SF_TRY(read_column(request->links, &wide, INT64_MIN, &parents));
    SF_TRY(read_column(request->ids, &wide, 0, &nodes->ids));
    SF_TRY(check_count(&request->ids, &nodes->ids, "ids", parents.count));
    g_autoptr(GHashTable) known = g_hash_table_new(hash_id, g_int64_equal);
    SF_TRY(index_ids(&request->ids, &nodes->ids, known));
    return resolve_parents(&request->links, &parents, known, nodes);
}

static sf_status read_columns(const node_request *request, node_table *nodes) {
    if (request->ids.column) {
        SF_TRY(read_links_by_id(request, nodes));
    } else {
        SF_TRY(read_column(request->links, &(sf_type){SF_I32}, INT32_MIN, &nodes->next));
        SF_TRY(unify_root_marks(&request->links, &nodes->next));
    }
    if (!request->weights.path)
        return SF_OK;
    SF_TRY(read_column(request->weights, NULL, 0, &nodes->weights));
    return check_count(&request->weights, &nodes->weights, "weights", nodes->next.count);
}

sf_status node_table_read(const node_request *request, node_table *nodes) {
    *nodes = (node_table){0};
    node_request own = *request;
    bool has_weights_inside = g_strcmp0(own.weights.path, own.links.path) == 0;
    own.links.has_root_marks = !own.ids.column;
    own.links.taken[0] = own.ids.column;
    own.links.taken[1] = has_weights_inside ? own.weights.column : NULL;
    g_auto(byte_source) shared = {0};
    if (own.ids.column || has_weights_inside)
        SF_TRY(share_input(&own.links, &shared));
    own.ids.copy = own.links.copy;
    own.ids.is_repeat = true;
    own.ids.skips_missing = false;
    own.weights.copy = has_weights_inside ? own.links.copy : NULL;
    own.weights.is_repeat = has_weights_inside;
    return read_columns(&own, nodes);
}

void node_table_release(node_table *nodes) {
    free(nodes->next.elements);
    free(nodes->ids.elements);
    free(nodes->weights.elements);
}

number_list ids_of(const node_table *nodes, const number_list *indices) {
    int64_t *ids = allocate(indices->count, sizeof *ids);
    for (uint64_t i = 0; i < indices->count; i++)
        ids[i] = integers_of(&nodes->ids)[((const int32_t *)indices->elements)[i]];
    return (number_list){SF_I64, indices->count, ids};
}
