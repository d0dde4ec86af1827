#include "harness/experiments/peers/module.h"

#include <cblas.h>

static const char *version(void) { return openblas_get_config(); }

static const char *run(peer_call *call) {
    if (call->type == SF_F32)
        *(float *)call->result = cblas_ssum((blasint)call->count, call->input, 1);
    else
        *(double *)call->result = cblas_dsum((blasint)call->count, call->input, 1);
    return NULL;
}

PEER_MODULE = {version, PEER_RESULT_ON_HOST, .run = run};
