# `make fuzz`: libFuzzer on the file readers. The corpus and any failing input stay in build/fuzz.

FUZZ_SECONDS ?= 600
FUZZ := $(OUT)/fuzz
FUZZED := tests/harness/fuzz/readers.c $(wildcard harness/data/input/*.c) harness/base/numbers.c harness/base/support.c
# Small buffers, so that short inputs cross their ends.
FUZZ_FLAGS := -O1 -g -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
    -DSOURCE_BUFFER_BYTES=251 -DTILE_BYTES=40

$(FUZZ)/readers: $(FUZZED) $(wildcard harness/data/input/*.h) $(CXX_OBJECTS) \
    $(LIBRARY_OBJECTS)
	echo "link $@"
	mkdir -p $(FUZZ)
	clang $(filter-out -fopenmp,$(LANGUAGE)) $(WARNINGS) $(INCLUDES) $(FUZZ_FLAGS) -o $@ \
	    $(filter-out %.h,$^) $(LIBRARIES) -fopenmp=libgomp

.PHONY: fuzz
fuzz: $(FUZZ)/readers
	mkdir -p $(FUZZ)/corpus
	cd $(FUZZ) && ./readers corpus -max_total_time=$(FUZZ_SECONDS) -max_len=4098 -timeout=10 \
	    -close_fd_mask=2 -print_final_stats=1
