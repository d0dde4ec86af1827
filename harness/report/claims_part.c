#include "harness/report/parts.h"

#include "harness/experiments/catalogue.h"
#include "harness/report/claims/verdict.h"

#include <math.h>

// The lowest and highest ratio of each condition, ours or theirs.
static const char *ranges_text(const claim *finding, const judgement *result, bool theirs) {
    g_autoptr(GString) text = g_string_new(NULL);
    bool has_any = false;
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
        has_any |= high > 0;
        g_string_append_printf(text, "%s%s", text->len ? "; " : "",
                               high > 0 ? figure_text(low).text : "-");
        if (high > low)
            g_string_append_printf(text, " to %s", figure_text(high).text);
    }
    return has_any ? intern(text->str) : "-";
}

static const char *outcome_text(const judgement *result, const run_device *device,
                                bool names_device) {
    const char *text = verdict_text(result->outcome);
    if (!result->measured)
        return text;
    const char *id = names_device ? or_empty(device->id) : "";
    if (result->outcome == NOT_MEASURED)
        return intern_format("%s (%zu of %zu points%s%s)", text, result->measured, result->count,
                             names_device ? " on " : "", id);
    const char *kind = text_is(device->kind, "cpu") ? "a CPU" : "no GPU";
    return intern_format("%s on %s%s%s", text, text_is(device->kind, "gpu") ? "a GPU" : kind,
                         names_device ? ", " : "", id);
}

static const char *expectation_text(const condition *rule) {
    if (rule->expected == ABOVE_ONE || rule->expected == NOT_ABOVE_ONE)
        return rule->expected == ABOVE_ONE ? "above 1" : "not above 1";
    if (rule->expected == ABOUT)
        return intern_format("%.3g to %.3g", rule->ratio / rule->factor,
                             rule->ratio * rule->factor);
    return intern_format("at %s %.3g", rule->expected == AT_LEAST ? "least" : "most", rule->ratio);
}

typedef struct {
    const run_header *header;
    grouping timed;
    size_t number;            // of the latest claim
    document_sheet *verdicts; // of its group
    document_sheet *evidence;
} findings;

static void add_evidence(const findings *sheets, const evidence *point, const run_device *device) {
    const condition *rule = point->rule;
    document_sheet *sheet = sheets->evidence;
    add_line(sheet, intern_format("%zu at %s", sheets->number, size_text(point->n).text));
    add_text(sheet, device->id);
    add_text(sheet, intern_format("%s / %s%s%s %s", rule->over, rule->under,
                                  rule->under_size ? " at " : "",
                                  rule->under_size ? size_text(rule->under_size).text : "",
                                  rule->parameter.name ? params_of(rule)->json : ""));
    add_text(sheet, expectation_text(rule));
    add_text(sheet, point->published > 0 ? figure_text(point->published).text : "");
    add_text(sheet, figure_text(point->ratio.median).text);
    add_text(sheet, interval_text(point->ratio, figure_text).text);
    add_text(sheet, point->outcome == HOLDS ? "yes" : "no");
}

static void add_verdict(const findings *sheets, const claim *finding, const judgement *result,
                        const run_device *device) {
    document_sheet *sheet = sheets->verdicts;
    add_line(sheet, intern_format("%zu. %s", sheets->number, finding->statement));
    add_text(sheet, ranges_text(finding, result, true));
    add_text(sheet, ranges_text(finding, result, false));
    add_text(sheet, outcome_text(result, device, length_of(sheets->header->devices) > 2));
    for (size_t i = 0; i < result->count; i++)
        if (result->points[i].outcome != NOT_MEASURED)
            add_evidence(sheets, &result->points[i], device);
}

static void add_claim(findings *sheets, const char *experiment, const claim *finding) {
    sheets->number++;
    bool has_line = false;
    for (size_t i = 0; i < length_of(sheets->header->devices); i++) {
        const run_device *device = device_at(sheets->header, i);
        if (text_is(device->id, "host") || (finding->is_about_cpu && !text_is(device->kind, "cpu")))
            continue;
        judgement result = judge_claim(experiment, finding, &sheets->timed, device->id);
        if (result.measured)
            add_verdict(sheets, finding, &result, device);
        has_line |= result.measured > 0;
    }
    sheets->verdicts->is_detail &= !has_line;
    if (!has_line) {
        judgement published = judge_claim(experiment, finding, NULL, NULL);
        add_verdict(sheets, finding, &published, device_at(sheets->header, 0));
    }
}

void add_claims_part(GPtrArray *document, const stored_run *run) {
    document_part *part = add_part(document, "claims", "Published claims",
                                   "The figures are ratios of times. A verdict on a CPU does not "
                                   "refute, or confirm, a claim about a GPU.");
    findings sheets = {&run->header, .timed = index_timed_rows(run->rows)};
    sheets.evidence = add_sheet(part, "Evidence",
                                "Of several variants, the fastest counts. A ratio is above 1 only "
                                "if its whole 95% interval is.",
                                true);
    add_header(sheets.evidence,
               "claim|device|ratio of times|must be|published|here|95% interval|met");
    const experiment *study;
    for (size_t i = 0; (study = experiment_at(i)); i++) {
        for (const claim *finding = study->claims; is_claim(finding); finding++) {
            if (!sheets.verdicts || !text_is(sheets.verdicts->heading, finding->group)) {
                sheets.verdicts = add_sheet(part, finding->group, "", true);
                add_header(sheets.verdicts, "claim|published|here|verdict");
            }
            add_claim(&sheets, study->name, finding);
        }
    }
    g_ptr_array_add(part->sheets, g_ptr_array_steal_index(part->sheets, 0)); // the evidence last
    drop_empty_sheet(part);
    grouping_release(&sheets.timed);
}
