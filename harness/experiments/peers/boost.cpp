#include "harness/experiments/peers/module.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <boost/compute/algorithm/reduce.hpp>
#include <boost/compute/iterator/buffer_iterator.hpp>
#include <boost/version.hpp>

namespace {

namespace compute = boost::compute;

template <typename Element> void sum(const peer_call *call) {
    compute::command_queue queue(static_cast<cl_command_queue>(call->native.queue));
    compute::buffer input(static_cast<cl_mem>(call->input));
    compute::reduce(compute::make_buffer_iterator<Element>(input, 0),
                    compute::make_buffer_iterator<Element>(input, call->count),
                    static_cast<Element *>(call->result), queue);
}

const char *version() { return "Boost.Compute " BOOST_LIB_VERSION; }

const char *run(peer_call *call) {
    static std::string failure;
    try {
        call->type == SF_F32 ? sum<float>(call) : sum<double>(call);
        return nullptr;
    } catch (const std::exception &error) {
        failure = error.what();
        return failure.c_str();
    }
}

} // namespace

PEER_MODULE = {version, PEER_RESULT_ON_HOST, nullptr, run, nullptr};
