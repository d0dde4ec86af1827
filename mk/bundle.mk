# `make bundle`: a folder that runs on a node where nothing can be installed.

BUNDLE := $(OUT)/bundle
# DT_RPATH, unlike DT_RUNPATH, also serves the peers and the libraries that they load.
BUNDLE_LINK = $(LINK) -s -Wl,--disable-new-dtags,-rpath,'$$ORIGIN/lib'

# The shared OpenBLAS brings LAPACK and a Fortran runtime, which would take the bundle past 50 MB.
STATIC_OPENBLAS = $(CC) -O3 -fPIC -shared -s -I. $(openblas_FLAGS) -o $(BUNDLE)/peers/openblas.so \
    harness/experiments/peers/openblas.c -Wl,-Bstatic $(openblas_LIBRARIES) \
    -Wl,-Bdynamic,--exclude-libs,ALL,--gc-sections -lm -pthread

# So would the FFTs, which only the companion `pde` uses.
BUNDLED_PEERS := $(filter-out %/fftw.so %/vkfft.so %/cufft.so,$(PEERS:%=$(OUT)/peers/%.so))

.PHONY: bundle
bundle: $(COMMAND_PARTS) $(TEST_PARTS) peers
	rm -rf $(BUNDLE)
	mkdir -p $(BUNDLE)/peers
	$(BUNDLE_LINK) -o $(BUNDLE)/syncfold $(COMMAND_PARTS) $(LIBRARIES)
	$(BUNDLE_LINK) -o $(BUNDLE)/tests $(TEST_PARTS) $(TEST_LIBRARIES) $(LIBRARIES)
	for peer in $(BUNDLED_PEERS); do [ ! -e $$peer ] || install -s $$peer $(BUNDLE)/peers; done
	$(if $(filter openblas,$(PEERS)),$(STATIC_OPENBLAS))
	cp scripts/bundle-run.sh $(BUNDLE)/run.sh
	[ -e $(BUNDLE)/peers/cub.so ] || echo "This bundle has no CUB, which needs nvcc: its run on a GPU will fail that step."
	cp LICENSE $(BUNDLE)
	scripts/bundle-libraries.sh $(BUNDLE)
	echo "$(BUNDLE): $$(du -sm --apparent-size $(BUNDLE) | cut -f 1) MiB. Copy it to the node, and start run.sh there."
