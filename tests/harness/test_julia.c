// `julia`, and with it the pictures of any run.
#include "harness/base/support.h"
#include "tests/support/companions.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

#include <png.h>
#include <stdlib.h>

TEST_EACH("harness", julia_is_right_on_each_runtime, RUNTIMES) {
    assert_all_right(_i, _i == POCL ? "julia --sizes 0,1,8209" : "julia --sizes 263");
}

TEST("harness", a_slightly_different_julia_set_is_caught_and_gets_no_picture) {
    assert_fault_is_caught("julia --sizes 8209 --variants kernel", "companion/julia.cl", "0.75F",
                           "0.7501F");
    ck_assert_int_ne(shell("ls run/*.png").code, 0);
}

#define HOST_SWEEP "syncfold sweep julia --device host --variants serial --repeat 1 --out run "

TEST("harness", a_row_names_its_picture) {
    outcome result = shell(HOST_SWEEP "--sizes 10201 && test $(wc -c <run/rows.jsonl) -lt 1000");
    assert_exit(result, 0);
    const json_t *metrics = json_object_get(row_of("run", "serial", 10201, "resident"), "metrics");
    char *path = format_text("run/%s", text_field(metrics, "picture"));
    png_image image = {.version = PNG_IMAGE_VERSION};
    ck_assert_msg(png_image_begin_read_from_file(&image, path), "%s", image.message);
    free(path);
    static uint8_t greys[101][151];
    ck_assert_uint_eq(image.height, SF_COUNT(greys));
    ck_assert_uint_eq(image.width, sizeof greys[0]);
    image.format = PNG_FORMAT_GRAY;
    ck_assert(png_image_finish_read(&image, NULL, greys, 0, NULL));
    // A corner leaves after one step, and the origin after six. The set is symmetric about it.
    ck_assert_int_lt(greys[0][0], greys[50][75]);
    ck_assert_int_eq(greys[0][0], greys[100][150]);
}

// The folder has the pictures that its rows name, and no others.
static void assert_pictures(const char *folder, int count) {
    outcome result = shell("grep -o 'picture-[^\"]*' %s/rows.jsonl | sort -u >named && "
                           "ls %s | grep ^picture- | sort | cmp - named && wc -l <named",
                           folder, folder);
    assert_exit(result, 0);
    ck_assert_int_eq(strtol(result.out, NULL, 10), count);
}

TEST("harness", pictures_follow_their_runs) {
    shell(HOST_SWEEP "--sizes 100; echo mine >run/photo.png");
    outcome result = shell(HOST_SWEEP "--sizes 100,400 && test ! -e run/next -a -s run/photo.png");
    assert_exit(result, 0);
    assert_pictures("run", 2);
    assert_pictures("run/set-aside-1", 1);

    shell("sed -i 's/\"finished\": true/\"finished\": false/' run/run.json");
    result = shell(HOST_SWEEP "--sizes 900");
    assert_exit(result, 0);
    assert_pictures("run", 1);
    assert_pictures("run/set-aside-2", 2);
}
