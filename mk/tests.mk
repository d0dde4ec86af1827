# The test runner, and the command with planted faults. scripts/test.sh runs them.

TEST_SOURCES := $(filter-out tests/support/planted.c tests/support/sanitizers.c, \
    $(wildcard tests/*/*.c))
SANITIZER_SETTINGS := $(if $(SANITIZE),$(call objects,tests/support/sanitizers.c))
TEST_FLAGS = $(call package_flags,check mpfr)

.PHONY: tests
tests: $(OUT)/tests $(OUT)/planted-syncfold $(OUT)/syncfold $(if $(SANITIZE),$(OUT)/peers,peers)

$(OUT)/syncfold: $(SANITIZER_SETTINGS)
$(OUT)/objects/tests/%.o: EXTRA = $(TEST_FLAGS)
$(OUT)/objects/tests/support/matrix_product.o: EXTRA = $(PER_TYPE_FLAGS)

$(OUT)/tests: $(call objects,$(TEST_SOURCES)) $(HARNESS_OBJECTS) $(SANITIZER_SETTINGS) $(OUT)/libsyncfold.a
	echo "link $@"
	$(LINK) -o $@ $^ $(shell pkg-config --libs check mpfr) $(LIBRARIES)

$(OUT)/planted-syncfold: $(call objects,tests/support/planted.c) $(HARNESS_OBJECTS) \
    $(SANITIZER_SETTINGS) $(OUT)/libsyncfold.a
	$(LINK) -o $@ $^ $(LIBRARIES)

# The peers are never sanitized, so the usual build's serve.
$(OUT)/peers:
	mkdir -p $(@D)
	ln -sfn ../peers $@
