#include "harness/experiments/peers/module.h"
#include "kernels/runtime/team.h"

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_reduce.h>
#include <oneapi/tbb/parallel_scan.h>
#include <oneapi/tbb/version.h>

namespace {

// Clang makes no clones of a template.
#define DEFINE_ADD(Element, Total)                                                                 \
    SF_FOR_EACH_VECTOR_UNIT                                                                        \
    Total add(const Element *elements, uint64_t count, Total total) {                              \
        _Pragma("omp simd reduction(+ : total)") for (uint64_t i = 0; i < count; i++) total +=     \
            elements[i];                                                                           \
        return total;                                                                              \
    }

DEFINE_ADD(float, float)
DEFINE_ADD(double, double)
DEFINE_ADD(int32_t, int64_t)
DEFINE_ADD(int64_t, int64_t)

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

template <typename Element, typename Total> void scan(const peer_call *call) {
    constexpr uint64_t grain = 16 << 10;
    const auto *elements = static_cast<const Element *>(call->input);
    auto *results = static_cast<Total *>(call->result);
    tbb::parallel_scan(
        tbb::blocked_range<uint64_t>(0, call->count, grain), Total{},
        [=](const tbb::blocked_range<uint64_t> &range, Total total, bool is_final) {
            if (!is_final)
                return add(elements + range.begin(), range.size(), total);
            for (uint64_t i = range.begin(), end = range.end(); i < end; i++)
                results[i] = total += elements[i];
            return total;
        },
        std::plus<Total>());
}

const char *run_scan(peer_call *call) {
    (call->type == SF_F32   ? scan<float, float>
     : call->type == SF_F64 ? scan<double, double>
     : call->type == SF_I32 ? scan<int32_t, int64_t>
                            : scan<int64_t, int64_t>)(call);
    return nullptr;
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
extern "C" const peer_module syncfold_peer_scan = {version, PEER_RESULT_ON_HOST, nullptr, run_scan,
                                                   nullptr};
