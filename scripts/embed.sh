#!/bin/sh
# Prints C source that holds text files, with a function that finds them by their path in a folder.
# Usage: embed.sh HEADER FUNCTION FOLDER FILE...
set -eu
header=$1 function=$2 folder=$3
shift 3
echo "#include \"$header\""
echo '#include <string.h>'
echo "const char *$function(const char *path) {"
for file in "$@"; do
    echo "    if (strcmp(path, \"${file#"$folder"/}\") == 0)"
    echo '        return ""'
    sed 's/\r$//; s/[\\"?]/\\&/g; s/.*/"&\\n"/' "$file"
    echo ';'
done
echo '    return NULL;'
echo '}'
