#include "harness/kernel/user_text.h"

#include "harness/base/support.h"
#include "harness/data/values.h"
#include "harness/kernel/findings.h"
#include "harness/kernel/lanes/agreed.h"
#include "harness/kernel/plugins.h"
#include "harness/kernel/source/guesses.h"
#include "harness/kernel/source/tokens.h"
#include "kernels/runtime/templates.h"

#include <string.h>

typedef struct {
    bool is_used, is_macro, is_declared;
} name_use;

static name_use use_of(const GArray *tokens, const char *name) {
    name_use use = {0};
    for (const token *word = first_token(tokens); word->kind != TOKEN_END; word++) {
        if (!token_is(word, name))
            continue;
        use.is_used = true;
        use.is_macro |= token_is(word - 1, "define");
        use.is_declared |= token_is(word + 1, "=") ||
                           token_is_among(word - 1, "int uint unsigned long size_t float double");
    }
    return use;
}

// Oclgrind has OpenCL 1.2, and would leave a kernel unwatched for these calls.
static bool needs_stand_ins(const GArray *tokens) {
    g_autoptr(GRegex) newer = g_regex_new(
        "sub_?group|^work_group_(reduce|scan|broadcast|all|any)|^get_(enqueued_local_size|\\w+_"
        "linear_id)$|"
        "^atomic_(fetch|load|store|exchange|compare|init|work_item|u?int|u?long|float|double)",
        G_REGEX_RAW, 0, NULL);
    for (const token *word = first_token(tokens); word->kind != TOKEN_END; word++)
        if (word->kind == TOKEN_WORD && g_regex_match(newer, token_text(word), 0, NULL))
            return true;
    return false;
}

// Returns whether the text now depends on the group size.
static bool define_names(const GArray *tokens, const kernel_contract *contract, const char *type,
                         GString *text) {
    name_use size = use_of(tokens, "GROUP_SIZE");
    bool takes_group_size = size.is_used && !size.is_declared;
    if (takes_group_size)
        g_string_append_printf(text, "#define GROUP_SIZE %u\n", contract->group_size);
    g_auto(GStrv) macros = g_strsplit(contract->macros, ";", 0);
    for (char **name = macros; *name && **name; name++) {
        g_string_append_printf(text, "#define %s %s\n", *name,
                               guessed_value(*name, type, contract->group_size));
        takes_group_size |= names_a_group_size(*name);
    }
    return takes_group_size;
}

// The size that a kernel demands of its sub-groups, if it is a plain number.
static unsigned sub_group_size(const GArray *tokens, const kernel_contract *contract) {
    for (const token *word = first_token(tokens); word->kind != TOKEN_END; word++)
        if (token_is(word, "intel_reqd_sub_group_size") && token_is(word + 1, "(") &&
            token_is_among(word + 2, "4 8 16 32 64"))
            return (unsigned)g_ascii_strtoull(word[2].start, NULL, 10);
    return contract->lanes ? contract->lanes : SF_SIM_WARP;
}

static bool has_rows(const char *text) {
    return g_regex_match_simple("\\bthreadIdx\\s*\\.\\s*y\\b|\\bget_(local|global)_id\\s*\\(\\s*1",
                                text, G_REGEX_RAW, 0);
}

sf_status user_text_make(const kernel_file *file, const kernel_contract *contract,
                         bool is_for_oclgrind, kernel_text *made) {
    static const char *const types[] = {
        [SF_F32] = "float", [SF_F64] = "double", [SF_I32] = "int", [SF_I64] = "long"};
    bool is_cuda = kernel_file_is_cuda(file);
    const char *type = is_cuda && contract->type == SF_I64 ? "long long" : types[contract->type];
    g_autoptr(GArray) tokens = tokens_of(file->whole, true);
    g_autoptr(GString) text = g_string_new("");
    bool *has_stand_ins = is_for_oclgrind ? plugin_symbol("lanes", LANES_SWITCH) : NULL;
    if (has_stand_ins && (*has_stand_ins = needs_stand_ins(tokens)))
        g_string_printf(text, "#define SYNCFOLD_LANES %u\n%s", sub_group_size(tokens, contract),
                        sf_template_text("plain/stand-ins.cl"));
    else if (is_for_oclgrind) // this one needs no plugin
        g_string_assign(text, "#define work_group_barrier(flags, ...) barrier(flags)\n");
    bool takes_group_size = define_names(tokens, contract, type, text);
    name_use element = use_of(tokens, "T");
    bool takes_type = !is_cuda && element.is_used && !element.is_declared;
    if (takes_type)
        g_string_append_printf(text, "#define T %s\n", type);
    g_string_append(text, file->whole);
    *made = (kernel_text){"", .takes_our_type = takes_type && !element.is_macro};
    sf_status status = SF_OK;
    if (is_cuda)
        status = cuda_kernel_extract(
            &(cuda_request){text->str, contract->kernel, type, contract->group_size}, made);
    else
        made->text = intern(text->str);
    made->has_rows = status == SF_OK && has_rows(made->text);
    made->takes_group_size |= takes_group_size;
    return status;
}

