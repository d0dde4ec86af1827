#!/bin/sh
# Prints C source that holds the templates named on the command line.
set -eu
echo '#include "kernels/runtime/templates.h"'
echo '#include <string.h>'
echo 'const char *sf_template_text(const char *path) {'
for file in "$@"; do
    echo "    if (strcmp(path, \"${file#kernels/templates/}\") == 0)"
    echo '        return ""'
    sed 's/\r$//; s/[\\"?]/\\&/g; s/.*/"&\\n"/' "$file"
    echo ';'
done
echo '    return NULL;'
echo '}'
