#include "harness/kernel/check/verdict_text.h"

#include "harness/base/support.h"
#include "harness/data/values.h"
#include "harness/kernel/contract_text.h"
#include "kernels/runtime/templates.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { FORMAT = 1, WIDTH = 76, MOST_ALIKE = 4 };

static const struct {
    const char *name, *summary;
} kinds[] = {
    [VERDICT_PASS] = {"pass", "is right"},
    [VERDICT_WRONG] = {"wrong", "gives a wrong result"},
    [VERDICT_UNSAFE] = {"unsafe", "gave the right results here, but only by luck"},
    [VERDICT_CRASH] = {"crash", "crashed"},
    [VERDICT_TIMEOUT] = {"timeout", "did not finish"},
    [VERDICT_COMPILE_ERROR] = {"compile-error", "does not compile"},
    [VERDICT_OVER_LIMIT] = {"over-limit", "is right, but costs more than --limit allows"},
    [VERDICT_UNCHECKED] = {"unchecked", "could not be checked in full"},
};

// JSON cannot hold a file's name that is not UTF-8.
static const char *shown_path(const char *text) {
    return !text || g_utf8_validate(text, -1, NULL) ? text : printable_line(text);
}

static source_place place_of(const check_verdict *verdict, const finding *found, size_t position) {
    const char *template =
        position < SF_COUNT(found->templates) ? found->templates[position] : NULL;
    unsigned line = position == 0 ? found->line : position == 1 ? found->other_line : 0;
    source_place place = template
                             ? (source_place){intern_format("kernels/templates/%s", template), line,
                                              line_of_text(sf_template_text(template), line)}
                             : kernel_file_place(&verdict->request->file, line);
    return (source_place){shown_path(place.path ? place.path : verdict->request->path), place.line,
                          printable_line(place.text)};
}

static unsigned finished_runs(const check_verdict *verdict) {
    return verdict->on_device.ending == TRIALS_FINISHED ? verdict->on_device.runs : 0;
}

static void print_wrapped(const char *text) {
    while (*text) {
        size_t length = strlen(text);
        const char *gap = length > WIDTH ? memrchr(text, ' ', WIDTH + 1) : NULL;
        length = gap ? (size_t)(gap - text) : length;
        printf("  %.*s\n", (int)length, text);
        text += length + strspn(text + length, " ");
    }
}

static void print_failure(const check_verdict *verdict) {
    const trial *failed = &verdict->failure.trial;
    putchar('\n');
    if (failed->size)
        printf("At size %" PRIu64 " with seed %u, on %s:\n", failed->size, failed->seed,
               verdict->failure.device);
    for (size_t i = 0; i < failed->shown; i++)
        printf("%s %s%s", i ? "" : "  input   ", failed->input[i].text,
               i + 1 == failed->shown ? "\n" : "");
    if (verdict->kind == VERDICT_WRONG)
        printf("  expected %s\n  actual   %s\n", failed->expected.text, failed->actual.text);
    print_wrapped(verdict->failure.explanation);
}

static void print_finding(const check_verdict *verdict, const finding *found) {
    source_place first = place_of(verdict, found, 0);
    printf("\n%s:", first.path);
    if (first.line)
        printf("%u:", first.line);
    printf(" %s: %s\n", finding_kind_name(found->kind), printable_line(found->detail));
    source_place place;
    for (size_t i = 0; (place = place_of(verdict, found, i)).line; i++) {
        if (!text_is(place.path, first.path))
            printf("  and in %s:\n", place.path);
        printf("%6u | %s\n", place.line, place.text);
    }
}

// An unrolled tree has the same fault on a dozen pairs of lines.
static void print_findings(const check_verdict *verdict) {
    const finding *all = verdict->findings.items;
    size_t left_out = 0;
    for (size_t i = 0; i < verdict->findings.count; i++) {
        size_t alike = 0;
        for (size_t earlier = 0; earlier < i; earlier++)
            alike += *all[i].explanation && all[earlier].explanation == all[i].explanation;
        if (alike < MOST_ALIKE)
            print_finding(verdict, &all[i]);
        if (!alike)
            print_wrapped(all[i].explanation);
        left_out += alike >= MOST_ALIKE;
    }
    if (left_out)
        printf("\n--json lists %zu more like these.\n", left_out);
}

static const char *summary_of(const check_verdict *verdict) {
    if (verdict->kind == VERDICT_UNCHECKED && finished_runs(verdict) &&
        !verdict->on_device.wrong.size && !verdict->note)
        return "gave the right results, but races were not checked";
    if (verdict->kind == VERDICT_PASS && finished_runs(verdict) == 1)
        return intern_format("is right at this one size, where %s found no fault",
                             verdict->watcher);
    if (verdict->kind == VERDICT_PASS)
        return intern_format("%s, and %s found no fault", kinds[verdict->kind].summary,
                             verdict->watcher);
    if (verdict->is_stopped)
        return verdict->kind == VERDICT_TIMEOUT ? "cannot finish" : "was stopped at a fault";
    return kinds[verdict->kind].summary;
}

