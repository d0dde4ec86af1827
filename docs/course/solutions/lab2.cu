// The first threads do the work, on neighbouring slots: whole warps rest, and no bank is hit twice.
__global__ void sum(const T *in, T *out, int n) {
    __shared__ T slots[GROUP_SIZE];
    int me = threadIdx.x;
    int at = blockIdx.x * blockDim.x + me;
    slots[me] = at < n ? in[at] : 0;
    __syncthreads();

    for (int active = GROUP_SIZE / 2; active > 0; active /= 2) {
        if (me < active)
            slots[me] += slots[me + active];
        __syncthreads();
    }

    if (me == 0)
        out[blockIdx.x] = slots[0];
}
