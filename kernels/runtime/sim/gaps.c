#include "kernels/runtime/sim/gaps.h"

#include <regex.h>
#include <stdio.h>
#include <string.h>

bool sf_sim_includes_built_in(const char *line) {
    static const char *const headers[] = {"assert.h",
                                          "cassert",
                                          "cooperative_groups.h",
                                          "cooperative_groups/reduce.h",
                                          "cooperative_groups/scan.h",
                                          "cub/block/block_load.cuh",
                                          "cub/block/block_reduce.cuh",
                                          "cub/cub.cuh",
                                          "cub/warp/warp_reduce.cuh",
                                          "cuda.h",
                                          "cuda/atomic",
                                          "cuda/std/limits",
                                          "cuda_bf16.h",
                                          "cuda_fp16.h",
                                          "cuda_runtime.h",
                                          "cuda_runtime_api.h",
                                          "device_atomic_functions.h",
                                          "device_functions.h",
                                          "device_launch_parameters.h",
                                          "math_constants.h",
                                          "sm_20_atomic_functions.h",
                                          "sm_60_atomic_functions.h",
                                          "vector_functions.h",
                                          "vector_types.h"};
    char name[64];
    line += strspn(line, " \t");
    if (*line != '#' || sscanf(line, "#%*[ \tincludeINCLUDE]%*[<\"]%63[^>\"\n]", name) != 1)
        return false;
    for (size_t i = 0; i < SF_COUNT(headers); i++)
        if (strcmp(headers[i], name) == 0)
            return true;
    return false;
}

// The beginnings of names that CUDA has, and the simulated GPU has not.
#define OF_CUDA                                                                                    \
    "(__)?half2?\\>|__half|(__)?nv_|__h[a-z0-9]|__bfloat|__(float|double|int|uint|ll|ull)2|__[fd]" \
    "(add|sub|"                                                                                    \
    "mul|div|ma|rcp|sqrt)|"                                                                        \
    "__v(add|sub|min|max|abs|avg|cmp|set|sad|i)|__dp[24]a|__funnel|__byte_perm|__brev|__fns|__u?"  \
    "sad|__saturate|__cvta|__is[A-Z]|"                                                             \
    "__pipeline|__cluster|__ld|__st[cw]|__(exp|log|tan|sincos)|tex[123]|surf[123]|texture\\>|"     \
    "clock(64)?\\>|"                                                                               \
    "rsqrt|sincos|normcdf|erfinv|"                                                                 \
    "u?llm(in|ax)|um(in|ax)|cuda|cub\\>|thrust|nvcuda|curand|CUDART_"

// The first group of each is the name of what is lacking, unless a text takes its place.
static const struct {
    const char *pattern;
    const char *text;
} gaps[] = {
    {.pattern = "the simulated GPU lacks ([^\n\"]*)\n"},
    {.pattern = "fatal error: ((cu|thrust|mma|nv|cooperative_groups|helper_)[^:\n]*): No "
                "such file"},
    {.pattern = "error: '((" OF_CUDA
                ")[[:alnum:]_]*)' (was not declared|does not name|has not been declared)"},
    {.pattern = "arguments to '((" OF_CUDA ")[[:alnum:]_]*)' that depend"},
    {.pattern = "error: '([[:alnum:]_]+)' (is not a member of|in namespace) "
                "'(cuda|cg|cooperative_groups|cub)"},
    {.pattern = "error: '[a-z ]*(cuda|cooperative_groups|cub)::[^\n]*' has no member named "
                "'[[:alnum:]_]+'",
     .text = "this member of a cooperative group, an atomic or CUB"},
    {"error: [^\n]*'asm'|Assembler messages", "inline PTX"},
    {.pattern = "undefined reference to `([^'\n]*)'"},
    {"\\| [^\n]*<<<", "launches with <<< >>>"},
};

sf_status sf_sim_explain_refusal(const char *log) {
    for (size_t i = 0; i < SF_COUNT(gaps); i++) {
        regex_t pattern;
        regmatch_t found[2];
        if (regcomp(&pattern, gaps[i].pattern, REG_EXTENDED) != 0)
            return sf_fail(SF_NO_MEMORY, "out of host memory");
        bool matches = regexec(&pattern, log, SF_COUNT(found), found, 0) == 0;
        regfree(&pattern);
        if (matches && gaps[i].text)
            return sf_fail(SF_UNSUPPORTED, "the simulated GPU lacks %s", gaps[i].text);
        if (matches)
            return sf_fail(SF_UNSUPPORTED, "the simulated GPU lacks %.*s",
                           (int)(found[1].rm_eo - found[1].rm_so), log + found[1].rm_so);
    }
    return sf_fail(SF_DEVICE_ERROR, "%s", log);
}
