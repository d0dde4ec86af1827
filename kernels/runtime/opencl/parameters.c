#include "kernels/runtime/opencl/parameters.h"

#include "kernels/runtime/opencl/errors.h"
#include "kernels/runtime/opencl/probe.h"
#include "kernels/runtime/opencl/programs.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TYPE_NAME_BYTES = 256 };

static const struct {
    const char *name;
    sf_number_kind number;
    uint32_t bytes;
} numbers[] = {
    {"float", SF_NUMBER_FLOAT, 4},     {"double", SF_NUMBER_FLOAT, 8},
    {"int", SF_NUMBER_SIGNED, 4},      {"long", SF_NUMBER_SIGNED, 8},
    {"uint", SF_NUMBER_UNSIGNED, 4},   {"unsigned int", SF_NUMBER_UNSIGNED, 4},
    {"ulong", SF_NUMBER_UNSIGNED, 8},  {"unsigned long", SF_NUMBER_UNSIGNED, 8},
    {"half", SF_NUMBER_FLOAT, 2},      {"short", SF_NUMBER_SIGNED, 2},
    {"ushort", SF_NUMBER_UNSIGNED, 2}, {"char", SF_NUMBER_SIGNED, 1},
    {"uchar", SF_NUMBER_UNSIGNED, 1},
};

// False if the name is none of OpenCL's own.
static bool classify(const char *type_name, sf_parameter *parameter) {
    type_name += strncmp(type_name, "atomic_", strlen("atomic_")) == 0 ? strlen("atomic_") : 0;
    for (size_t i = 0; i < SF_COUNT(numbers); i++) {
        size_t length = strlen(numbers[i].name);
        if (strncmp(type_name, numbers[i].name, length) != 0)
            continue;
        const char *width = type_name + length;
        if (width[strspn(width, "0123456789")])
            continue;
        parameter->number = numbers[i].number;
        parameter->bytes = numbers[i].bytes;
        parameter->width = *width ? (uint32_t)strtoul(width, NULL, 10) : 1;
        return true;
    }
    return false;
}

static sf_status read_type(sf_device *device, void *program, sf_parameter *parameter) {
    struct {
        uint32_t bytes, width;
        unsigned char minus_half[8];
    } answer = {0};
    SF_TRY(sf_plain_ask(device, program, "syncfold_type", &answer, sizeof answer));
    parameter->width = answer.width;
    parameter->bytes = answer.bytes;
    // -1 / 2 is 0 if signed, the largest signed number if unsigned, and negative as a float.
    unsigned char top = answer.minus_half[(answer.bytes - 1) % sizeof answer.minus_half];
    parameter->number = !top ? SF_NUMBER_SIGNED : top & 0x80 ? SF_NUMBER_FLOAT : SF_NUMBER_UNSIGNED;
    return SF_OK;
}

// A driver does not see through a typedef, but its compiler does. It refuses this for a struct.
static sf_status see_through(sf_device *device, const char *text, const char *type_name,
                             sf_parameter *parameter) {
    char *whole;
    if (asprintf(&whole,
                 "%s\n\ntypedef %s syncfold_t;\n"
                 "__kernel void syncfold_type(__global uint *syncfold_out) {\n"
                 "    syncfold_t syncfold_half = (syncfold_t)(-1) / (syncfold_t)(2);\n"
                 "    syncfold_out[0] = sizeof(syncfold_t) / vec_step(syncfold_t);\n"
                 "    syncfold_out[1] = vec_step(syncfold_t);\n"
                 "    for (uint syncfold_i = 0; syncfold_i < syncfold_out[0]; syncfold_i++)\n"
                 "        ((__global uchar *)syncfold_out)[8 + syncfold_i] =\n"
                 "            ((uchar *)&syncfold_half)[syncfold_i];\n"
                 "}\n",
                 text, type_name) < 0)
        return sf_fail(SF_NO_MEMORY, "out of host memory");
    void *program = NULL;
    bool is_number = sf_opencl_build_plain_text(device, whole, &program) == SF_OK;
    free(whole);
    if (!is_number)
        return SF_OK;
    sf_status status = read_type(device, program, parameter);
    sf_opencl_release_program(device, program);
    return status;
}

