#include "harness/kernel/grading/rows.h"

#include "harness/base/exit_codes.h"
#include "harness/base/markup.h"
#include "harness/base/support.h"
#include "harness/data/values.h"
#include "harness/kernel/limits/limits.h"

void print_grading_header(const grading_request *request) {
    fputs("file,verdict,passed,kernel,races_checked,sandboxed,", stdout);
    for (size_t kind = 0; request->has_counts && kind < COUNT_KINDS; kind++)
        printf("%s,", count_name(kind));
    puts("detail,contract");
}

// A spreadsheet would read a name with no ending, such as 007 or MAR1, as a number or a date, and
// may drop a space that stands before a formula.
static void print_path(const char *path) {
    g_autofree char *valid = g_utf8_make_valid(path, -1);
    bool is_plain = g_regex_match_simple("(?s)^(\\.{0,2}/|\\S.*\\.[A-Za-z]{2,}$)", valid, 0, 0);
    write_csv_text(stdout, is_plain ? valid : intern_format("./%s", valid), ',');
}

static const char *text_at(const json_t *object, const char *name) {
    return or_empty(json_string_value(json_object_get(object, name)));
}

static const char *last_message(const char *said) {
    static const char PREFIX[] = "syncfold: ";
    const char *last = g_strrstr(said, PREFIX);
    return last ? last + strlen(PREFIX) : "the check printed no verdict that can be read";
}

static const char *detail_of(const json_t *verdict) {
    const json_t *first = json_array_get(json_object_get(verdict, "findings"), 0);
    const json_t *line =
        json_object_get(json_array_get(json_object_get(first, "places"), 0), "line");
    const json_t *failure = json_object_get(verdict, "failure");
    if (first)
        return intern_format("%s%s: %s", text_at(first, "kind"),
                             line ? intern_format(" at line %lld", json_integer_value(line)) : "",
                             text_at(first, "detail"));
    if (*text_at(failure, "expected"))
        return intern_format("At size %lld it gave %s instead of %s.",
                             json_integer_value(json_object_get(failure, "size")),
                             text_at(failure, "actual"), text_at(failure, "expected"));
    if (json_is_object(failure))
        return text_at(failure, "explanation");
    if (json_is_true(json_object_get(verdict, "passed")))
        return text_at(verdict, "note");
    return text_at(verdict,
                   *text_at(verdict, "compiler_log") ? "compiler_log" : "races_unchecked_reason");
}

// A pass may leave out the very kernel that was set, if that one is too broken to be a reduction.
static const char *skipped_of(const json_t *verdict) {
    const json_t *skipped = json_object_get(verdict, "skipped");
    const char *names = "";
    for (size_t i = 0; i < json_array_size(skipped); i++)
        names = intern_format("%.400s%s%s", names, i ? ", " : "",
                              text_at(json_array_get(skipped, i), "kernel"));
    return *names ? printable_line(intern_format("Skipped as no reduction: %s.", names)) : "";
}

static const char *yes_or_no(bool is_so) { return is_so ? "yes" : "no"; }

// The submission may have had a hand in the verdict's texts, so each is kept to its own cell.
void print_grading_row(const grading_request *request, const char *path,
                       const submission_result *result) {
    json_auto_t *verdict = result->trouble ? NULL : json_loads(result->child.out, 0, NULL);
    const char *name = text_at(verdict, "verdict");
    print_path(path);
    write_csv_text(stdout, *name ? printable_line(name) : "error", ',');
    printf("%s,", yes_or_no(result->code == EXIT_FINE && g_str_equal(name, "pass")));
    write_csv_text(stdout, printable_line(text_at(verdict, "kernel")), ',');
    printf("%s,%s,", yes_or_no(json_is_true(json_object_get(verdict, "races_checked"))),
           yes_or_no(request->is_sandboxed));
    for (size_t kind = 0; request->has_counts && kind < COUNT_KINDS; kind++) {
        const json_t *count = json_object_get(json_object_get(verdict, "counts"), count_name(kind));
        if (json_is_integer(count))
            printf("%lld", json_integer_value(count));
        putchar(',');
    }
    const char *detail = *name             ? detail_of(verdict)
                         : result->trouble ? result->trouble
                                           : last_message(result->child.err);
    g_autofree char *line = g_strstrip(g_strdup(printable_line(detail)));
    g_autofree char *whole =
        g_strjoin(" ", or_empty(result->withheld), line, skipped_of(verdict), NULL);
    write_csv_text(stdout, g_strstrip(whole), ',');
    write_csv_text(stdout,
                   printable_line(text_at(json_object_get(verdict, "contract"), "sentence")), '\n');
}