static void print_subject(const check_verdict *verdict) {
    const kernel_contract *contract = &verdict->on_device.contract;
    if (!verdict->on_device.is_built || !contract->group_size)
        return;
    if (verdict->request->is_variant) {
        printf("  %s of %s, groups of %u\n", contract->op, sf_type_name(contract->type),
               contract->group_size);
        return;
    }
    printf("  kernel %s, %s of %s, groups of %u, %u per work-item\n",
           printable_line(contract->kernel), contract->op, sf_type_name(contract->type),
           contract->group_size, contract_items(contract));
    print_wrapped(contract_sentence(contract));
    for (size_t i = OTHER_SIZES; i-- > 0;)
        if (verdict->other_sizes[i])
            printf("  It also allows groups of %u, and passed a run with those.\n",
                   verdict->other_sizes[i]);
}

void print_verdict(const check_verdict *verdict) {
    const check_request *request = verdict->request;
    const trials_report *report = &verdict->on_device;
    printf("%s: %s%s%s %s\n", kinds[verdict->kind].name, or_empty(verdict->kernel),
           verdict->kernel ? " in " : "", shown_path(request->path), summary_of(verdict));
    print_subject(verdict);
    if (finished_runs(verdict))
        printf("  %u run%s on %s (%s)\n", report->runs, report->runs == 1 ? "" : "s",
               report->device_id, report->device_name);
    print_counts(&request->limits, &verdict->counted);
    if (verdict->failure.explanation)
        print_failure(verdict);
    print_findings(verdict);
    if (verdict->compiler_log && !verdict->findings.count)
        printf("\n%s\n", verdict->compiler_log);
    if (verdict->note) {
        putchar('\n');
        print_wrapped(verdict->note);
    }
    if (verdict->unchecked)
        printf("\nRaces were not checked: %s\n", verdict->unchecked);
    if (verdict->replay)
        printf("\nReplay: %s\n", shown_path(verdict->replay));
}

static json_t *count_or_null(uint64_t count) {
    return count ? json_integer((json_int_t)count) : json_null();
}

static json_t *failure_json(const check_verdict *verdict) {
    const trial *failed = &verdict->failure.trial;
    bool is_wrong = verdict->kind == VERDICT_WRONG;
    json_t *input = failed->shown ? json_array() : json_null();
    for (size_t i = 0; i < failed->shown; i++)
        json_array_append_new(input, json_string(failed->input[i].text));
    return json_pack("{s:o, s:o?, s:s?, s:s?, s:o, s:s, s:s}", "size", count_or_null(failed->size),
                     "seed", failed->size ? json_integer(failed->seed) : NULL, "expected",
                     is_wrong ? failed->expected.text : NULL, "actual",
                     is_wrong ? failed->actual.text : NULL, "input", input, "explanation",
                     verdict->failure.explanation, "device", verdict->failure.device);
}

static json_t *finding_json(const check_verdict *verdict, const finding *found) {
    json_t *places = json_array();
    source_place place;
    for (size_t i = 0; (place = place_of(verdict, found, i)).line; i++)
        json_array_append_new(places, json_pack("{s:i, s:s, s:s}", "line", place.line, "text",
                                                place.text, "file", place.path));
    return json_pack("{s:s, s:o, s:s, s:s}", "kind", finding_kind_name(found->kind), "places",
                     places, "detail", printable_line(found->detail), "explanation",
                     found->explanation);
}

static json_t *contract_json_of(const check_verdict *verdict) {
    const kernel_contract *contract = &verdict->on_device.contract;
    if (!verdict->on_device.is_built || verdict->request->is_variant)
        return json_null();
    json_t *described = contract_json(contract), *sizes = json_array();
    const unsigned all[] = {verdict->other_sizes[1], contract->group_size, verdict->other_sizes[0]};
    for (size_t i = 0; i < SF_COUNT(all); i++)
        if (all[i])
            json_array_append_new(sizes, json_integer(all[i]));
    json_object_set_new(described, "group_sizes", sizes);
    return described;
}

json_t *verdict_json(const check_verdict *verdict) {
    const check_request *request = verdict->request;
    const trials_report *report = &verdict->on_device;
    const kernel_contract *contract = &report->contract;
    bool is_built = report->is_built;
    json_t *findings = json_array();
    for (size_t i = 0; i < verdict->findings.count; i++)
        json_array_append_new(findings, finding_json(verdict, &verdict->findings.items[i]));
    json_t *result =
        json_pack("{s:i, s:s, s:b, s:s, s:s?, s:s, s:s?, s:o, s:o, s:{s:s, s:s}, s:o}", "format",
                  FORMAT, "verdict", kinds[verdict->kind].name, "passed",
                  verdict->kind == VERDICT_PASS, "file", shown_path(request->path), "kernel",
                  is_built ? printable_line(contract->kernel) : verdict->kernel, "op",
                  *contract->op ? contract->op : "sum", "type",
                  is_built ? sf_type_name(contract->type) : NULL, "group_size",
                  count_or_null(is_built ? contract->group_size : 0), "items",
                  count_or_null(contract_items(contract)), "device", "id", report->device_id,
                  "name", report->device_name, "runs", count_or_null(finished_runs(verdict)));
    json_object_update_new(result,
                           json_pack("{s:o?, s:o, s:b, s:s?, s:s?, s:s?}", "failure",
                                     verdict->failure.explanation ? failure_json(verdict) : NULL,
                                     "findings", findings, "races_checked", !verdict->unchecked,
                                     "races_unchecked_reason", verdict->unchecked, "compiler_log",
                                     verdict->compiler_log, "replay", shown_path(verdict->replay)));
    json_object_set_new(result, "counts", counts_json(&request->limits, &verdict->counted));
    json_object_update_new(result, json_pack("{s:o, s:s?}", "contract", contract_json_of(verdict),
                                             "note", verdict->note));
    return result;
}
