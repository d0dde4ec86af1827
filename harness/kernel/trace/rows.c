// Which steps get a row on a slide. The more steps there are, the more kinds are folded away.
#include "harness/kernel/trace/layout.h"

#include <string.h>

enum { ROOMY_ROWS = 9, MOST_ROWS = 15, ROWS_AFTER_A_CUT = 4 };

static bool is_counters(const trace_array *array) { return strcmp(array->name, "counters") == 0; }

// Of a ranking, all but the nodes is bookkeeping.
bool slide_is_bookkeeping(const trace *run, const trace_array *array) {
    if (run->ranks)
        return array->holds != HOLDS_NODES && strcmp(array->name, "results") != 0;
    return is_counters(array) || (array->space == SPACE_LOCAL && array->holds == HOLDS_INTEGERS &&
                                  strcmp(run->request.subject, "exact") != 0);
}

// The array that a step writes most, or else reads most. Links are drawn over their values.
static const trace_array *main_array(const trace *run, const trace_step *step, bool of_reads) {
    size_t *scores = g_new0(size_t, run->array_count);
    size_t best = step->accesses->array;
    EACH_ACCESS (access, step) {
        const trace_array *array = &run->arrays[access->array];
        if (array->holds == HOLDS_LINKS || (is_counters(array) && !run->request.on_sim) ||
            access->is_unused || (of_reads && run->request.on_sim && array->space != SPACE_GLOBAL))
            continue;
        // The operator's type wins against a flag or an index beside it.
        bool is_data = array->type == run->request.op->type && !slide_is_bookkeeping(run, array);
        size_t weight = is_data ? 2 * step->count : step->count;
        if (run->ranks && is_data) // against a cursor for each of many idle threads
            weight *= step->count;
        scores[access->array] += (access->kind == ACCESS_READ) == of_reads ? weight : 1;
        best = scores[access->array] > scores[best] ? access->array : best;
    }
    g_free(scores);
    return &run->arrays[best];
}

static bool writes_something(const trace *run, const trace_step *step) {
    bool passes_on = false, takes = false, offers = false;
    EACH_ACCESS (access, step) {
        takes |= trace_is_take(run, access);
        if (access->is_unused)
            continue;
        passes_on |= access->kind == ACCESS_READ;
        offers |= trace_is_offer(run, access);
        if (access->kind != ACCESS_READ && !trace_is_offer(run, access))
            return true;
    }
    return offers && (passes_on || !takes);
}

static bool has_value(const trace_step *step, const char *text) {
    EACH_ACCESS (access, step)
        if (strcmp(access->value.text, text) == 0)
            return true;
    return false;
}

// Whether it combines nothing, and only moves the values of the row above within their group.
static bool only_copies(const trace *run, const slide_row *row) {
    const trace_access *operand = NULL;
    EACH_ACCESS (access, row->step) {
        const trace_array *array = &run->arrays[access->array];
        if (trace_opens_thread(row->step, (size_t)(access - row->step->accesses)))
            operand = NULL;
        if (access->is_unused || trace_is_identity(run, access) || slide_is_bookkeeping(run, array))
            continue;
        if (array->space == SPACE_GLOBAL || access->is_handed_over || access->is_early ||
            trace_is_take(run, access))
            return false;
        const char *value = access->value.text;
        if (access->kind == ACCESS_READ ? operand != NULL
                                        : (operand && strcmp(operand->value.text, value) != 0) ||
                                              !has_value(slide_row_above(row)->step, value))
            return false;
        operand = access->kind == ACCESS_READ ? access : NULL;
    }
    return true;
}

static size_t shown_rows(const slide *page) {
    size_t count = 0;
    for (size_t i = 0; i < page->row_count; i++)
        count += page->rows[i].is_shown;
    return count;
}

static void cut_the_middle(slide *page) {
    size_t count = shown_rows(page), position = 0;
    for (slide_row *row = page->rows; row < page->rows + page->row_count; row++) {
        if (!row->is_shown || ++position < MOST_ROWS - ROWS_AFTER_A_CUT ||
            position > count - ROWS_AFTER_A_CUT)
            continue;
        row->is_shown = false;
        row->summary = "no room here: see the page";
    }
}

// A wait for other groups is worth a line, though it leaves no value to show. It goes by the
// function that makes its atomics.
static const char *summary_of(const trace *run, const slide_row *row) {
    if (!run->request.on_sim || !slide_is_bookkeeping(run, row->array))
        return NULL;
    EACH_ACCESS (access, row->step) {
        if (access->kind != ACCESS_ATOMIC)
            continue;
        const char *name = trace_function_around(run, access->place);
        return name && strcmp(name, run->launches[access->launch].kernel) != 0 ? name : "atomics";
    }
    return NULL;
}

// Only the last of the folded rows that follow each other keeps a summary.
static void summarize(slide *page) {
    const char *summary = NULL;
    for (slide_row *row = page->rows; row < page->rows + page->row_count; row++) {
        if (row->is_shown)
            continue;
        if (row->summary || !summary)
            summary = row->summary ? row->summary : summary_of(page->run, row);
        row->summary = NULL;
        if (row + 1 == page->rows + page->row_count || row[1].is_shown) {
            row->summary = summary;
            summary = NULL;
        }
    }
}

void slide_choose_rows(slide *page) {
    const trace *run = page->run;
    slide_row *first = page->rows + 1, *end = page->rows + page->row_count;
    *page->rows =
        (slide_row){run->input_step, main_array(run, run->input_step, true), .is_shown = true};
    for (slide_row *row = first; row < end; row++) {
        const trace_step *step = &run->steps[row - first];
        *row = (slide_row){step, main_array(run, step, false),
                           .is_shown = writes_something(run, step)};
        if (run->ranks && row->is_shown)
            row->is_shown = !slide_is_bookkeeping(run, row->array) && slide_list_changes(page, row);
    }
    if (!run->ranks && shown_rows(page) > ROOMY_ROWS) {
        for (slide_row *row = first; row < end; row++)
            row->is_shown =
                row->is_shown && !slide_is_bookkeeping(run, row->array) && !only_copies(run, row);
    }
    if (shown_rows(page) > MOST_ROWS)
        cut_the_middle(page);
    summarize(page);
}
