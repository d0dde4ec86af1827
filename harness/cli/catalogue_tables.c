#include "harness/cli/catalogue_tables.h"

#include "sync/needs.h"

#include <stdio.h>

static void add_need(const char **separator, const char *before, const char *need) {
    printf("%s%s%s", *separator, before, need);
    *separator = "; ";
}

static void print_needs(const sf_stage *stage) {
    const char *separator = "";
    for (unsigned feature = 1; feature <= stage->needs; feature *= 2)
        if (stage->needs & feature)
            add_need(&separator, "", sf_feature_text(feature));
    if (stage->warps != SF_NO_WARPS && !stage->needs)
        add_need(&separator, "", "lanes of any kind");
    if (stage->uses_atomics)
        add_need(&separator, "", "atomics of the accumulator's type");
    if (stage->carries != SF_CARRIES_ANY)
        add_need(&separator, "only ", sf_accumulator_kinds_text(stage->carries));
    if (stage->reorders)
        add_need(&separator, "", "an operator that commutes");
}

static void print_table(sf_stage_kind kind, const char *title) {
    printf("\n### %s stages\n\n| Stage | What it is | Needs | Bits | Why it is correct | When it "
           "wins |\n|---|---|---|---|---|---|\n",
           title);
    const sf_stage *stage;
    for (size_t i = 0; (stage = sf_stage_at(i)); i++) {
        if (stage->kind != kind)
            continue;
        printf("| [`%s`](../kernels/templates/%s/%s.cl) | %s | ", stage->name,
               sf_stage_kind_name(kind), stage->name, stage->lesson);
        print_needs(stage);
        printf(" | %s | %s | %s |\n", stage->bits_vary ? "may vary" : "repeat", stage->why_correct,
               stage->wins);
    }
}

void print_catalogue_tables(void) {
    print_table(SF_LOAD, "Load");
    print_table(SF_GROUP, "Group");
    print_table(SF_GRID, "Grid");
}
