// The kernels are those of `recursive`. The host records their launches once as a CUDA graph, and
// then submits all the passes with one call.
