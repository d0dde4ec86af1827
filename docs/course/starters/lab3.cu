// The threads that add the last 8 slots are trusted to run in lock-step. The block has at least 8.
__global__ void sum(const T *in, T *out, int n) {
    __shared__ T slots[GROUP_SIZE];
    int me = threadIdx.x;
    int at = blockIdx.x * blockDim.x + me;
    slots[me] = at < n ? in[at] : 0;
    __syncthreads();

    for (int active = GROUP_SIZE / 2; active >= 8; active /= 2) {
        if (me < active)
            slots[me] += slots[me + active];
        __syncthreads();
    }
    volatile T *lanes = slots;
    for (int active = 4; active > 0; active /= 2)
        if (me < active)
            lanes[me] += lanes[me + active];

    if (me == 0)
        out[blockIdx.x] = slots[0];
}
