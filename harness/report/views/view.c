#include "harness/report/views/view.h"

#include "harness/base/support.h"

static const struct {
    const char *experiment;
    const view *form;
} views[] = {{"strategies", &heat_map_view},   {"launch", &heat_map_view},
             {"duty", &heat_map_view},         {"ladder", &ladder_view},
             {"primitives", &primitives_view}, {"accuracy", &accuracy_view},
             {"hazards", &hazards_view}};

const view *view_of(const table *grid) {
    for (size_t i = 0; i < SF_COUNT(views); i++)
        if (field_is(grid->row, "experiment", views[i].experiment))
            return views[i].form;
    return &ordinary_view;
}
