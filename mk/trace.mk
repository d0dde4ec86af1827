# The pages of traces and reports, and the plugins for Oclgrind if its headers are there.

$(OUT)/generated/markup.c: always
	$(call replace_if_changed,scripts/embed.sh harness/base/markup.h markup_text harness/base/pages \
	    $(sort $(wildcard harness/base/pages/*)))

HAS_OCLGRIND := $(shell echo | $(CXX) $(CPPFLAGS) -include oclgrind/Plugin.h -E -x c++ - >/dev/null 2>&1 && echo yes)
PLUGIN_SOURCES := $(if $(HAS_OCLGRIND),harness/kernel/trace/recorder.cpp harness/kernel/limits/counter.cpp \
    harness/kernel/lanes/lanes.cpp)
PLUGINS := $(patsubst %.cpp,$(OUT)/plugins/%.so,$(notdir $(PLUGIN_SOURCES)))

all tests: $(PLUGINS)

ifdef SANITIZE
# Like the peers, they are never sanitized.
$(PLUGINS):
	mkdir -p $(@D)
	ln -sf ../../plugins/$(@F) $@
else
$(OUT)/plugins/recorder.so: harness/kernel/trace/recorder.cpp harness/kernel/trace/recorder.h
$(OUT)/plugins/counter.so: harness/kernel/limits/counter.cpp harness/kernel/limits/counter.h
$(OUT)/plugins/lanes.so: $(wildcard harness/kernel/lanes/*)
# Oclgrind is built without type information.
$(PLUGINS):
	echo "plugin $(basename $(@F))"
	mkdir -p $(@D)
	$(CXX) -std=c++17 -O1 -fno-rtti -fPIC -shared $(WARNINGS) -I. $(CPPFLAGS) $(LDFLAGS) -o $@ $(filter %.cpp,$^) -loclgrind
endif
