#include "harness/kernel/check/whole_file.h"

#include "harness/base/support.h"
#include "harness/data/values.h"
#include "harness/kernel/check/inquiry.h"
#include "harness/kernel/check/verdict_text.h"

#include <stdio.h>
#include <string.h>

enum { MOST_KERNELS = 64 };

static const char *task_of(const check_request *request) {
    return names_a_scan(request->file.contract.op) ? "scan" : "reduction";
}

// One kernel that cannot be checked must not cost the others their verdicts.
static sf_status add_verdict(GArray *verdicts, check_verdict *verdict, const char *name,
                             sf_status status) {
    if (status != SF_INVALID && status != SF_UNSUPPORTED)
        SF_TRY(status);
    if (status != SF_OK)
        *verdict = (check_verdict){VERDICT_UNCHECKED, verdict->request,
                                   .unchecked = printable_line(sf_last_error())};
    verdict->kernel = printable_line(name);
    g_array_append_vals(verdicts, verdict, 1);
    return SF_OK;
}

static sf_status refuse_if_none_ran(const check_request *request, const GArray *verdicts) {
    g_autoptr(GString) reasons = g_string_new("");
    FOR_EACH (const check_verdict, own, verdicts) {
        if (!own->objection && *own->on_device.device_id)
            return SF_OK;
        g_string_append_printf(reasons, "%s%s: %s", reasons->len ? "; " : "", own->kernel,
                               own->objection ? own->objection : own->unchecked);
    }
    return sf_fail(SF_INVALID, "no kernel of %s is a %s that can be checked (%s)",
                   request->file.label, task_of(request), reasons->str);
}

sf_status check_file(const check_request *request, GArray *verdicts) {
    g_autofree check_verdict *verdict = allocate(1, sizeof *verdict);
    sf_status status = check_kernel(request, NULL, verdict);
    g_auto(GStrv) names =
        g_strsplit(*request->file.contract.kernel ? "" : or_empty(verdict->all_names), ";", 0);
    if (g_strv_length(names) < 2) {
        SF_TRY(status);
        if (verdict->objection)
            return sf_fail(SF_INVALID, "%s is no %s that can be checked: %s",
                           *names ? *names : request->file.contract.kernel, task_of(request),
                           verdict->objection);
        g_array_append_vals(verdicts, verdict, 1);
        return SF_OK;
    }
    if (g_strv_length(names) > MOST_KERNELS)
        return sf_fail(SF_INVALID, "%s has more than %d kernels; name one with --kernel",
                       request->file.label, MOST_KERNELS);
    SF_TRY(add_verdict(verdicts, verdict, names[0], status));
    for (char **name = names + 1; *name; name++)
        SF_TRY(add_verdict(verdicts, verdict, *name, check_kernel(request, *name, verdict)));
    return refuse_if_none_ran(request, verdicts);
}

static int badness(const check_verdict *verdict) {
    if (verdict->objection)
        return 0;
    return verdict->kind == VERDICT_PASS ? 1 : verdict->kind == VERDICT_UNCHECKED ? 2 : 3;
}

const check_verdict *worst_verdict(const GArray *verdicts) {
    const check_verdict *worst = &g_array_index(verdicts, check_verdict, 0);
    FOR_EACH (const check_verdict, own, verdicts)
        worst = badness(own) > badness(worst) ? own : worst;
    return worst;
}

void print_verdicts(const GArray *verdicts) {
    const char *gap = "";
    FOR_EACH (const check_verdict, own, verdicts) {
        fputs(gap, stdout);
        gap = "\n";
        if (own->objection)
            printf("skipped: %s is no %s that can be checked: %s\n", own->kernel,
                   task_of(own->request), own->objection);
        else
            print_verdict(own);
    }
}

json_t *verdicts_json(const GArray *verdicts) {
    json_t *worst = verdict_json(worst_verdict(verdicts)), *each = json_array(),
           *skipped = json_array();
    FOR_EACH (const check_verdict, own, verdicts)
        if (own->objection)
            json_array_append_new(
                skipped, json_pack("{s:s, s:s}", "kernel", own->kernel, "reason", own->objection));
        else if (own->kernel)
            json_array_append_new(each, verdict_json(own));
    json_object_update_new(worst, json_pack("{s:o, s:o}", "kernels", each, "skipped", skipped));
    return worst;
}