static sf_status describe(sf_plain_kernel *plain, cl_uint position, char *type_name) {
    cl_kernel kernel = plain->kernel.handle;
    cl_kernel_arg_address_qualifier space;
    cl_kernel_arg_type_qualifier qualifiers;
    char name[TYPE_NAME_BYTES];
    if (clGetKernelArgInfo(kernel, position, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space,
                           NULL) ||
        clGetKernelArgInfo(kernel, position, CL_KERNEL_ARG_TYPE_QUALIFIER, sizeof qualifiers,
                           &qualifiers, NULL) ||
        clGetKernelArgInfo(kernel, position, CL_KERNEL_ARG_NAME, sizeof name, name, NULL) ||
        clGetKernelArgInfo(kernel, position, CL_KERNEL_ARG_TYPE_NAME, TYPE_NAME_BYTES, type_name,
                           NULL))
        return sf_fail(SF_DEVICE_ERROR, "clGetKernelArgInfo does not describe the kernel");
    type_name[strcspn(type_name, "*")] = '\0';
    size_t used = strlen(plain->parameter_names);
    snprintf(plain->parameter_names + used, sizeof plain->parameter_names - used, "%.48s;", name);
    plain->parameters[position] = (sf_parameter){
        space == CL_KERNEL_ARG_ADDRESS_PRIVATE ? SF_PARAMETER_VALUE
        : space == CL_KERNEL_ARG_ADDRESS_LOCAL ? SF_PARAMETER_LOCAL
                                               : SF_PARAMETER_GLOBAL,
        SF_NUMBER_OTHER,
        (qualifiers & CL_KERNEL_ARG_TYPE_CONST) || space == CL_KERNEL_ARG_ADDRESS_CONSTANT,
        .width = 1};
    return SF_OK;
}

static sf_status describe_all(sf_device *device, const char *text, sf_plain_kernel *plain) {
    char types[SF_MAX_PLAIN_PARAMETERS][TYPE_NAME_BYTES];
    for (cl_uint i = 0; i < plain->parameter_count && i < SF_MAX_PLAIN_PARAMETERS; i++) {
        sf_parameter *parameter = &plain->parameters[i], *alike = plain->parameters;
        SF_TRY(describe(plain, i, types[i]));
        while (strcmp(types[alike - plain->parameters], types[i]) != 0)
            alike++;
        if (alike != parameter)
            *parameter = (sf_parameter){parameter->kind, alike->number, parameter->is_const,
                                        alike->bytes, alike->width};
        else if (!classify(types[i], parameter))
            SF_TRY(see_through(device, text, types[i], parameter));
    }
    return SF_OK;
}

sf_status sf_opencl_build_plain(sf_device *device, const sf_plain_source *source,
                                sf_plain_kernel *plain) {
    char *names = plain->all_names;
    SF_TRY(sf_opencl_build_plain_text(device, source->text, &plain->program));
    SF_TRY(CALL(clGetProgramInfo, plain->program, CL_PROGRAM_KERNEL_NAMES, sizeof plain->all_names,
                names, NULL));
    if (!*names)
        return sf_fail(SF_INVALID, "the file has no kernel");
    if (!source->name)
        snprintf(plain->name, sizeof plain->name, "%.*s", (int)strcspn(names, ";"), names);
    if (!sf_plain_kernel_is_listed(names, plain->name, strlen(plain->name)))
        return sf_fail(SF_INVALID, "the file has no kernel '%s', only %s", plain->name, names);
    SF_TRY(sf_opencl_find_kernel(device, plain->program, plain->name, source->group_size,
                                 &plain->kernel));
    size_t required[3] = {0};
    clGetKernelWorkGroupInfo(plain->kernel.handle, device->native.device,
                             CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof required, required, NULL);
    plain->required_group_size = (unsigned)required[0];
    clGetKernelInfo(plain->kernel.handle, CL_KERNEL_NUM_ARGS, sizeof plain->parameter_count,
                    &plain->parameter_count, NULL);
    return describe_all(device, source->text, plain);
}
