// The device that sf_device_open gives for NULL.
#include "kernels/runtime/device.h"
#include "tests/support/suite.h"

#include <glib.h>
#include <sys/wait.h>
#include <unistd.h>

static bool has_started_opencl(void) {
    g_autofree char *mapped = NULL;
    ck_assert(g_file_get_contents("/proc/self/maps", &mapped, NULL, NULL));
    return strstr(mapped, "libpocl");
}

TEST("harness", the_default_device_starts_opencl_only_for_kernels) {
    sf_device *device;
    sf_value value;
    int32_t links[] = {1, 2, -1}, ranks[3], total;
    assert_ok(sf_device_open(NULL, &device));
    assert_ok(sf_reduce(device, SF_SUM, SF_I32, links, 3, &value));
    assert_ok(sf_rank(device, links, 3, ranks));
    ck_assert(value.integer == 2 && ranks[0] == 2);
    ck_assert(!has_started_opencl());

    sf_custom_op sum = {"i32", sizeof total, "0", "return left + right;", true};
    assert_ok(sf_reduce_custom(device, &sum, links, 3, &total));
    ck_assert_int_eq(total, 2);
    ck_assert(has_started_opencl());

    sf_plan *plan;
    assert_ok(sf_plan_create(device, SF_SUM, SF_I32, "barrier", 3, &plan));
    sf_plan_destroy(plan);
    sf_device *for_kernels;
    assert_ok(sf_open_for_kernels(NULL, &for_kernels));
    ck_assert_str_eq(sf_device_name(device), sf_device_name(for_kernels));
    sf_device_close(for_kernels);
    sf_device_close(device);
}

TEST("harness", a_forked_child_can_go_on_with_the_default_device) {
    static int32_t numbers[1 << 20] = {[12345] = 7};
    sf_device *device;
    sf_value value;
    assert_ok(sf_device_open(NULL, &device));
    assert_ok(sf_reduce(device, SF_SUM, SF_I32, numbers, SF_COUNT(numbers), &value));
    pid_t child = fork();
    if (child == 0) {
        alarm(100);
        _exit(sf_reduce(device, SF_MAX, SF_I32, numbers, SF_COUNT(numbers), &value) == SF_OK
                  ? (int)value.integer
                  : 1);
    }
    int ending;
    ck_assert_int_eq(waitpid(child, &ending, 0), child);
    ck_assert(WIFEXITED(ending) && WEXITSTATUS(ending) == 7);
    sf_device_close(device);
}
