// The kernel's lines, beside the steps that run them. Steps that follow each other in a loop share
// theirs, and so have room for the loop itself.
#include "harness/base/markup.h"
#include "harness/kernel/trace/layout.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_TYPE = 21, USUAL_TYPE = 19, SMALL_TYPE = 16, GUTTER = 36, MOST_STATEMENTS = 12 };
#define LETTER_WIDTH 0.6 // of a monospaced type, as a share of its size
#define LEADING 1.12

typedef enum { WRITES_THE_ROW, MAKES_AN_ACCESS, SURROUNDS } statement_role;
static const char *const role_styles[] = {"code writing", "code", "code quiet"};

typedef struct {
    trace_place start;
    statement_role role;
} statement;

// The most telling comes first, and all are in its file.
typedef struct {
    const trace *run;
    statement items[MOST_STATEMENTS];
    size_t count;
} excerpt;

static void add(excerpt *lines, trace_place place, statement_role role) {
    if (!trace_source_line(lines->run, place) || lines->count == MOST_STATEMENTS ||
        (lines->count && place.file != lines->items->start.file))
        return;
    place = trace_statement_start(lines->run, place);
    for (size_t i = 0; i < lines->count; i++)
        if (lines->items[i].start.line == place.line)
            return;
    lines->items[lines->count++] = (statement){place, role};
}

// What a lane does with a shuffle's value is no access, but comes next.
static void add_use_of_shuffle(excerpt *lines, trace_place place) {
    if (!trace_source_line(lines->run, place))
        return;
    const char *text =
        trace_statement(lines->run, trace_statement_start(lines->run, place), &place);
    if (!strstr(text, "+=") && strchr(trace_statement(lines->run, place, NULL), '='))
        add(lines, place, MAKES_AN_ACCESS);
}

static void add_accesses(excerpt *lines, const slide_row *row) {
    const trace *run = lines->run;
    // Elements that go to a register show only as reads.
    bool loads = row->step == run->input_step && row->array->space == SPACE_REGISTER;
    EACH_ACCESS (access, row->step)
        if (loads ? access->kind == ACCESS_READ
                  : access->kind != ACCESS_READ && &run->arrays[access->array] == row->array)
            add(lines, access->place, WRITES_THE_ROW);
    EACH_ACCESS (access, row->step) {
        if (access->is_unused ||
            (row->is_shown && run->ranks && slide_is_bookkeeping(run, &run->arrays[access->array])))
            continue;
        add(lines, access->place, MAKES_AN_ACCESS);
        if (trace_is_take(run, access))
            add_use_of_shuffle(lines, access->place);
    }
}

// Such as the line that works out an index.
static void add_what_lies_between(excerpt *lines) {
    trace_place place = lines->items->start;
    for (size_t i = 0; i < lines->count; i++)
        place.line = MIN(lines->items[i].start.line, place.line);
    for (; place.line < lines->items->start.line; place.line++)
        if (strstr(trace_source_line(lines->run, place), " = "))
            add(lines, place, SURROUNDS);
}

// For a row, and the folded ones before it.
static excerpt excerpt_for(const slide *page, const slide_row *row) {
    excerpt lines = {.run = page->run};
    const slide_row *first = row;
    while (!first[-1].is_shown && !first[-1].summary)
        first--;
    for (const slide_row *own = row; own >= first; own--)
        if (own == row || !page->run->ranks)
            add_accesses(&lines, own);
    size_t accesses = lines.count;
    if (accesses)
        add(&lines, trace_enclosing_statement(page->run, lines.items->start), SURROUNDS);
    for (const slide_row *own = row; own >= first && accesses; own--)
        if (own->step->barriers_after)
            add(&lines, trace_barriers_after(page->run, own->step)->place, SURROUNDS);
    for (size_t i = 0; i < lines.count; i++)
        add(&lines, trace_enclosing_statement(page->run, lines.items[i].start), SURROUNDS);
    if (accesses)
        add_what_lies_between(&lines);
    return lines;
}

static size_t depth_of(const excerpt *lines, size_t position) {
    return strspn(trace_source_line(lines->run, lines->items[position].start), " ");
}

// By one letter for each statement before it that it stands in.
static int indent_of(const excerpt *lines, size_t position) {
    int indent = 0;
    size_t depth = depth_of(lines, position);
    while (position-- > 0) {
        indent += depth_of(lines, position) < depth;
        depth = MIN(depth_of(lines, position), depth);
    }
    return indent;
}

// Takes the part of `*rest` that fits, up to a space or a bracket if it can.
static char *take_piece(const char **rest, int letters) {
    const char *text = *rest, *end = text + strlen(text);
    if (g_utf8_strlen(text, -1) > letters) {
        const char *limit = end = g_utf8_offset_to_pointer(text, letters);
        while (end > text && *end != ' ' && (end[-1] != '(' || *end == ')'))
            end--;
        end = end > text ? end : limit;
    }
    *rest = end + strspn(end, " ");
    return g_strndup(text, (size_t)(end - text));
}

