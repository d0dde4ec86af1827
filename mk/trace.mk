# The pages of traces and reports, and the trace's plugin if Oclgrind's headers are there.

$(OUT)/generated/markup.c: always
	$(call replace_if_changed,scripts/embed.sh harness/base/markup.h markup_text harness/base/pages \
	    $(sort $(wildcard harness/base/pages/*)))

HAS_OCLGRIND := $(shell echo | $(CXX) $(CPPFLAGS) -include oclgrind/Plugin.h -E -x c++ - >/dev/null 2>&1 && echo yes)
RECORDER := $(if $(HAS_OCLGRIND),$(OUT)/plugins/recorder.so)

all tests: $(RECORDER)

ifdef SANITIZE
# Like the peers, it is never sanitized.
$(OUT)/plugins/recorder.so:
	mkdir -p $(@D)
	ln -sf ../../plugins/recorder.so $@
else
# Oclgrind is built without type information.
$(OUT)/plugins/recorder.so: harness/kernel/trace/recorder.cpp harness/kernel/trace/recorder.h
	echo "plugin recorder"
	mkdir -p $(@D)
	$(CXX) -std=c++17 -fno-rtti -fPIC -shared $(WARNINGS) -I. $(CPPFLAGS) $(LDFLAGS) -o $@ $< -loclgrind
endif
