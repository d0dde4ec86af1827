#include "kernels/runtime/opencl/probe.h"

#include "kernels/runtime/backend.h"
#include "kernels/runtime/templates.h"

#include <CL/cl_ext.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_PLATFORMS = 16, MAX_DEVICES = 64, NVIDIA_VENDOR_ID = 0x10de, INTEL_VENDOR_ID = 0x8086 };

static unsigned list_devices(cl_device_id *devices) {
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint platform_count = 0;
    if (clGetPlatformIDs(MAX_PLATFORMS, platforms, &platform_count) != CL_SUCCESS)
        return 0;
    unsigned count = 0;
    for (cl_uint i = 0; i < platform_count && i < MAX_PLATFORMS && count < MAX_DEVICES; i++) {
        cl_uint room = MAX_DEVICES - count;
        cl_uint found = 0;
        if (clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, room, devices + count, &found) ==
            CL_SUCCESS)
            count += found < room ? found : room;
    }
    return count;
}

sf_status sf_opencl_count(unsigned *count) {
    cl_device_id devices[MAX_DEVICES];
    *count = list_devices(devices);
    if (*count)
        return SF_OK;
    cl_uint platforms = 0;
    if (clGetPlatformIDs(0, NULL, &platforms) == CL_SUCCESS && platforms)
        return sf_fail(SF_DEVICE_ERROR,
                       "OpenCL is installed, but offers no device. PoCL (package pocl-opencl-icd) "
                       "needs no GPU, "
                       "but a cache folder that it can write: check HOME, or set POCL_CACHE_DIR");
    return sf_fail(SF_DEVICE_ERROR,
                   "there is no OpenCL platform. Install your GPU's OpenCL driver, or PoCL, "
                   "which needs no GPU (Debian and Ubuntu: apt install pocl-opencl-icd)");
}

cl_device_id sf_opencl_device(unsigned index) {
    cl_device_id devices[MAX_DEVICES];
    return index < list_devices(devices) ? devices[index] : NULL;
}

// Any integer answer; 0 if the driver does not know the question.
static uint64_t number(cl_device_id id, cl_device_info question) {
    union {
        cl_uint narrow;
        cl_ulong wide;
    } answer = {0};
    size_t bytes = 0;
    if (clGetDeviceInfo(id, question, sizeof answer, &answer, &bytes) != CL_SUCCESS)
        return 0;
    return bytes == sizeof answer.narrow ? answer.narrow : answer.wide;
}

static bool mentions(cl_device_id id, cl_device_info question, const char *word) {
    size_t bytes = 0;
    clGetDeviceInfo(id, question, 0, NULL, &bytes);
    char *answer = calloc(bytes + 1, 1);
    bool found = answer && clGetDeviceInfo(id, question, bytes, answer, NULL) == CL_SUCCESS &&
                 strstr(answer, word);
    free(answer);
    return found;
}

static bool has_extension(cl_device_id id, const char *name) {
    return mentions(id, CL_DEVICE_EXTENSIONS, name);
}

static bool is_simulator(cl_device_id id) { return mentions(id, CL_DEVICE_NAME, "Oclgrind"); }

static bool is_pocl(cl_device_id id) { return mentions(id, CL_DEVICE_VERSION, "PoCL"); }

// Independent thread scheduling needs explicit warp synchronization, and every NVIDIA driver that
// reports OpenCL 3 knows the instructions for it.
static bool takes_ptx(cl_device_id id) {
    return number(id, CL_DEVICE_VENDOR_ID) == NVIDIA_VENDOR_ID &&
           has_extension(id, "cl_nv_device_attribute_query") &&
           mentions(id, CL_DEVICE_VERSION, "OpenCL 3.");
}

