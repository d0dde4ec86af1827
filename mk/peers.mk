# Each peer and each FFT is a module, built if its library is there. None is sanitized: they are not our code.

has_package = $(shell pkg-config --exists $(1) && echo yes)
HAS_BOOST := $(shell echo | $(CXX) $(CPPFLAGS) -include boost/compute/version.hpp -E -x c++ - >/dev/null 2>&1 && echo yes)
HAS_VKFFT := $(shell printf '\043if !__has_include(<vkFFT.h>)\n\043error\n\043endif\n' | $(CC) $(CPPFLAGS) -E - >/dev/null 2>&1 && echo yes)
CUFFT := $(if $(HAS_CUDA),$(and $(wildcard $(CUDA_HOME)/include/cufft.h),$(wildcard $(CUDA_HOME)/lib64/libcufft.so)))
CUB_PEERS := $(basename $(notdir $(wildcard harness/experiments/peers/*.cu)))
PEERS_PYTHON := $(addsuffix /bin/python,$(shell scripts/python-tools.sh prefix peers))
PEERS := openmp $(if $(PEERS_PYTHON),python) $(if $(call has_package,openblas),openblas) \
    $(if $(call has_package,clblast),clblast) $(if $(HAS_BOOST),boost) $(if $(call has_package,tbb),tbb) $(if $(NVCC),$(CUB_PEERS)) \
    $(if $(call has_package,fftw3 fftw3f),fftw) $(if $(HAS_VKFFT),vkfft) $(if $(CUFFT),cufft)

PEER_FLAGS := -O3 -fPIC -shared -MMD -MP $(WARNINGS) $(INCLUDES) $(CPPFLAGS)
package_flags = $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(1) 2>/dev/null))
openblas_FLAGS = $(call package_flags,openblas)
openblas_LIBRARIES = $(shell pkg-config --libs openblas)
clblast_FLAGS = $(call package_flags,clblast) \
    -DCLBLAST_PACKAGE_VERSION='"$(shell pkg-config --modversion clblast 2>/dev/null)"'
clblast_LIBRARIES = $(shell pkg-config --libs clblast OpenCL)
fftw_FLAGS = $(call package_flags,fftw3 fftw3f)
fftw_LIBRARIES = -lfftw3_omp -lfftw3f_omp $(shell pkg-config --libs fftw3 fftw3f)
# VkFFT is one huge header that writes kernels. Optimizing it slows the build, and changes no kernel.
vkfft_FLAGS = -O0 -D_GNU_SOURCE
vkfft_LIBRARIES = $(shell pkg-config --libs OpenCL) -lm
cufft_FLAGS = $(CUDA_FLAGS)
cufft_LIBRARIES = $(CUFFT) -Wl,-rpath,$(dir $(CUFFT))

.PHONY: peers
peers: $(PEERS:%=$(OUT)/peers/%.so)

$(OUT)/peers/%.so: harness/experiments/peers/%.c
	echo "peer $*"
	mkdir -p $(@D)
	$(CC) -std=c11 -fopenmp $(PEER_FLAGS) $($*_FLAGS) $(LDFLAGS) -o $@ $< $($*_LIBRARIES)

$(OUT)/peers/boost.so: harness/experiments/peers/boost.cpp
	echo "peer boost"
	mkdir -p $(@D)
	$(CXX) $(PEER_FLAGS) $(CXXFLAGS) $(LDFLAGS) -o $@ $< $(shell pkg-config --libs OpenCL)

$(OUT)/peers/tbb.so: harness/experiments/peers/tbb.cpp
	echo "peer tbb"
	mkdir -p $(@D)
	$(CXX) $(CXXFLAGS) -fopenmp-simd $(PEER_FLAGS) $(LDFLAGS) -o $@ $< $(shell pkg-config --libs tbb)

# nvcc refuses host compilers that are newer than it knows, and that must not stop the build.
$(OUT)/peers/%.so: harness/experiments/peers/%.cu $(wildcard harness/experiments/peers/*.h) \
    $(wildcard $(CCCL_HOME)/conda-meta/history)
	echo "peer $*"
	mkdir -p $(@D)
	$(NVCC) -O3 -std=c++17 -I. $(CCCL_FLAGS) $(CUB_TARGETS) --threads 0 -shared -Xcompiler -fPIC -o $@ $< \
	    || $(if $(WERROR),exit 1,echo "peer $* did not build; going on without it")
