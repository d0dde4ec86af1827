#include "harness/experiments/peers/module.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <clblast_c.h>
#include <stdio.h>

static const char *version(void) { return "CLBlast " CLBLAST_PACKAGE_VERSION; }

static const char *run(peer_call *call) {
    static char failure[48];
    cl_command_queue queue = call->native.queue;
    CLBlastStatusCode code = (call->type == SF_F32 ? CLBlastSsum : CLBlastDsum)(
        call->count, call->result, 0, call->input, 0, 1, &queue, NULL);
    if (code == CLBlastSuccess)
        return NULL;
    snprintf(failure, sizeof failure, "its sum gave status %d", code);
    return failure;
}

PEER_MODULE = {version, .run = run};
