#include "harness/kernel/check/children.h"

#include "harness/data/values.h"
#include "harness/kernel/plugins.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

static GStrv oclgrind_options(watcher_use use) {
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, "--num-threads", "1", "--local-mem-size", "262144",
                            "--constant-mem-size", "134217728", NULL);
    const char *counter = use == WATCHER_LISTENS ? plugin_path("counter") : NULL;
    const char *lanes = plugin_path("lanes");
    child_add_option(words, "--plugins",
                     lanes && counter ? intern_format("%s:%s", lanes, counter)
                     : lanes          ? lanes
                                      : counter);
    if (use >= WATCHER_SEEKS_RACES)
        g_strv_builder_add(words, "--data-races");
    if (use == WATCHER_SEEKS_ALL)
        g_strv_builder_add(words, "--uninitialized");
    return g_strv_builder_end(words);
}

sf_status start_trials(const check_request *request, const char *mode, watcher_use use,
                       const kernel_contract *contract, child_result *child) {
    check_request own = *request;
    bool uses_oclgrind = use != NO_WATCHER && !check_is_cuda(request);
    if (use != NO_WATCHER) {
        own.device = uses_oclgrind ? "opencl:0" : "sim";
        own.has_device = true;
    }
    g_auto(GStrv) words = check_arguments(&own, TRIALS_COMMAND, mode);
    g_auto(GStrv) options = uses_oclgrind ? oclgrind_options(use) : NULL;
    return run_child(&(child_request){(const char *const *)words, (const char *const *)options,
                                      request->timeout_seconds,
                                      contract ? contract_pack(contract) : NULL,
                                      .most_bytes = request->memory_bytes},
                     child);
}

void become_child(check_request *request) {
    g_autofree char *packed = NULL;
    if (getline(&packed, &(size_t){0}, stdin) > 0)
        request->file.contract = contract_unpack(packed);
    // A runtime may complain on either, and a kernel's crash should leave no core file.
    dup2(STDERR_FILENO, STDOUT_FILENO);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
}

void send_to_parent(const void *bytes, size_t count) {
    if (write(CHILD_RECORD, bytes, count) < 0)
        _exit(EXIT_FAILURE);
}
