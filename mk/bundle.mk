# `make bundle`: a folder that runs on a node where nothing can be installed.

BUNDLE := $(OUT)/bundle
# DT_RPATH, unlike DT_RUNPATH, also serves the peers and the libraries that they load.
BUNDLE_LINK = $(LINK) -s -Wl,--disable-new-dtags,-rpath,'$$ORIGIN/lib'

# OpenBLAS and the FFTs are large, and no step needs them. FFTW's licence would also bind the rest.
BUNDLED_PEERS := $(patsubst %,$(OUT)/peers/%.so,$(filter-out openblas fftw vkfft cufft python tbb%,$(PEERS)))

.PHONY: bundle
bundle: $(COMMAND_PARTS) $(TEST_PARTS) peers
	rm -rf $(BUNDLE)
	mkdir -p $(BUNDLE)/peers
	$(BUNDLE_LINK) -o $(BUNDLE)/syncfold $(COMMAND_PARTS) $(LIBRARIES)
	$(BUNDLE_LINK) -o $(BUNDLE)/tests $(TEST_PARTS) $(TEST_LIBRARIES) $(LIBRARIES)
	for peer in $(BUNDLED_PEERS); do [ ! -e $$peer ] || install -s $$peer $(BUNDLE)/peers; done
	cp scripts/bundle-run.sh $(BUNDLE)/run.sh
	cp scripts/bundle-checks.sh $(BUNDLE)/checks.sh
	grep -l -E '^TEST(_EACH)?\("device"' $(TEST_SOURCES) | sort -r >$(BUNDLE)/test-files.txt
	(sed -n 's/.*SF_UNSAFE "\([a-z-]*\)".*/unsafe-\1/p' sync/hazards.c; \
	    grep -o -E '"(one\+[a-z+]*|wyllie-async)"' sync/hazards.c | tr -d '"') | sort -u >$(BUNDLE)/hazards.txt
	[ -e $(BUNDLE)/peers/cub.so ] || echo "This bundle has no CUB, which needs nvcc: its run on a GPU will fail that step."
	cp LICENSE $(BUNDLE)
	scripts/bundle-libraries.sh $(BUNDLE)
	echo "$(BUNDLE): $$(du -sm --apparent-size $(BUNDLE) | cut -f 1) MiB. Copy it to the node, and start run.sh there."