typedef struct {
    unsigned number; // 0 where a statement goes on
    int indent;
    statement_role role;
    char *text;
} listed_line;

static void clear_line(void *line) { g_free(((listed_line *)line)->text); }

static int by_line(const void *left, const void *right) {
    return (int)((const statement *)left)->start.line - (int)((const statement *)right)->start.line;
}

// The first `count` statements in the order of their file, wrapped for a size of type.
static GArray *wrap(excerpt lines, size_t count, int type) {
    GArray *wrapped = g_array_new(FALSE, FALSE, sizeof(listed_line));
    g_array_set_clear_func(wrapped, clear_line);
    int letters = (int)((SLIDE_EDGE - SLIDE_LISTING - GUTTER - 2) / (LETTER_WIDTH * type));
    qsort(lines.items, count, sizeof *lines.items, by_line);
    for (size_t i = 0; i < count; i++) {
        const char *rest = trace_statement(lines.run, lines.items[i].start, NULL);
        for (bool goes_on = false; *rest; goes_on = true) {
            listed_line line = {goes_on ? 0 : lines.items[i].start.line,
                                indent_of(&lines, i) + 2 * goes_on, .role = lines.items[i].role};
            line.text = take_piece(&rest, letters - line.indent);
            g_array_append_val(wrapped, line);
        }
    }
    return wrapped;
}

static bool fits(const excerpt *lines, size_t count, int type, double height) {
    g_autoptr(GArray) wrapped = wrap(*lines, count, type);
    return wrapped->len * LEADING * type <= height;
}

static void draw_line(const slide *page, const listed_line *line, int type, double down,
                      bool is_cut) {
    if (line->number)
        slide_text(page, "quiet end", SLIDE_LISTING + GUTTER - 8, down, type - 2, GUTTER - 10,
                   intern_format("%u", line->number));
    fprintf(page->out, "<text class=\"%s\" x=\"%.1f\" y=\"%.1f\" font-size=\"%d\">",
            role_styles[line->role], SLIDE_LISTING + GUTTER + line->indent * LETTER_WIDTH * type,
            down + 0.35 * type, type);
    write_escaped(page->out, line->text);
    fprintf(page->out, "%s</text>\n", is_cut ? "&#8230;" : "");
}

// As many statements as fit, and then as large as they fit. The first is cut short if need be.
static void draw_excerpt(const slide *page, const excerpt *lines, double top, double height) {
    size_t count = lines->count;
    while (count > 1 && !fits(lines, count, USUAL_TYPE, height))
        count--;
    int type = LARGEST_TYPE;
    while (type > SMALL_TYPE && !fits(lines, count, type, height))
        type--;
    g_autoptr(GArray) wrapped = wrap(*lines, count, type);
    double leading = LEADING * type;
    unsigned shown = MIN(wrapped->len, MAX(1, (unsigned)(height / leading)));
    double down = top + (height - shown * leading) / 2;
    fprintf(page->out, "<rect class=\"lines\" x=\"%d\" y=\"%.1f\" width=\"%d\" height=\"%.1f\"/>\n",
            SLIDE_LISTING, top, SLIDE_EDGE - SLIDE_LISTING + 4, height);
    if (page->run->request.kind != TRACE_KERNEL_FILE && down - top > SMALL_TYPE + 4)
        slide_text(page, "quiet end aside", SLIDE_EDGE, top + 0.7 * SMALL_TYPE, SMALL_TYPE,
                   SLIDE_EDGE - SLIDE_LISTING, lines->items->start.file);
    for (unsigned i = 0; i < shown; i++)
        draw_line(page, &g_array_index(wrapped, listed_line, i), type, down + (i + 0.5) * leading,
                  i + 1 == shown && shown < wrapped->len);
}

// A wait between two rounds of a loop does not part them.
static bool goes_on_with(const slide *page, const excerpt *open, const slide_row *row) {
    row += row->summary && row + 1 < page->rows + page->row_count;
    excerpt own = excerpt_for(page, row);
    return open->items->start.file == own.items->start.file &&
           open->items->start.line == own.items->start.line;
}

// A step reaches from the row above it, where its arrows start, to the end of its own.
void slide_draw_listing(const slide *page) {
    excerpt open = {.run = page->run};
    double top = 0, bottom = page->rows->top + page->rows->height / 2;
    for (const slide_row *row = page->rows + 1; row < page->rows + page->row_count; row++) {
        if (!row->is_shown && !row->summary)
            continue;
        if (!goes_on_with(page, &open, row)) {
            if (open.count)
                draw_excerpt(page, &open, top, bottom - top);
            open = excerpt_for(page, row);
            top = bottom + 4;
        }
        bottom = row->top + row->height + 3;
    }
    if (open.count)
        draw_excerpt(page, &open, top, bottom - top);
}