double sf_opencl_merit(unsigned index) {
    cl_device_id id = sf_opencl_device(index);
    if (is_simulator(id))
        return 0.5;
    if (!(number(id, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU))
        return 1;
    return (number(id, CL_DEVICE_HOST_UNIFIED_MEMORY) ? 2 : 3) +
           (double)number(id, CL_DEVICE_MAX_COMPUTE_UNITS) / 1e4;
}

const char *sf_opencl_build_options(cl_device_id id) {
    // Oclgrind does not know all the intrinsics that its own optimizer and inliner produce.
    if (is_simulator(id))
        return "-cl-opt-disable -DNO_INLINING";
    if (takes_ptx(id))
        return "";
    // Without -cl-std a driver compiles OpenCL C 1.x, whatever it supports.
    if (mentions(id, CL_DEVICE_VERSION, "OpenCL 3."))
        return "-cl-std=CL3.0";
    return mentions(id, CL_DEVICE_OPENCL_C_VERSION, "OpenCL C 2.") ? "-cl-std=CL2.0" : "";
}

static bool has_device_fence(cl_device_id id) {
    uint64_t needed = CL_DEVICE_ATOMIC_ORDER_ACQ_REL | CL_DEVICE_ATOMIC_SCOPE_DEVICE;
    if (mentions(id, CL_DEVICE_VERSION, "OpenCL 3."))
        return (number(id, CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES) & needed) == needed;
    return mentions(id, CL_DEVICE_OPENCL_C_VERSION, "OpenCL C 2.");
}

static bool has_work_group_functions(cl_device_id id) {
    if (mentions(id, CL_DEVICE_VERSION, "OpenCL 3."))
        return number(id, CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT);
    return mentions(id, CL_DEVICE_OPENCL_C_VERSION, "OpenCL C 2.");
}

static unsigned atomic_features(cl_device_id id) {
    // From cl_ext_float_atomics, which older headers lack.
    enum { F32_ATOMICS = 0x4231, F64_ATOMICS = 0x4232, GLOBAL_AND_LOCAL_ADD = 1 << 1 | 1 << 17 };
    unsigned features = 0;
    if (has_extension(id, "cl_khr_int64_base_atomics") &&
        has_extension(id, "cl_khr_int64_extended_atomics"))
        features |= SF_FEATURE_ATOMIC_64;
    if (!has_extension(id, "cl_ext_float_atomics") || !has_device_fence(id))
        return features;
    if ((number(id, F32_ATOMICS) & GLOBAL_AND_LOCAL_ADD) == GLOBAL_AND_LOCAL_ADD)
        features |= SF_FEATURE_ATOMIC_F32;
    if ((number(id, F64_ATOMICS) & GLOBAL_AND_LOCAL_ADD) == GLOBAL_AND_LOCAL_ADD)
        features |= SF_FEATURE_ATOMIC_F64;
    return features;
}

static void describe_driver(cl_device_id id, sf_device_info *info) {
    cl_platform_id platform = NULL;
    char name[96] = "";
    char version[96] = "";
    clGetDeviceInfo(id, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL);
    clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name, name, NULL);
    clGetDeviceInfo(id, CL_DRIVER_VERSION, sizeof version, version, NULL);
    snprintf(info->driver, sizeof info->driver, "%s %s", name, version);
    clGetDeviceInfo(id, CL_DEVICE_NAME, sizeof info->name, info->name, NULL);
    for (size_t length = strlen(info->name); length && info->name[length - 1] == ' '; length--)
        info->name[length - 1] = '\0';
}

