#!/bin/bash
# Times `check --csv` on a made-up class of 100 distinct files, with an empty cache.
# Usage: time-grading.sh COMMAND [ENDING...]    The endings are cu and cl; both give half of each.
set -eu
command=$(realpath "$1")
shift
endings=("$@")
[ $# -gt 0 ] || endings=(cu cl)
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

load='slots[me] = at < n ? in[at] : 0; BARRIER;'
tree='for (int s = SIZE / 2; s > 0; s /= 2) { if (me < s) slots[me] += slots[me + s]; BARRIER; }'

# Of 25 students, 15 pass, 4 are over a limit, 4 are wrong, 1 does not compile and 1 hangs.
body() {
    case $(($1 % 25)) in
    0) echo "$load ${tree/s > 0/s >= 0}" ;;
    1) echo "$load ${tree/int s/s}" ;;
    2 | 3) echo "$load ${tree/BARRIER;/}" ;;
    4 | 5) echo "$load ${tree/s > 0/s > 1}" ;;
    6 | 7) echo "$load if (me == 0) for (int i = 1; i < SIZE; i++) slots[0] += slots[i];" ;;
    8 | 9) echo "$load for (int s = 1; s < SIZE; s *= 2) {
        if (2 * s * me < SIZE) slots[2 * s * me] += slots[2 * s * me + s]; BARRIER; }" ;;
    1[0-4]) echo "float own = 0; for (int i = at; i < n; i += GRID) own += in[i];
        slots[me] = own; BARRIER; $tree" ;;
    *) echo "$load $tree" ;;
    esac
}

cu() {
    cat <<END
#include <stdio.h>
#define BARRIER __syncthreads()
#define SIZE blockDim.x
#define GRID (gridDim.x * blockDim.x)
__global__ void sum$1(const float *in, float *out, int n) {
    __shared__ float slots[256];
    int me = threadIdx.x, at = blockIdx.x * blockDim.x + me;
    $(body "$1")
    if (me == 0) out[blockIdx.x] = slots[0];
}
END
}

cl() {
    cat <<END
#define BARRIER barrier(CLK_LOCAL_MEM_FENCE)
#define SIZE (int)get_local_size(0)
#define GRID get_global_size(0)
kernel void sum$1(global const float *in, global float *out, local float *slots, int n) {
    int me = get_local_id(0), at = get_global_id(0);
    $(body "$1")
    if (me == 0) out[get_group_id(0)] = slots[0];
}
END
}

for student in $(seq 100); do
    ending=${endings[student % ${#endings[@]}]}
    $ending "$student" >"student$student.$ending"
done
time XDG_CACHE_HOME=$folder/cache "$command" check student* --csv --sandbox require --group-size 256 \
    --limit depth=120,bank_conflicts=0 >grades.csv || true
tail -n +2 grades.csv | cut -d , -f 2 | sort | uniq -c
