// Neighbours meet first, each pair in the thread of its left slot.
__global__ void sum(const T *in, T *out, int n) {
    __shared__ T slots[GROUP_SIZE];
    int me = threadIdx.x;
    int at = blockIdx.x * blockDim.x + me;
    slots[me] = at < n ? in[at] : 0;
    __syncthreads();

    for (int distance = 1; distance < GROUP_SIZE; distance *= 2) {
        if (me % (2 * distance) == 0)
            slots[me] += slots[me + distance];
        __syncthreads();
    }

    if (me == 0)
        out[blockIdx.x] = slots[0];
}
