#include "kernels/runtime/opencl/parameters.h"

#include <string.h>

static const struct {
    const char *name;
    sf_number_kind number;
    uint32_t bytes;
} numbers[] = {
    {"float", SF_NUMBER_FLOAT, 4},    {"double", SF_NUMBER_FLOAT, 8},
    {"int", SF_NUMBER_SIGNED, 4},     {"long", SF_NUMBER_SIGNED, 8},
    {"uint", SF_NUMBER_UNSIGNED, 4},  {"unsigned int", SF_NUMBER_UNSIGNED, 4},
    {"ulong", SF_NUMBER_UNSIGNED, 8}, {"unsigned long", SF_NUMBER_UNSIGNED, 8},
    {"half", SF_NUMBER_OTHER, 2},     {"short", SF_NUMBER_OTHER, 2},
    {"ushort", SF_NUMBER_OTHER, 2},   {"char", SF_NUMBER_OTHER, 1},
    {"uchar", SF_NUMBER_OTHER, 1},
};

static void classify(char *type_name, sf_parameter *parameter) {
    type_name[strcspn(type_name, "*")] = '\0';
    parameter->number = SF_NUMBER_UNKNOWN;
    for (size_t i = 0; i < SF_COUNT(numbers); i++) {
        size_t length = strlen(numbers[i].name);
        if (strncmp(type_name, numbers[i].name, length) != 0)
            continue;
        const char *width = type_name + length;
        if (width[strspn(width, "0123456789")])
            continue;
        parameter->number = *width ? SF_NUMBER_OTHER : numbers[i].number;
        parameter->bytes = *width ? 0 : numbers[i].bytes;
    }
}

static sf_status describe(cl_kernel kernel, cl_uint position, sf_parameter *parameter) {
    cl_kernel_arg_address_qualifier space;
    cl_kernel_arg_type_qualifier qualifiers;
    char type_name[256];
    if (clGetKernelArgInfo(kernel, position, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space,
                           NULL) ||
        clGetKernelArgInfo(kernel, position, CL_KERNEL_ARG_TYPE_QUALIFIER, sizeof qualifiers,
                           &qualifiers, NULL) ||
        clGetKernelArgInfo(kernel, position, CL_KERNEL_ARG_TYPE_NAME, sizeof type_name, type_name,
                           NULL))
        return sf_fail(SF_DEVICE_ERROR, "clGetKernelArgInfo does not describe the kernel");
    parameter->kind = space == CL_KERNEL_ARG_ADDRESS_PRIVATE ? SF_PARAMETER_VALUE
                      : space == CL_KERNEL_ARG_ADDRESS_LOCAL ? SF_PARAMETER_LOCAL
                                                             : SF_PARAMETER_GLOBAL;
    parameter->is_const =
        (qualifiers & CL_KERNEL_ARG_TYPE_CONST) || space == CL_KERNEL_ARG_ADDRESS_CONSTANT;
    classify(type_name, parameter);
    // A driver that hides a value's type still refuses a value of the wrong size.
    if (parameter->kind == SF_PARAMETER_VALUE && parameter->number == SF_NUMBER_UNKNOWN)
        parameter->bytes = clSetKernelArg(kernel, position, 8, &(uint64_t){0}) ? 4 : 8;
    return SF_OK;
}

sf_status sf_opencl_describe_parameters(cl_device_id id, sf_plain_kernel *plain) {
    cl_kernel kernel = plain->kernel.handle;
    size_t required[3] = {0};
    clGetKernelWorkGroupInfo(kernel, id, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof required,
                             required, NULL);
    plain->required_group_size = (unsigned)required[0];
    clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof plain->parameter_count,
                    &plain->parameter_count, NULL);
    for (cl_uint i = 0; i < plain->parameter_count && i < SF_MAX_PLAIN_PARAMETERS; i++)
        SF_TRY(describe(kernel, i, &plain->parameters[i]));
    return SF_OK;
}
