# The benchmark's peers in Python, and the module that holds their interpreter.

$(OUT)/generated/python_peers.c: always
	$(call replace_if_changed,scripts/embed.sh harness/bench/python.h python_text harness/bench/python \
	    $(sort $(wildcard harness/bench/python/*.py)))

python_setting = $(if $(PEERS_PYTHON),$(shell $(PEERS_PYTHON) -c 'import sysconfig; print(sysconfig.get_config_var("$(1)"))'))
PYTHON_LIBRARY = $(call python_setting,LIBDIR)/$(call python_setting,INSTSONAME)
python_FLAGS = -isystem '$(call python_setting,INCLUDEPY)' -DPYTHON_EXECUTABLE='"$(PEERS_PYTHON)"' \
    -DPYTHON_LIBRARY='"$(PYTHON_LIBRARY)"'
python_LIBRARIES = $(PYTHON_LIBRARY) -Wl,-rpath,$(dir $(PYTHON_LIBRARY))
