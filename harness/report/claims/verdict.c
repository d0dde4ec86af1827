#include "harness/report/claims/verdict.h"

#include "harness/base/support.h"
#include "harness/data/rows.h"
#include "harness/report/claims/published.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

// The best of a few hand-picked settings is not the best of the grid.
enum { LEAST_MATCHES_OF_A_PATTERN = 6 };

const char *verdict_text(verdict outcome) {
    static const char *const texts[] = {"not measured", "holds", "does not hold"};
    return texts[outcome];
}

static json_t *rows_for(const claim *finding, const condition *rule, const json_t *rows) {
    json_t *batch =
        json_pack("{s:s, s:s, s:s, s:s, s:s, s:o}", "experiment", finding->experiment, "op",
                  finding->op, "type", finding->type, "timing", finding->timing, "cache", "warm",
                  "params", json_loads(rule->params ? rule->params : "{}", 0, NULL));
    json_t *timed = json_array();
    size_t i;
    json_t *row;
    json_array_foreach (rows, i, row)
        if (field_is(row, "status", "ok") && same_table(row, batch))
            json_array_append(timed, row);
    json_decref(batch);
    return timed;
}

static summary time_of(const json_t *row) {
    double published = json_number_value(json_object_get(row, "ns"));
    return published > 0 ? (summary){published, published, published, .count = 1}
                         : summarize_row(row);
}

// Its count is 0 unless all the variants were measured.
static summary fastest_of(const char *variants, const json_t *rows, const char *device,
                          uint64_t n) {
    summary fastest = {0};
    bool has_all = true;
    char *names = format_text("%s", variants);
    for (char *rest = names, *name; (name = strsep(&rest, " "));) {
        size_t i, matches = 0;
        json_t *row;
        json_array_foreach (rows, i, row) {
            if (count_field(row, "n") != n || fnmatch(name, text_field(row, "variant"), 0) != 0 ||
                !field_is(row, "device", strcmp(name, "serial") == 0 ? "host" : device))
                continue;
            matches++;
            summary time = time_of(row);
            if (!fastest.count || time.median < fastest.median)
                fastest = time;
        }
        has_all &= matches >= (strchr(name, '*') ? LEAST_MATCHES_OF_A_PATTERN : 1);
    }
    free(names);
    return has_all ? fastest : (summary){0};
}

static summary ratio_in(const condition *rule, const json_t *rows, const char *device, uint64_t n) {
    summary over = fastest_of(rule->over, rows, device, n);
    summary under = fastest_of(rule->under, rows, device, rule->under_size ? rule->under_size : n);
    return over.count && under.count ? ratio_of(over, under) : (summary){0};
}

// A few samples settle only what is plain.
static bool can_decide(const condition *rule, summary ratio) {
    return ratio.count && (ratio.has_interval || rule->expected == ABOUT ||
                           is_surely_above_one(ratio) || is_surely_below_one(ratio));
}

static bool is_met(const condition *rule, summary ratio) {
    switch (rule->expected) {
    case ABOVE_ONE:
        return is_surely_above_one(ratio);
    case NOT_ABOVE_ONE:
        return !is_surely_above_one(ratio);
    case ABOUT:
        return ratio.median >= rule->ratio / rule->factor &&
               ratio.median <= rule->ratio * rule->factor;
    case AT_LEAST:
        return is_surely_above_one(ratio) && ratio.median >= rule->ratio;
    default:
        return ratio.median <= rule->ratio || !is_surely_above_one(ratio);
    }
}

judgement judge_claim(const claim *finding, const json_t *rows, const char *device) {
    judgement result = {NOT_MEASURED};
    json_t *published = published_rows(finding->experiment);
    for (const condition *rule = finding->conditions; rule->over; rule++) {
        json_t *timed = rows_for(finding, rule, device ? rows : NULL);
        for (const uint64_t *n = rule->sizes; *n; n++) {
            evidence *point = &result.points[result.count++];
            summary theirs = ratio_in(rule, published, finding->is_about_cpu ? "cpu" : "gpu", *n);
            *point = (evidence){rule, *n, .ratio = ratio_in(rule, timed, device, *n),
                                .published = theirs.count ? theirs.median : rule->reported_ratio};
            if (!can_decide(rule, point->ratio))
                continue;
            result.measured++;
            point->outcome = is_met(rule, point->ratio) ? HOLDS : DOES_NOT_HOLD;
            if (point->outcome == DOES_NOT_HOLD)
                result.outcome = DOES_NOT_HOLD;
        }
        json_decref(timed);
    }
    json_decref(published);
    if (result.outcome == NOT_MEASURED && result.measured == result.count)
        result.outcome = HOLDS;
    return result;
}
