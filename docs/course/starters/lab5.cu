// Pointer jumping: in the end each slot is to hold the sum from itself to the end of the list.
__global__ void sum(const T *in, T *out, int n) {
    __shared__ T slots[GROUP_SIZE];
    __shared__ int next[GROUP_SIZE]; // GROUP_SIZE ends the list
    int me = threadIdx.x;
    int at = blockIdx.x * blockDim.x + me;
    slots[me] = at < n ? in[at] : 0;
    next[me] = me + 1;
    __syncthreads();

    for (int reach = 1; reach < GROUP_SIZE; reach *= 2) {
        int target = next[me];
        if (target < GROUP_SIZE) {
            slots[me] += slots[target];
            next[me] = next[target];
        }
        __syncthreads();
    }

    if (me == 0)
        out[blockIdx.x] = slots[0];
}
