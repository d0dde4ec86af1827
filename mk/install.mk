# The two libraries, the manual page, `make install`, `make uninstall` and `make dist`.

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
MANDIR ?= $(PREFIX)/share/man

VERSION := $(shell sed -n 's/.*SYNCFOLD_VERSION "\(.*\)"/\1/p' include/syncfold.h)
SONAME := libsyncfold.so.$(firstword $(subst ., ,$(VERSION)))
SHARED := libsyncfold.so.$(VERSION)

OBJCOPY ?= objcopy

$(OUT)/generated/public-names: include/syncfold.h
	mkdir -p $(@D)
	grep -o '\bsf_[a-z_]*(' $< | tr -d '(' | sort -u >$@

# Only within one object can names be made local, and only in machine code.
$(OUT)/libsyncfold.a: $(LIBRARY_OBJECTS) $(OUT)/generated/public-names
	$(CC) $(CFLAGS) $(if $(findstring -flto,$(CFLAGS)),-flinker-output=nolto-rel) -r -nostdlib \
	    -Wl,-d,--force-group-allocation -o $(OUT)/objects/syncfold.o $(LIBRARY_OBJECTS)
	$(OBJCOPY) --keep-global-symbols=$(OUT)/generated/public-names $(OUT)/objects/syncfold.o
	rm -f $@
	$(AR) rcs $@ $(OUT)/objects/syncfold.o

# The version script hides what GCC exports for the vector units' clones. The library stays loaded,
# since OpenMP's threads and its own caches outlive a call.
$(OUT)/$(SHARED): $(LIBRARY_OBJECTS) $(OUT)/generated/public-names
	{ echo '{ global:'; sed 's/$$/;/' $(OUT)/generated/public-names; echo 'local: *; };'; } >$@.map
	$(LINK) -shared -Wl,-soname,$(SONAME),--version-script,$@.map,-z,nodelete -o $@ $(LIBRARY_OBJECTS) $(LIBRARY_NEEDS)

$(OUT)/syncfold.1: $(OUT)/syncfold scripts/man-page.sh
	scripts/man-page.sh $< >$@

all: $(OUT)/libsyncfold.a $(OUT)/$(SHARED) $(OUT)/syncfold.1

.PHONY: install uninstall dist
# A leading ~ reaches make as it is from some shells.
place = $(DESTDIR)$(if $(filter /%,$(firstword $(1))),$(1),$(error '$(1)' is no absolute path))

# The command lies beside its peers, and BINDIR gets a link.
install: all
	install -D -t "$(call place,$(LIBDIR))/syncfold" $(OUT)/syncfold
	install -D -t "$(call place,$(LIBDIR))/syncfold/peers" $(OUT)/peers/*.so
	$(if $(PLUGINS),install -D -t "$(call place,$(LIBDIR))/syncfold/plugins" $(PLUGINS))
	install -d "$(call place,$(BINDIR))" "$(call place,$(LIBDIR))/pkgconfig"
	ln -sfr "$(call place,$(LIBDIR))/syncfold/syncfold" "$(call place,$(BINDIR))/syncfold"
	install -m 644 -t "$(call place,$(LIBDIR))" $(OUT)/libsyncfold.a $(OUT)/$(SHARED)
	ln -sf $(SHARED) "$(call place,$(LIBDIR))/$(SONAME)"
	ln -sf $(SONAME) "$(call place,$(LIBDIR))/libsyncfold.so"
	install -D -m 644 -t "$(call place,$(INCLUDEDIR))" include/syncfold.h
	install -D -m 644 -t "$(call place,$(MANDIR))/man1" $(OUT)/syncfold.1
	scripts/pkg-config-file.sh $(VERSION) "$(LIBDIR)" "$(INCLUDEDIR)" '$(LIBRARY_NEEDS)' \
	    | install -m 644 /dev/stdin "$(call place,$(LIBDIR))/pkgconfig/syncfold.pc"
	echo "installed under $(DESTDIR)$(PREFIX)"

uninstall:
	rm -f "$(call place,$(BINDIR))/syncfold" "$(call place,$(INCLUDEDIR))/syncfold.h" \
	    "$(call place,$(MANDIR))/man1/syncfold.1"
	for file in libsyncfold.a libsyncfold.so $(SONAME) $(SHARED) pkgconfig/syncfold.pc syncfold/syncfold \
	    syncfold/plugins/recorder.so syncfold/plugins/counter.so syncfold/plugins/lanes.so \
	    $(patsubst harness/experiments/%,syncfold/%.so,$(basename $(wildcard harness/experiments/peers/*))); do \
	    rm -f "$(call place,$(LIBDIR))/$$file"; done
	rmdir "$(call place,$(LIBDIR))/syncfold/peers" "$(call place,$(LIBDIR))/syncfold/plugins" \
	    "$(call place,$(LIBDIR))/syncfold" 2>/dev/null || true

dist:
	[ -e .git ] || { echo "make dist archives the latest commit, so it needs a git clone" >&2; exit 1; }
	mkdir -p $(OUT)
	git archive --prefix=syncfold-$(VERSION)/ -o $(OUT)/syncfold-$(VERSION).tar.gz HEAD
	echo "$(OUT)/syncfold-$(VERSION).tar.gz holds the latest commit$$(git diff --quiet HEAD || echo ', without your changes')"
