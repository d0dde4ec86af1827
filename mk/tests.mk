# The test runner, the command with planted faults, and the simulated GPU. scripts/test.sh runs them.

PLANTED := tests/support/planted.c tests/support/planted_text.c
TEST_SOURCES := $(filter-out $(PLANTED) tests/support/sanitizers.c \
    $(if $(HAS_CUDA),,tests/cuda/%),$(wildcard tests/*/*.c))
SANITIZER_SETTINGS := $(if $(SANITIZE),$(call objects,tests/support/sanitizers.c))
TEST_PARTS := $(call objects,$(TEST_SOURCES)) $(SANITIZER_SETTINGS) $(HARNESS_PARTS)
TEST_LIBRARIES = $(shell pkg-config --libs check mpfr)
TEST_FLAGS = $(call package_flags,check mpfr) -DSOURCE_FOLDER='"$(CURDIR)"'
SIMULATOR := $(if $(HAS_CUDA),$(OUT)/simulator/libcuda.so.1 $(OUT)/simulator/libnvrtc.so)

.PHONY: tests
tests: $(OUT)/tests $(OUT)/planted-syncfold $(OUT)/syncfold $(OUT)/protocols $(SIMULATOR) \
    $(if $(SANITIZE),$(OUT)/peers,peers)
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
$(OUT)/protocols: $(addprefix $(PROTOCOLS)/,checker.o cuda.o opencl.o)
	$(CXX) $(LDFLAGS) -o $@ $^

$(PROTOCOLS)/checker.o: CXX_LANGUAGE := -std=c++17 -U_FORTIFY_SOURCE
$(PROTOCOLS)/cuda.o $(PROTOCOLS)/opencl.o: tests/protocols/kernels.cpp $(OUT)/generated/flags
	mkdir -p $(@D)
	$(CXX) $(CXX_LANGUAGE) -w -I. -fsanitize=thread $(if $(filter %/opencl.o,$@),-DDEVICE_FENCE) -MMD -MP -c -o $@ $<

# The peers are never sanitized, so the usual build's serve.
$(OUT)/peers:
	mkdir -p $(@D)
	ln -sfn ../peers $@

# Not sanitized either: the simulator switches stacks.
SIMULATOR_FOLDER := tests/cuda/simulator
SIMULATOR_FLAGS := -DHOST_COMPILER='"$(CXX)"' -DSIMULATOR_FOLDER='"$(CURDIR)/$(SIMULATOR_FOLDER)"' \
    -DREAL_NVRTC='"$(firstword $(wildcard $(CUDA_HOME)/lib64/libnvrtc.so) libnvrtc.so)"'
BUILD_SIMULATOR = mkdir -p $(@D) && $(CC) -std=c11 -D_GNU_SOURCE -O2 -g -U_FORTIFY_SOURCE -fPIC -shared \
    -Wl,-Bsymbolic $(WARNINGS) -I. $(CUDA_FLAGS) $(SIMULATOR_FLAGS) -o $@ $(filter %.c,$^) -ldl

$(OUT)/simulator/libcuda.so.1: $(filter-out %/nvrtc.c,$(wildcard $(SIMULATOR_FOLDER)/*.[ch]))
	$(BUILD_SIMULATOR)

$(OUT)/simulator/libnvrtc.so: $(SIMULATOR_FOLDER)/nvrtc.c $(SIMULATOR_FOLDER)/kernel_abi.h
	$(BUILD_SIMULATOR)
	ln -sfn $(CUDA_HOME)/include $(OUT)/include # where the back end looks for an NVRTC's headers
