#include "harness/data/input/scan_ahead.h"

#include "harness/base/support.h"
#include "kernels/runtime/team.h"

#include <stdlib.h>

// A value takes two bytes of text or more. The last row of a part may reach beyond it.
enum {
    PARTS = 16,
    PART_BYTES = SOURCE_BUFFER_BYTES / PARTS,
    PART_VALUES = PART_BYTES / 2 + PART_BYTES / 8
};

typedef struct {
    const char *start;
    const char *limit;
    scanned_run run;
} part;

struct scan_ahead {
    scan_rules rules;
    uint64_t fetched; // tells the source's buffer from its earlier contents
    part parts[PARTS];
    size_t count;
    size_t next;
    int64_t *values; // for each part, and then for a scan between them

    // OpenMP's threads spin at every barrier, which is ruinous where other programs share the
    // cores. These sleep, and the reader takes the parts of any that is late.
    GThreadPool *helpers;
    GAsyncQueue *waiting;
    GAsyncQueue *scanned;
};

static void scan_waiting_parts(void *context, void *unused) {
    (void)unused;
    scan_ahead *ahead = context;
    for (part *own; (own = g_async_queue_try_pop(ahead->waiting));) {
        own->run.values = ahead->values + (own - ahead->parts) * PART_VALUES;
        quick_scan(&ahead->rules, own->start, own->limit, PART_VALUES, &own->run);
        g_async_queue_push(ahead->scanned, own);
    }
}

scan_ahead *scan_ahead_create(const text_layout *layout) {
    scan_ahead *ahead = allocate(1, sizeof *ahead);
    ahead->rules.layout = layout;
    ahead->values = allocate((PARTS + 1) * PART_VALUES, sizeof *ahead->values);
    ahead->waiting = g_async_queue_new();
    ahead->scanned = g_async_queue_new();
    return ahead;
}

void scan_ahead_destroy(scan_ahead *ahead) {
    if (ahead->helpers)
        g_thread_pool_free(ahead->helpers, true, true);
    g_async_queue_unref(ahead->waiting);
    g_async_queue_unref(ahead->scanned);
    free(ahead->values);
    free(ahead);
}

static size_t cut_parts(scan_ahead *ahead, const byte_source *source) {
    size_t count = 0;
    for (const char *start = source->cursor; start && count < PARTS;) {
        const char *limit = source->end - start > PART_BYTES
                                ? next_scan_start(&ahead->rules, start + PART_BYTES, source->end)
                                : NULL;
        ahead->parts[count++] = (part){start, .limit = limit ? limit : source->end};
        start = limit;
    }
    return count;
}

static void scan_parts(scan_ahead *ahead, const byte_source *source) {
    ahead->count = ahead->rules.layout->may_be_table ? 0 : cut_parts(ahead, source);
    ahead->next = 0;
    for (size_t i = 0; i < ahead->count; i++)
        g_async_queue_push(ahead->waiting, &ahead->parts[i]);
    int helpers = (int)MIN(ahead->count, sf_team_size()) - 1;
    if (helpers > 0 && !ahead->helpers)
        ahead->helpers = g_thread_pool_new(scan_waiting_parts, NULL, helpers, true, NULL);
    for (int i = 0; ahead->helpers && i < helpers; i++)
        g_thread_pool_push(ahead->helpers, ahead, NULL);
    scan_waiting_parts(ahead, NULL);
    for (size_t i = 0; i < ahead->count; i++)
        g_async_queue_pop(ahead->scanned);
}

scanned_run scan_ahead_next(scan_ahead *ahead, byte_source *source, sf_type type) {
    scan_rules *rules = &ahead->rules;
    if (ahead->fetched != source->fetched || rules->text_end != source->end ||
        rules->type != type || rules->mark != quick_mark(rules->layout)) {
        ahead->fetched = source->fetched;
        rules->mark = quick_mark(rules->layout);
        rules->text_end = source->end;
        rules->type = type;
        scan_parts(ahead, source);
    }
    while (ahead->next < ahead->count && ahead->parts[ahead->next].start < source->cursor)
        ahead->next++;
    const char *limit = ahead->next < ahead->count ? ahead->parts[ahead->next].start : source->end;
    scanned_run run = {.values = ahead->values + PARTS * PART_VALUES};
    if (limit == source->cursor && ahead->next < ahead->count)
        run = ahead->parts[ahead->next++].run;
    else
        quick_scan(rules, source->cursor, limit, PART_VALUES, &run);
    source->cursor = run.stop;
    return run;
}
