// Each block is to write the sum of its elements.
__global__ void sum(const T *in, T *out, int n) {
    __shared__ T slots[GROUP_SIZE];
    int me = threadIdx.x;
    int at = blockIdx.x * blockDim.x + me;
    slots[me] = at < n ? in[at] : 0;
    __syncthreads();

    // Add up the slots here, so that slots[0] has their sum.

    if (me == 0)
        out[blockIdx.x] = slots[0];
}
