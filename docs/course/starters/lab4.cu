// Each block adds the total of the one before it, in the hope that the last gets the whole sum.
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

    if (me == 0) {
        T before = blockIdx.x > 0 ? out[blockIdx.x - 1] : 0;
        out[blockIdx.x] = before + slots[0];
    }
}
