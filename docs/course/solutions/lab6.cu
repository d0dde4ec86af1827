// Sklansky's scan: the upper half of each block of slots adds the last slot of the lower half.
__global__ void scan(const T *in, T *out, int n) {
    __shared__ T slots[GROUP_SIZE];
    int me = threadIdx.x;
    int at = blockIdx.x * blockDim.x + me;
    slots[me] = at < n ? in[at] : 0;
    __syncthreads();

    for (int span = 1; span < GROUP_SIZE; span *= 2) {
        if (me & span)
            slots[me] += slots[me / span * span - 1];
        __syncthreads();
    }

    if (at < n)
        out[at] = slots[me];
}
