#include "harness/experiments/peers/module.h"
#include "kernels/runtime/team.h"

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_reduce.h>
#include <oneapi/tbb/version.h>

namespace {

template <typename Element, typename Total> SF_FOR_EACH_VECTOR_UNIT
Total add(const Element *elements, uint64_t count, Total total) {
#pragma omp simd reduction(+ : total)
    for (uint64_t i = 0; i < count; i++)
        total += elements[i];
    return total;
}

template <typename Element, typename Total> void sum(const peer_call *call) {
    constexpr uint64_t grain = 16 << 10;
    const auto *elements = static_cast<const Element *>(call->input);
    *static_cast<Total *>(call->result) = tbb::parallel_reduce(
        tbb::blocked_range<uint64_t>(0, call->count, grain), Total{},
        [=](const tbb::blocked_range<uint64_t> &range, Total total) {
            return add(elements + range.begin(), range.size(), total);
        },
        std::plus<Total>());
}

const char *version() { return "oneTBB " TBB_VERSION_STRING; }

const char *run(peer_call *call) {
    if (call->type == SF_F32)
        sum<float, float>(call);
    else if (call->type == SF_F64)
        sum<double, double>(call);
    else
        sum<int32_t, int64_t>(call);
    return nullptr;
}

} // namespace

PEER_MODULE = {version, PEER_RESULT_ON_HOST, nullptr, run, nullptr};
