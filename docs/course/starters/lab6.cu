// Each block is to leave the running sums of its own elements, by Kogge and Stone's steps.
__global__ void scan(const T *in, T *out, int n) {
    __shared__ T slots[GROUP_SIZE];
    int me = threadIdx.x;
    int at = blockIdx.x * blockDim.x + me;
    slots[me] = at < n ? in[at] : 0;
    __syncthreads();

    for (int distance = 1; distance < GROUP_SIZE; distance *= 2) {
        if (me >= distance)
            slots[me] += slots[me - distance];
        __syncthreads();
    }

    if (at < n)
        out[at] = slots[me];
}
