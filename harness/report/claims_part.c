#include "harness/report/parts.h"

#include "harness/base/support.h"
#include "harness/report/claims/verdict.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// The lowest and highest ratio of each condition, ours or theirs.
static void add_ranges(json_t *line, const claim *finding, const judgement *result, bool theirs) {
    char text[MOST_CONDITIONS * 64] = "";
    for (const condition *rule = finding->conditions; rule->over; rule++) {
        double low = INFINITY, high = 0;
        for (const evidence *point = result->points; point < result->points + result->count;
             point++) {
            double ratio = theirs ? point->published : point->ratio.median;
            if (point->rule == rule && ratio > 0) {
                low = fmin(low, ratio);
                high = fmax(high, ratio);
            }
        }
        size_t used = strlen(text);
        snprintf(text + used, sizeof text - used, "%s%s%s%s", used ? "; " : "",
                 high > 0 ? figure_text(low).text : "-", high > low ? " to " : "",
                 high > low ? figure_text(high).text : "");
    }
    add_text(line, "%s", strspn(text, "-; ") == strlen(text) ? "-" : text);
}

static void add_verdict(json_t *line, const judgement *result, const json_t *device,
                        bool names_device) {
    const char *text = verdict_text(result->outcome);
    const char *kind = field_is(device, "kind", "cpu") ? "a CPU" : "no GPU";
    if (field_is(device, "kind", "gpu"))
        kind = "a GPU";
    if (result->outcome != NOT_MEASURED)
        add_text(line, "%s on %s%s%s", text, kind, names_device ? ", " : "",
                 names_device ? text_field(device, "id") : "");
    else if (result->measured)
        add_text(line, "%s (%zu of %zu points%s%s)", text, result->measured, result->count,
                 names_device ? " on " : "", names_device ? text_field(device, "id") : "");
    else
        add_text(line, "%s", text);
}

static void add_expectation(json_t *line, const condition *rule) {
    if (rule->expected == ABOVE_ONE || rule->expected == NOT_ABOVE_ONE)
        add_text(line, "%sabove 1", rule->expected == ABOVE_ONE ? "" : "not ");
    else if (rule->expected == ABOUT)
        add_text(line, "%.3g to %.3g", rule->ratio / rule->factor, rule->ratio * rule->factor);
    else
        add_text(line, "at %s %.3g", rule->expected == AT_LEAST ? "least" : "most", rule->ratio);
}

static void add_evidence(json_t *lines, size_t number, const evidence *point,
                         const json_t *device) {
    const condition *rule = point->rule;
    json_t *line = add_line(lines);
    add_text(line, "%zu at %s", number, size_text(point->n).text);
    add_text(line, "%s", text_field(device, "id"));
    add_text(line, "%s / %s%s%s %s", rule->over, rule->under, rule->under_size ? " at " : "",
             rule->under_size ? size_text(rule->under_size).text : "",
             rule->params ? rule->params : "");
    add_expectation(line, rule);
    add_text(line, "%s", point->published > 0 ? figure_text(point->published).text : "");
    add_text(line, "%s", figure_text(point->ratio.median).text);
    add_text(line, "%s", interval_text(point->ratio, figure_text).text);
    add_text(line, "%s", point->outcome == HOLDS ? "yes" : "no");
}

typedef struct {
    const run_record *run;
    json_t *verdicts;
    json_t *evidence;
    bool has_measured; // in this group
} findings;

static void add_claim_line(const findings *sheets, size_t number, const judgement *result,
                           const json_t *device) {
    const claim *finding = claim_at(number - 1);
    json_t *line = add_line(sheets->verdicts);
    add_text(line, "%zu. %s", number, finding->statement);
    add_ranges(line, finding, result, true);
    add_ranges(line, finding, result, false);
    add_verdict(line, result, device,
                json_array_size(json_object_get(sheets->run->header, "devices")) > 2);
    for (size_t i = 0; i < result->count; i++)
        if (result->points[i].outcome != NOT_MEASURED)
            add_evidence(sheets->evidence, number, &result->points[i], device);
}

static void add_claim(findings *sheets, size_t number) {
    const claim *finding = claim_at(number - 1);
    bool has_line = false;
    size_t i;
    json_t *device;
    json_array_foreach (json_object_get(sheets->run->header, "devices"), i, device) {
        if (field_is(device, "id", "host") ||
            (finding->is_about_cpu && !field_is(device, "kind", "cpu")))
            continue;
        judgement result = judge_claim(finding, sheets->run->rows, text_field(device, "id"));
        if (result.measured)
            add_claim_line(sheets, number, &result, device);
        has_line |= result.measured > 0;
    }
    sheets->has_measured |= has_line;
    if (!has_line) {
        judgement published = judge_claim(finding, NULL, NULL);
        add_claim_line(sheets, number, &published, NULL);
    }
}

void add_claims_part(json_t *document, const run_record *run) {
    json_t *part = add_part(document, "claims", "Published claims",
                            "The figures are ratios of times. A verdict on a CPU does not refute, "
                            "or confirm, a claim about a GPU.");
    findings sheets = {run, .evidence = json_array()};
    for (size_t i = 0; claim_at(i);) {
        const char *group = claim_at(i)->group;
        sheets.verdicts = add_sheet(part, group, "", true);
        sheets.has_measured = false;
        add_header(sheets.verdicts, "claim|published|here|verdict");
        while (claim_at(i) && strcmp(claim_at(i)->group, group) == 0)
            add_claim(&sheets, ++i);
        const json_t *all = json_object_get(part, "sheets");
        json_object_set_new(json_array_get(all, json_array_size(all) - 1), "is_detail",
                            json_boolean(!sheets.has_measured));
    }
    if (json_array_size(sheets.evidence)) {
        json_t *lines =
            add_sheet(part, "Evidence",
                      "Of several variants, the fastest counts. A ratio is above 1 only "
                      "if its whole 95% interval is.",
                      true);
        add_header(lines, "claim|device|ratio of times|must be|published|here|95% interval|met");
        json_array_extend(lines, sheets.evidence);
    }
    json_decref(sheets.evidence);
}