void sf_opencl_describe(cl_device_id id, sf_device_info *info) {
    describe_driver(id, info);
    info->is_simulated = is_simulator(id);
    info->is_cpu = number(id, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU;
    info->compute_units = (unsigned)number(id, CL_DEVICE_MAX_COMPUTE_UNITS);
    // OpenCL cannot be asked about occupancy. Intel counts execution units, of 8 threads of 16
    // lanes.
    info->threads_per_unit = number(id, CL_DEVICE_VENDOR_ID) == INTEL_VENDOR_ID ? 128 : 2048;
    info->max_group_size = (unsigned)number(id, CL_DEVICE_MAX_WORK_GROUP_SIZE);
    // ROCm refuses more threads than this, and no driver says what it takes.
    info->max_groups = info->max_threads = UINT32_MAX;
    info->local_memory_bytes = number(id, CL_DEVICE_LOCAL_MEM_SIZE);
    info->memory_bytes = number(id, CL_DEVICE_GLOBAL_MEM_SIZE);
    info->max_buffer_bytes = number(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    info->cache_bytes = number(id, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE);

    if (!info->is_cpu && !info->is_simulated) {
        info->clock_mhz = (unsigned)number(id, CL_DEVICE_MAX_CLOCK_FREQUENCY);
        info->has_ecc = number(id, CL_DEVICE_ERROR_CORRECTION_SUPPORT);
        // Only NVIDIA tells.
        info->has_watchdog = !has_extension(id, "cl_nv_device_attribute_query") ||
                             number(id, CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV);
    }

    info->lanes = SF_LANES_VECTOR;
    info->vector_width = number(id, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT) >= 16 ? 16 : 8;
    // A trace shows what a GPU would run, with warps as wide as the viewer has chosen.
    const char *posed_width = getenv("SYNCFOLD_OCLGRIND_WARP");
    if (info->is_simulated && posed_width) {
        info->is_cpu = false;
        info->vector_width = (unsigned)strtoul(posed_width, NULL, 10);
    }
    info->warp_width = info->vector_width;
    if (has_extension(id, "cl_khr_fp64"))
        info->features |= SF_FEATURE_F64;
    // Oclgrind computes with the host's arithmetic, whatever it reports.
    if (number(id, CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_DENORM || info->is_simulated)
        info->features |= SF_FEATURE_F32_SUBNORMALS;
    if (has_device_fence(id))
        info->features |= SF_FEATURE_DEVICE_FENCE;
    if (has_work_group_functions(id))
        info->features |= SF_FEATURE_WORK_GROUP_REDUCE;
    info->features |= atomic_features(id);
    if (takes_ptx(id)) {
        info->features |= SF_FEATURE_INLINE_PTX | SF_FEATURE_SHUFFLE | SF_FEATURE_DEVICE_FENCE;
        info->lanes = SF_LANES_WARP;
        info->warp_width = 32;
    }
}

// The width to demand: 16 if offered, which suits Intel's CPUs and GPUs. 0 if none can be.
static unsigned width_to_fix(cl_device_id id) {
    size_t bytes = 0;
    if (has_extension(id, "cl_intel_required_subgroup_size"))
        clGetDeviceInfo(id, CL_DEVICE_SUB_GROUP_SIZES_INTEL, 0, NULL, &bytes);
    size_t *widths = bytes ? calloc(bytes, 1) : NULL;
    size_t chosen = 0;
    if (widths)
        clGetDeviceInfo(id, CL_DEVICE_SUB_GROUP_SIZES_INTEL, bytes, widths, NULL);
    for (size_t i = 0; widths && i < bytes / sizeof *widths && chosen != 16; i++)
        chosen = widths[i];
    free(widths);
    return (unsigned)chosen;
}

static sf_status measure_subgroup(sf_device *device, unsigned fixed_width, uint32_t *width) {
    enum { PROBE_GROUP_SIZE = 128 };
    char source[2048];
    snprintf(source, sizeof source, "#define FIXED_WIDTH %u\n%s", fixed_width,
             sf_template_text("probe/subgroup.cl"));
    sf_buffer answer;
    sf_launch launch = {.groups = {1, 1},
                        .group_size = {PROBE_GROUP_SIZE, 1},
                        .arguments = {SF_BUFFER_ARGUMENT(&answer)}};
    SF_TRY(sf_kernel_get(device, source, "probe", PROBE_GROUP_SIZE, &launch.kernel));
    SF_TRY(sf_buffer_allocate(device, sizeof *width, SF_MEMORY_RESULT, &answer));
    sf_status status = sf_device_launch(device, &launch);
    if (status == SF_OK)
        status = sf_buffer_read(&answer, width, sizeof *width);
    sf_buffer_free(&answer);
    return status;
}

void sf_opencl_probe_subgroups(sf_device *device) {
    cl_device_id id = device->native.device;
    sf_device_info *info = &device->info;
    bool hinted = number(id, CL_DEVICE_MAX_NUM_SUB_GROUPS) || has_extension(id, "_subgroups");
    if (info->lanes != SF_LANES_VECTOR || !hinted)
        return;
    unsigned fixed_width = width_to_fix(id);
    uint32_t width = 0;
    if (measure_subgroup(device, fixed_width, &width) != SF_OK || width < 2 || width > 64 ||
        (width & (width - 1)))
        return;
    info->lanes = is_pocl(id) && info->is_cpu ? SF_LANES_SUBGROUP_EMULATED : SF_LANES_SUBGROUP;
    info->warp_width = width;
    info->features |= SF_FEATURE_SUB_GROUP_REDUCE;
    if (fixed_width)
        info->features |= SF_FEATURE_FIXED_SUBGROUP;
    if (has_extension(id, "cl_khr_subgroup_shuffle") || has_extension(id, "cl_intel_subgroups"))
        info->features |= SF_FEATURE_SHUFFLE;
}
