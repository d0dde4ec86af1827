# The test runner, the command with planted faults, the checker of protocols and the stand-in driver.
# scripts/test.sh runs them.

PLANTED := tests/support/planted.c tests/support/planted_text.c
TEST_SOURCES := $(filter-out $(PLANTED) tests/support/sanitizers.c \
    $(if $(HAS_CUDA),,tests/cuda/%),$(wildcard tests/*/*.c))
SANITIZER_SETTINGS := $(if $(SANITIZE),$(call objects,tests/support/sanitizers.c))
TEST_PARTS := $(call objects,$(TEST_SOURCES)) $(SANITIZER_SETTINGS) $(HARNESS_PARTS)
TEST_LIBRARIES = $(shell pkg-config --libs check mpfr)
TEST_FLAGS = $(call package_flags,check mpfr) -DSOURCE_FOLDER='"$(CURDIR)"'
STAND_IN := $(if $(HAS_CUDA),$(OUT)/simulator/libcuda.so.1 $(OUT)/simulator/libnvrtc.so)

.PHONY: tests stand-in
tests: $(OUT)/tests $(OUT)/planted-syncfold $(OUT)/syncfold $(OUT)/protocols stand-in \
    $(if $(SANITIZE),$(OUT)/peers,peers)

stand-in: $(STAND_IN)
	$(if $(HAS_CUDA),,rm -rf $(OUT)/simulator)

$(OUT)/syncfold: $(SANITIZER_SETTINGS)
$(OUT)/objects/tests/%.o: EXTRA = $(TEST_FLAGS)
$(call objects,$(addprefix tests/support/,matrix_product.c depth_i32.c depth_i64.c)): EXTRA = $(PER_TYPE_FLAGS)

$(OUT)/tests: $(TEST_PARTS)
	echo "link $@"
	$(LINK) -o $@ $^ $(TEST_LIBRARIES) $(LIBRARIES)

$(OUT)/planted-syncfold: $(call objects,$(PLANTED)) $(SANITIZER_SETTINGS) $(HARNESS_PARTS)
	$(LINK) -Wl,--wrap=sf_template_text -o $@ $^ $(LIBRARIES)

# Relacy switches stacks, so it is not sanitized, and checker.cpp stands in for TSan's runtime.
PROTOCOLS := $(OUT)/objects/tests/protocols
$(OUT)/protocols: $(addprefix $(PROTOCOLS)/,checker.o cuda.o older_cuda.o opencl.o)
	$(CXX) $(LDFLAGS) -o $@ $^

$(PROTOCOLS)/checker.o: CXX_LANGUAGE := -std=c++17 -U_FORTIFY_SOURCE
$(PROTOCOLS)/cuda.o: DIALECT := -D__CUDACC_VER_MAJOR__=13
$(PROTOCOLS)/older_cuda.o: DIALECT := -D__CUDACC_VER_MAJOR__=11
$(PROTOCOLS)/opencl.o: DIALECT := -DDEVICE_FENCE
$(addprefix $(PROTOCOLS)/,cuda.o older_cuda.o opencl.o): tests/protocols/kernels.cpp $(OUT)/generated/flags
	mkdir -p $(@D)
	$(CXX) $(CXX_LANGUAGE) -w -I. -fsanitize=thread $(DIALECT) -MMD -MP -c -o $@ $<

# The peers are never sanitized, so the usual build's serve.
$(OUT)/peers:
	mkdir -p $(@D)
	ln -sfn ../peers $@

SIMULATOR_FLAGS := -DREAL_NVRTC='"$(firstword $(wildcard $(CUDA_HOME)/lib64/libnvrtc.so) libnvrtc.so)"'
$(OUT)/objects/tests/cuda/simulator/%.o: EXTRA = -fvisibility=default $(SIMULATOR_FLAGS)
LINK_STAND_IN = mkdir -p $(@D) && $(LINK) -shared -Wl,-Bsymbolic -o $@ $^

# With a copy of the runtime of its own, for the simulated GPU.
$(OUT)/simulator/libcuda.so.1: $(call objects,$(addprefix tests/cuda/simulator/,device.c memory.c queue.c) \
    $(filter kernels/%,$(LIBRARY_SOURCES))) $(OUT)/generated/templates.o
	$(LINK_STAND_IN) $(LIBRARY_NEEDS)

$(OUT)/simulator/libnvrtc.so: $(call objects,tests/cuda/simulator/nvrtc.c)
	$(LINK_STAND_IN) -ldl
	ln -sfn $(CUDA_HOME)/include $(OUT)/include # where the back end looks for an NVRTC's headers
