#include "harness/report/claims/verdict.h"

#include "harness/experiments/tables/published.h"
#include "harness/experiments/tables/table.h"

#include <fnmatch.h>

// The best of a few hand-picked settings is not the best of the grid.
enum { LEAST_MATCHES_OF_A_PATTERN = 6 };

const char *verdict_text(verdict outcome) {
    static const char *const texts[] = {"not measured", "holds", "does not hold"};
    return texts[outcome];
}

grouping index_timed_rows(const GPtrArray *rows) {
    grouping timed = group_by_key();
    for (size_t i = 0; i < rows->len; i++) {
        const run_row *row = rows->pdata[i];
        cell_key place = row->key;
        place.variant = NULL;
        if (row->status == ROW_OK)
            add_under_key(&timed, place, row);
    }
    return timed;
}

const value_list *params_of(const condition *rule) {
    return rule->parameter.name ? with_text(NULL, rule->parameter.name, rule->parameter.text)
                                : NULL;
}

// Its count is 0 unless all the variants were measured.
static summary fastest_of(const char *variants, const grouping *timed, cell_key place) {
    summary fastest = {0};
    g_auto(GStrv) names = g_strsplit(variants, " ", 0);
    for (char **name = names; *name; name++) {
        cell_key own = place;
        own.device = text_is(*name, "serial") ? "host" : place.device;
        const GPtrArray *rows = group_of_key(timed, own);
        size_t matches = 0;
        for (size_t i = 0; rows && i < rows->len; i++) {
            const run_row *row = rows->pdata[i];
            if (fnmatch(*name, row->key.variant, 0) != 0)
                continue;
            matches++;
            summary time = time_of(row);
            if (!fastest.count || time.median < fastest.median)
                fastest = time;
        }
        if (matches < (strchr(*name, '*') ? LEAST_MATCHES_OF_A_PATTERN : 1))
            return (summary){0};
    }
    return fastest;
}

static summary ratio_in(const condition *rule, const grouping *timed, cell_key place) {
    summary over = fastest_of(rule->over, timed, place);
    place.n = rule->under_size ? rule->under_size : place.n;
    summary under = fastest_of(rule->under, timed, place);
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

judgement judge_claim(const char *experiment, const claim *finding, const grouping *timed,
                      const char *device) {
    judgement result = {NOT_MEASURED};
    g_auto(grouping) published = index_timed_rows(published_rows(experiment));
    cell_key source = {experiment, .device = finding->is_about_cpu ? "cpu" : "gpu"};
    cell_key here = {experiment,
                     .device = device,
                     .op = finding->op,
                     .type = finding->type,
                     .timing = finding->timing,
                     .cache = "warm"};
    for (const condition *rule = finding->conditions; rule->over; rule++) {
        here.params = params_of(rule);
        for (const uint64_t *n = rule->sizes; *n; n++) {
            here.n = source.n = *n;
            evidence *point = &result.points[result.count++];
            summary theirs = ratio_in(rule, &published, source);
            *point =
                (evidence){rule, *n, .ratio = device ? ratio_in(rule, timed, here) : (summary){0},
                           .published = theirs.count ? theirs.median : rule->reported_ratio};
            if (!can_decide(rule, point->ratio))
                continue;
            result.measured++;
            point->outcome = is_met(rule, point->ratio) ? HOLDS : DOES_NOT_HOLD;
            if (point->outcome == DOES_NOT_HOLD)
                result.outcome = DOES_NOT_HOLD;
        }
    }
    if (result.outcome == NOT_MEASURED && result.measured == result.count)
        result.outcome = HOLDS;
    return result;
}
