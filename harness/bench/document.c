// The benchmark's findings as tables.
#include "harness/experiments/tables/document.h"
#include "harness/base/build_info.h"
#include "harness/base/numbers.h"
#include "harness/bench/lines.h"
#include "kernels/runtime/team.h"

static double speed_of(const bench_line *line) { return line->rival_ns / line->our_ns; }

// 1 or more meets the target.
static double score_of(const bench_line *line) { return speed_of(line) / line->wanted; }

static int worst_first(const void *left, const void *right) {
    return (score_of(left) > score_of(right)) - (score_of(left) < score_of(right));
}

static void add_score(document_sheet *sheet, const bench_line *line) {
    add_text(sheet, intern_format("%.2f", score_of(line)));
}

static const char *input_text(const bench_line *line) {
    return intern_format("%s %s %s %s", line->op, line->type, size_text(line->count).text,
                         line->data);
}

static void add_summary(document_part *part, const GArray *lines) {
    document_sheet *sheet =
        add_sheet(part, "Targets",
                  "A score is our speed over the speed that is wanted: 1 meets the target.", false);
    add_header(sheet, "target|met|of|median|worst|at");
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (const bench_line, worst, lines) {
        if (!g_hash_table_add(seen, (char *)worst->target))
            continue;
        g_autoptr(GPtrArray) own = g_ptr_array_new();
        unsigned met = 0;
        FOR_EACH (bench_line, line, lines) {
            if (text_is(line->target, worst->target)) {
                g_ptr_array_add(own, line);
                met += score_of(line) >= 1;
            }
        }
        add_line(sheet, worst->target);
        add_text(sheet, intern_format("%u", met));
        add_count(sheet, own->len);
        add_score(sheet, own->pdata[(own->len - 1) / 2]);
        add_score(sheet, worst);
        add_text(sheet, input_text(worst));
    }
}

static void add_lines(document_part *part, const GArray *lines, size_t most) {
    document_sheet *sheet = add_sheet(
        part, most < lines->len ? intern_format("The worst %zu lines", most) : "Every line",
        "Speed is the rival's time over ours.", false);
    add_header(sheet, "score|ours|input|time|rival|its time|speed|wanted");
    for (size_t i = 0; i < MIN(most, lines->len); i++) {
        const bench_line *line = &g_array_index(lines, bench_line, i);
        add_line(sheet, intern_format("%.2f", score_of(line)));
        add_text(sheet, line->ours);
        add_text(sheet, input_text(line));
        add_text(sheet, duration_text(line->our_ns).text);
        add_text(sheet, line->rival);
        add_text(sheet, duration_text(line->rival_ns).text);
        add_text(sheet, intern_format("%.2f", speed_of(line)));
        add_text(sheet, intern_format("%.2f", line->wanted));
    }
}

GPtrArray *bench_document(bench_findings *findings, bool shows_all) {
    enum { WORST_LINES = 30 };
    GPtrArray *document = document_new();
    document_part *part =
        add_part(document, "bench", "Speed beside the peers",
                 intern_format("%s, %u threads; commit %s; seed %llu; medians of %u samples.",
                               sf_host_topology()->model, sf_team_size(), build_commit,
                               (unsigned long long)findings->seed, findings->repeat));
    g_array_sort(findings->lines, worst_first);
    add_summary(part, findings->lines);
    add_lines(part, findings->lines, shows_all ? findings->lines->len : WORST_LINES);
    for (size_t i = 0; i < findings->remarks->len; i++)
        add_remark(part, findings->remarks->pdata[i]);
    return document;
}