// The first; NULL if the errors are of other kinds.
static const char *undeclared_name(const char *log) {
    g_auto(GStrv) parts = g_regex_split_simple(
        "(?|(?:undeclared identifier|unknown type name|implicit declaration of function|"
        "no arguments to) '(\\w+)'|'(\\w+)' (?:was not declared|does not name a type|has not been "
        "declared)|identifier \"(\\w+)\" is undefined)",
        log, G_REGEX_RAW, 0);
    return g_strv_length(parts) > 1 ? intern(parts[1]) : NULL;
}

static const char *simplified(const char *name) {
    g_autofree char *lower = g_ascii_strdown(name, -1);
    g_autoptr(GString) plain = g_string_new(lower);
    g_string_replace(plain, "_", "", 0);
    return intern(plain->str);
}

// Whether the file spells it in another way too, or declares it in another place.
static bool is_slip(const kernel_file *file, const char *name) {
    g_autoptr(GArray) tokens = tokens_of(file->whole, true);
    for (const token *word = first_token(tokens); word->kind != TOKEN_END; word++)
        if (token_is(word - 1, "define") && !token_is(word, name) &&
            simplified(token_text(word)) == simplified(name))
            return true;
    return use_of(tokens, name).is_declared;
}

// A name in lower case may as well be a variable whose declaration was forgotten, unless it is
// called or used as a type.
static bool looks_given(const kernel_file *file, const char *name) {
    return strpbrk(name, G_CSET_A_2_Z) ||
           g_regex_match_simple(
               intern_format("\\b%1$s(\\s*[(<]|\\s+\\w)|[(,]\\s*(\\w+\\s+)*%1$s\\s*\\*", name),
               file->whole, G_REGEX_RAW, 0);
}

sf_status user_text_explain(const kernel_file *file, const char *log, kernel_contract *contract,
                            bool *is_fault) {
    finding_list errors = findings_from_compiler(log);
    const char *name = errors.count ? undeclared_name(log) : NULL;
    *is_fault = !name || is_slip(file, name) || g_str_has_prefix(name, "__") ||
                g_str_has_prefix(name, "CLK_");
    if (errors.count && g_regex_match_simple("(^#error|^\").*defin", errors.items[0].detail,
                                             G_REGEX_RAW | G_REGEX_CASELESS, 0))
        return sf_fail(SF_INVALID, "%s asks for a macro (%s); give it with -D", file->label,
                       printable_line(errors.items[0].detail));
    if (*is_fault)
        return SF_OK;
    const char *more = intern_format("%s%s;", contract->macros, name);
    if (guessed_value(name, "", 0) && (file->missing_header || looks_given(file, name)) &&
        !sf_plain_kernel_is_listed(contract->macros, name, strlen(name)) &&
        strlen(more) < sizeof contract->macros) {
        g_strlcpy(contract->macros, more, sizeof contract->macros);
        return SF_OK;
    }
    if (file->missing_header && looks_given(file, name))
        return sf_fail(SF_INVALID,
                       "%s uses %s, which may come from the missing header %s; show its "
                       "folder with -I, or give -D %s=VALUE",
                       file->label, name, printable_line(file->missing_header), name);
    if (!strpbrk(name, G_CSET_a_2_z))
        return sf_fail(SF_INVALID, "%s uses %s, and does not define it; give -D %s=VALUE",
                       file->label, name, name);
    *is_fault = true;
    return SF_OK;
}
