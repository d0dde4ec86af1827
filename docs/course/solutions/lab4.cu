// A grid stride covers the input with any number of blocks. The next launch sums their totals.
__global__ void sum(const T *in, T *out, int n) {
    __shared__ T slots[GROUP_SIZE];
    int me = threadIdx.x;
    T mine = 0;
    for (int at = blockIdx.x * blockDim.x + me; at < n; at += gridDim.x * blockDim.x)
        mine += in[at];
    slots[me] = mine;
    __syncthreads();

    for (int active = GROUP_SIZE / 2; active > 0; active /= 2) {
        if (me < active)
            slots[me] += slots[me + active];
        __syncthreads();
    }

    if (me == 0)
        out[blockIdx.x] = slots[0];
}
