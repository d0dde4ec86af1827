// Runs each command of the course's answers. The lines under it are parts of what it must print.
#include "harness/base/support.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

#include <stdlib.h>

enum { LABS = 5, FEWEST_COMMANDS = 4 };

TEST_EACH("harness", a_labs_answers_are_what_the_commands_print, LABS) {
    outcome section =
        shell("cp -r '" SOURCE_FOLDER "/docs/course/.' . && sed -n '/^## Lab %d/,/^```$/p' "
              "solutions/README.md | sed '1,/^```console/d; $d'",
              _i + 1);
    char *lines = format_text("%s", section.out);
    outcome result = {0, "", ""};
    int commands = 0;
    for (char *rest = lines, *line; (line = strsep(&rest, "\n")) && *line;) {
        if (line[0] == '$') {
            result = shell("{ %s; } 2>&1", line + 1);
            commands++;
        } else {
            assert_contains(result.out, line);
        }
    }
    ck_assert_int_ge(commands, FEWEST_COMMANDS);
    free(lines);
}
