#include "harness/base/runtime_guard.h"

#include "harness/base/child.h"
#include "harness/base/endings.h"
#include "harness/base/exit_codes.h"
#include "harness/base/shortage.h"
#include "harness/base/support.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static bool is_guarding;

static void end_as_device_failure(const char *cause) {
    leave_nothing_behind();
    note("the runtime gave up%s%s", cause ? "; " : "", cause ? cause : "");
    _exit(EXIT_DEVICE_FAILURE);
}

// Memory comes first, since looking at the disks needs some.
static const char *any_shortage(void) {
    return memory_ulimit() ? memory_ulimit() : disk_shortage();
}

static void catch_exit(int code, void *unused) {
    (void)unused;
    if (is_guarding && code == EXIT_WRONG)
        end_as_device_failure(any_shortage());
}

static void catch_crash(int signal_number) {
    signal(signal_number, SIG_DFL);
    if (signal_number == SIGTRAP)
        end_for_lack_of_memory();
    const char *cause = any_shortage();
    if (cause)
        end_as_device_failure(cause);
    leave_nothing_behind();
    raise(signal_number);
}

static void catch_crashes(void) {
    struct sigaction action = {.sa_handler = catch_crash};
    sigaction(SIGABRT, &action, NULL);
    if (memory_ulimit()) {
        sigaction(SIGSEGV, &action, NULL); // an allocation that failed went unchecked
        sigaction(SIGTRAP, &action, NULL); // or was GLib's
    }
}

void guard_against_runtimes(bool is_on) {
    is_guarding = is_on;
    if (is_on) {
        on_exit(catch_exit, NULL);
        catch_crashes();
    }
}

// While a device opens, LLVM takes the signals over, so only another process can see it crash then.
sf_status try_runtimes(void) {
    enum { TIMEOUT_SECONDS = 120, LOADER_GAVE_UP = 127 };
    if (!is_guarding || !memory_ulimit())
        return SF_OK;
    g_auto(child_result) result = {0};
    const char *const arguments[] = {TRY_RUNTIMES_COMMAND, NULL};
    SF_TRY(run_child(&(child_request){arguments, .timeout_seconds = TIMEOUT_SECONDS}, &result));
    if (result.ending.how == PROCESS_CRASHED || result.ending.code == LOADER_GAVE_UP)
        return sf_fail(SF_DEVICE_ERROR, "the runtime cannot start");
    return SF_OK;
}

sf_status open_chosen_device(const char *id, sf_device **device) {
    if (g_strcmp0(id, "host") != 0)
        SF_TRY(try_runtimes());
    SF_TRY(sf_open_for_kernels(id, device));
    if (is_guarding)
        catch_crashes();
    if (*sf_device_describe(*device)->passed_over)
        note_runtime_failure(sf_device_describe(*device)->passed_over);
    return SF_OK;
}
