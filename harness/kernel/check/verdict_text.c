// A verdict as a student reads it.
#include "harness/base/support.h"
#include "harness/kernel/check/verdict.h"

#include <stdio.h>
#include <string.h>

enum { WIDTH = 76 };

static void print_wrapped(const char *text) {
    while (*text) {
        size_t length = strlen(text);
        const char *gap = length > WIDTH ? memrchr(text, ' ', WIDTH + 1) : NULL;
        length = gap ? (size_t)(gap - text) : length;
        printf("  %.*s\n", (int)length, text);
        text += length + strspn(text + length, " ");
    }
}

static unsigned number_in(const json_t *object, const char *name) {
    return (unsigned)count_field(object, name);
}

static void print_failure(const json_t *failure) {
    const json_t *input = json_object_get(failure, "input");
    putchar('\n');
    if (number_in(failure, "size"))
        printf("At size %u with seed %u, on %s:\n", number_in(failure, "size"),
               number_in(failure, "seed"), text_field(failure, "device"));
    for (size_t i = 0; i < json_array_size(input); i++)
        printf("%s %s%s", i ? "" : "  input   ", json_string_value(json_array_get(input, i)),
               i + 1 == json_array_size(input) ? "\n" : "");
    if (*text_field(failure, "expected"))
        printf("  expected %s\n  actual   %s\n", text_field(failure, "expected"),
               text_field(failure, "actual"));
    print_wrapped(text_field(failure, "explanation"));
}

static void print_finding(const char *file, const json_t *found) {
    const json_t *places = json_object_get(found, "places");
    printf("\n%s:", file);
    if (json_array_size(places))
        printf("%u:", number_in(json_array_get(places, 0), "line"));
    printf(" %s: %s\n", text_field(found, "kind"), text_field(found, "detail"));
    for (size_t i = 0; i < json_array_size(places); i++)
        printf("%6u | %s\n", number_in(json_array_get(places, i), "line"),
               text_field(json_array_get(places, i), "text"));
    print_wrapped(text_field(found, "explanation"));
}

static const char *summary_of(const json_t *verdict) {
    static const char *const summaries[][2] = {
        {"wrong", "gives a wrong result"},
        {"unsafe", "gave the right results here, but only by luck"},
        {"crash", "crashed"},
        {"timeout", "did not finish"},
        {"compile-error", "does not compile"},
    };
    for (size_t i = 0; i < SF_COUNT(summaries); i++)
        if (field_is(verdict, "verdict", summaries[i][0]))
            return summaries[i][1];
    if (!json_is_true(json_object_get(verdict, "races_checked")))
        return "gave the right results, but races were not checked";
    return number_in(verdict, "runs") == 1
               ? "is right at this one size, where Oclgrind found no fault"
               : "is right, and Oclgrind found no fault";
}

void print_verdict(const json_t *verdict) {
    const char *file = text_field(verdict, "file");
    const json_t *findings = json_object_get(verdict, "findings");
    const json_t *device = json_object_get(verdict, "device");
    printf("%s: %s %s\n", text_field(verdict, "verdict"), file, summary_of(verdict));
    if (*text_field(verdict, "kernel"))
        printf("  kernel %s, %s of %s, groups of %u, %u per work-item\n",
               text_field(verdict, "kernel"), text_field(verdict, "op"),
               text_field(verdict, "type"), number_in(verdict, "group_size"),
               number_in(verdict, "items"));
    if (number_in(verdict, "runs"))
        printf("  %u run%s on %s (%s)\n", number_in(verdict, "runs"),
               number_in(verdict, "runs") == 1 ? "" : "s", text_field(device, "id"),
               text_field(device, "name"));
    if (json_is_object(json_object_get(verdict, "failure")))
        print_failure(json_object_get(verdict, "failure"));
    for (size_t i = 0; i < json_array_size(findings); i++)
        print_finding(file, json_array_get(findings, i));
    if (field_is(verdict, "verdict", "compile-error") && !json_array_size(findings))
        printf("\n%s\n", text_field(verdict, "compiler_log"));
    if (*text_field(verdict, "races_unchecked_reason"))
        printf("\nRaces were not checked: %s\n", text_field(verdict, "races_unchecked_reason"));
    if (*text_field(verdict, "replay"))
        printf("\nReplay: %s\n", text_field(verdict, "replay"));
}
