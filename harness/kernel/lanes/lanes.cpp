// An Oclgrind plugin that gives it sub-groups. A stand-in leaves a request in a private array and
// spins; the plugin lets the other work-items run, and answers once all lanes have asked.
#include <oclgrind/KernelInvocation.h>
#include <oclgrind/Plugin.h>
#include <oclgrind/WorkGroup.h>
#include <oclgrind/WorkItem.h>

#include "harness/kernel/lanes/races.hpp"

#include <utility>

using namespace oclgrind;

extern "C" {
bool syncfold_has_stand_ins;
}

namespace {

// The stand-ins have these numbers too.
constexpr uint64_t ASKING = 0x73796e63666f6c64, POISON = 0xfff7a5a5fff7a5a5;
enum { ADD, MIN, MAX, OPERATION = 3, SIGNED = 4, REAL = 8, RELEASES = 16, ACQUIRES = 32 };

// The answer is the values of the lanes from `first` to before `end`, combined.
struct request {
    uint64_t state, width, first, end, how, value;
};

template <typename Number> uint64_t combine_as(uint64_t how, uint64_t left, uint64_t right) {
    Number one, other;
    memcpy(&one, &left, sizeof one);
    memcpy(&other, &right, sizeof other);
    one = how == ADD ? one + other : how == MIN ? std::min(one, other) : std::max(one, other);
    memcpy(&left, &one, sizeof one);
    return left;
}

uint64_t combine(uint64_t how, uint64_t left, uint64_t right) {
    if (how & REAL)
        return combine_as<double>(how & OPERATION, left, right);
    return how & SIGNED && how & OPERATION ? combine_as<int64_t>(how & OPERATION, left, right)
                                           : combine_as<uint64_t>(how & OPERATION, left, right);
}

class lanes : public Plugin {
  public:
    explicit lanes(const Context *context) : Plugin(context), races(context) {}

    bool isThreadSafe() const override { return false; }

    void kernelBegin(const KernelInvocation *begun) override {
        invocation = const_cast<KernelInvocation *>(begun);
        seeks_races = syncfold_has_stand_ins && getenv("OCLGRIND_DATA_RACES");
        races.begin_launch();
        if (seeks_races)
            m_context->notifyMessage(INFO, LANES_MARK);
    }

    void workGroupBegin(const WorkGroup *begun) override {
        group = begun;
        waiting.assign(group->getGroupSize().x, nullptr);
        races.begin_group(waiting.size());
    }

    void workGroupBarrier(const WorkGroup *, uint32_t flags) override {
        races.pass_barrier(flags & CLK_LOCAL_MEM_FENCE, flags & CLK_GLOBAL_MEM_FENCE);
    }

    void memoryLoad(const Memory *memory, const WorkItem *item, size_t address,
                    size_t size) override {
        note(memory, item, address, size, false, false, true);
    }

    void memoryStore(const Memory *memory, const WorkItem *item, size_t address, size_t size,
                     const uint8_t *data) override {
        if (!syncfold_has_stand_ins || !memory->isAddressValid(address, size))
            return;
        note(memory, item, address, size, true, false,
             memcmp(memory->getPointer(address), data, size) != 0);
        if (size == sizeof ASKING && memcmp(data, &ASKING, size) == 0 &&
            memory->getAddressSpace() == AddrSpacePrivate &&
            memory->isAddressValid(address, sizeof(request)))
            fresh = static_cast<request *>(memory->getPointer(address));
    }

    void memoryAtomicLoad(const Memory *memory, const WorkItem *item, AtomicOp, size_t address,
                          size_t size) override {
        note(memory, item, address, size, true, true, true);
    }

    void instructionExecuted(const WorkItem *item, const llvm::Instruction *,
                             const TypedValue &) override {
        if (!syncfold_has_stand_ins)
            return;
        size_t own = item->getLocalID().x;
        if (fresh)
            arrive(own, std::exchange(fresh, nullptr));
        if (waiting[own] && !switch_from(own))
            report_divergence(item);
    }

  private:
    race_finder races;
    bool seeks_races = false;
    KernelInvocation *invocation = nullptr;
    const WorkGroup *group = nullptr;
    std::vector<request *> waiting; // for each work-item
    request *fresh = nullptr;       // whose store has yet to happen

    void note(const Memory *memory, const WorkItem *item, size_t address, size_t size, bool writes,
              bool is_atomic, bool changes) {
        unsigned space = memory->getAddressSpace();
        if (seeks_races && space != AddrSpacePrivate && memory->isAddressValid(address, size))
            races.note({item->getCurrentInstruction(), item->getLocalID().x, writes, is_atomic},
                       space == AddrSpaceLocal, address, size, changes);
    }

    std::pair<size_t, size_t> lanes_of(size_t item) const {
        size_t width = std::max<size_t>(waiting[item]->width, 1), first = item / width * width;
        return {first, std::min(first + width, waiting.size())};
    }

    size_t present_with(size_t item) const {
        auto [first, end] = lanes_of(item);
        return std::count_if(
            &waiting[first], &waiting[first] + (end - first),
            [&](const request *other) { return other && other->width == waiting[item]->width; });
    }

    void arrive(size_t item, request *own) {
        if (own->how & (RELEASES | ACQUIRES)) {
            races.order(item, own->how & RELEASES, own->how & ACQUIRES);
            own->state = 0;
            return;
        }
        waiting[item] = own;
        auto [first, end] = lanes_of(item);
        if (present_with(item) == end - first)
            answer(first, end);
    }

    void answer(size_t first, size_t end) {
        std::vector<uint64_t> values;
        for (size_t i = first; i < end; i++)
            values.push_back(waiting[i] ? waiting[i]->value : POISON);
        for (size_t i = first; i < end; i++) {
            request *own = std::exchange(waiting[i], nullptr);
            if (!own)
                continue;
            own->value = own->first < values.size() ? values[own->first] : POISON;
            for (size_t lane = own->first + 1; lane < std::min<size_t>(own->end, values.size());
                 lane++)
                own->value = combine(own->how, own->value, values[lane]);
            own->state = 0;
        }
        races.meet(first, end);
    }

    // False if no other work-item can run.
    bool switch_from(size_t own) {
        for (size_t step = 1; step < waiting.size(); step++) {
            size_t other = (own + step) % waiting.size();
            const WorkItem *item = group->getWorkItem({other, 0, 0});
            if (!waiting[other] && item->getState() == WorkItem::READY)
                return invocation->switchWorkItem(item->getGlobalID());
        }
        return false;
    }

    // The user's call lies under that of the stand-in.
    void report_divergence(const WorkItem *item) {
        size_t own = item->getLocalID().x;
        auto [first, end] = lanes_of(own);
        std::stack<const llvm::Instruction *> calls = item->getCallStack();
        if (calls.size() > 1)
            calls.pop();
        Context::Message message(ERROR, m_context);
        message << "Work-item divergence at a collective call" << std::endl
                << Context::Message::INDENT << "Only " << present_with(own) << " out of "
                << end - first << " work-items made it" << std::endl
                << (calls.empty() ? item->getCurrentInstruction() : calls.top()) << std::endl;
        message.send();
        answer(first, end);
    }
};

std::map<Context *, lanes> plugins;

} // namespace

extern "C" bool initializePlugins(Context *context) {
    context->registerPlugin(&plugins.try_emplace(context, context).first->second);
    return true;
}

extern "C" void releasePlugins(Context *context) {
    context->unregisterPlugin(&plugins.at(context));
    plugins.erase(context);
}
