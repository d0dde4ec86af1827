#include "harness/cli/segment_cuts.h"

#include "harness/base/support.h"
#include "harness/data/input/words.h"

#include <inttypes.h>

// Puts the place of an offset in its file before the latest error. A pipe cannot be read again.
static sf_status fail_at_offset(const segment_cuts *cuts, uint64_t index) {
    const input_request *request = &cuts->offsets_request;
    g_autofree char *cause = g_strdup(sf_last_error());
    if (!g_file_test(request->path, G_FILE_TEST_IS_REGULAR))
        return sf_fail(SF_INVALID, "%s: %s", request_name(request), cause);
    return sf_fail(SF_INVALID, "%s, %s: %s", request_name(request),
                   place_of_number(request, index).text, cause);
}

static sf_status check_offsets(const segment_cuts *cuts, const sf_operator *op, uint64_t elements) {
    const uint64_t *offsets = cuts->offsets.elements;
    sf_segment_layout layout = sf_layout_of_offsets(elements, cuts->layout.segments);
    uint64_t at_fault;
    if (sf_check_segments(op, &layout, offsets, &at_fault) == SF_OK)
        return SF_OK;
    return fail_at_offset(cuts, offsets[0] ? 0 : at_fault + 1);
}

static sf_status read_offsets(const char *path, const sf_operator *op, segment_cuts *cuts) {
    static const sf_type type = SF_I64;
    g_autoptr(number_reader) reader = NULL;
    cuts->offsets_request =
        (input_request){path, .type = &type, .is_matrix = true, .is_list = true};
    SF_TRY(reader_open(&cuts->offsets_request, &reader));
    SF_TRY(collect_numbers(reader, SF_MAX_ELEMENTS, 0, &cuts->offsets));
    const input_facts *facts = reader_facts(reader);
    // Pairs, such as starts and ends, would pass for offsets. Wider rows are a wrapped list.
    if ((facts->width == 2 && cuts->offsets.count > 2) ||
        (facts->shape && strchr(facts->shape, 'x')))
        return sf_fail(SF_INVALID, "%s has several rows and columns, but offsets are one list",
                       facts->name);
    if (cuts->offsets.count == 0)
        return sf_fail(SF_INVALID, "%s has no offsets; n segments need n + 1, from 0", facts->name);
    const int64_t *offsets = cuts->offsets.elements;
    for (uint64_t i = 0; i < cuts->offsets.count; i++) {
        if (offsets[i] < 0) {
            sf_set_error("offset %" PRIu64 " is %" PRId64 ", which is negative", i, offsets[i]);
            return fail_at_offset(cuts, i);
        }
    }
    cuts->layout = sf_layout_of_offsets(0, cuts->offsets.count - 1);
    return check_offsets(cuts, op, INT64_MAX);
}

// A table has two axes even if it has one row or column. Any other input that has no shape has one.
static array_shape shape_of(const input_facts *facts) {
    if (facts->saved_shape)
        return *facts->saved_shape;
    if (facts->width)
        return (array_shape){2, {UNTIL_THE_END, facts->width}};
    return (array_shape){1, {UNTIL_THE_END}};
}

// The first length may be unknown. An input of another length shows when it ends.
static bool have_same_shape(const array_shape *one, const array_shape *other) {
    bool are_same = one->axes == other->axes;
    for (unsigned axis = 1; are_same && axis < one->axes; axis++)
        are_same = one->lengths[axis] == other->lengths[axis];
    return are_same;
}

// A column that adds up the others would count them twice in each row.
static sf_status refuse_total_column(const input_facts *facts) {
    if (!facts->total_name || facts->width < 2)
        return SF_OK;
    return sf_fail(SF_INVALID,
                   "%s is ambiguous: its column '%s' may sum up the others; remove that column, "
                   "or give --column all to count it as data",
                   facts->name, shown_word(facts->total_name).text);
}

static sf_status find_axis(const char *text, const operands *source, segment_cuts *cuts) {
    gint64 axis;
    if (!g_ascii_string_to_signed(text, 10, -INT_MAX, INT_MAX, &axis, NULL))
        return sf_fail(SF_INVALID, "--axis takes a whole number, not '%s'", text);
    const input_facts *facts = reader_facts(source->readers[0]);
    const input_facts *partner = reader_facts(source->readers[source->inputs - 1]);
    array_shape shape = shape_of(facts), partners = shape_of(partner);
    if (!have_same_shape(&shape, &partners))
        return sf_fail(SF_INVALID, "the inputs %s and %s differ in shape", facts->name,
                       partner->name);
    bool is_open = shape.axes && shape.lengths[0] == UNTIL_THE_END;
    shape.lengths[0] = is_open ? 1 : shape.lengths[0];
    if (sf_layout_of_axis(shape.lengths, shape.axes, (int)axis, &cuts->layout) != SF_OK)
        return sf_fail(SF_INVALID, "%s: %s", facts->name, sf_last_error());
    unsigned chosen = (unsigned)(axis < 0 ? axis + shape.axes : axis);
    for (unsigned i = 0; chosen == 1 && i < source->inputs; i++)
        SF_TRY(refuse_total_column(reader_facts(source->readers[i])));
    if (is_open)
        *(chosen == 0 ? &cuts->layout.length : &cuts->layout.segments) = UNTIL_THE_END;
    for (unsigned other = 0; other < shape.axes; other++)
        if (other != chosen)
            cuts->result_shape.lengths[cuts->result_shape.axes++] = shape.lengths[other];
    cuts->layout.elements = 0;
    return SF_OK;
}

sf_status find_cuts(const command_line *line, const sf_operator *op, const operands *source,
                    segment_cuts *cuts) {
    if (line->options[OPTION_AXIS])
        return find_axis(line->options[OPTION_AXIS], source, cuts);
    SF_TRY(read_offsets(line->options[OPTION_SEGMENTS], op, cuts));
    const input_facts *facts = source->readers[0] ? reader_facts(source->readers[0]) : NULL;
    if (facts && !facts->knows_count)
        return SF_OK;
    return check_offsets(cuts, op, facts ? facts->count : source->recipe.count);
}

sf_status check_cuts_fit(const segment_cuts *cuts, const sf_operator *op, uint64_t elements) {
    if (!cuts->layout.has_offsets)
        return SF_OK;
    SF_TRY(check_offsets(cuts, op, elements));
    uint64_t last = ((const uint64_t *)cuts->offsets.elements)[cuts->layout.segments];
    if (last < elements)
        note("%s ends at %" PRIu64 ", so the last %" PRIu64 " of %" PRIu64
             " numbers are in no segment",
             request_name(&cuts->offsets_request), last, elements - last, elements);
    return SF_OK;
}
