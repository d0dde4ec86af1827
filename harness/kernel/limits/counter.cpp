// An Oclgrind plugin that passes a kernel's accesses and barriers on to counting.c.
#include <oclgrind/Context.h>
#include <oclgrind/Memory.h>
#include <oclgrind/Plugin.h>
#include <oclgrind/WorkGroup.h>
#include <oclgrind/WorkItem.h>

#include "harness/kernel/limits/counter.h"

using namespace oclgrind;

extern "C" {
counter_listener *syncfold_counter_listener;
}

namespace {

class counter : public Plugin {
  public:
    using Plugin::Plugin;

    bool isThreadSafe() const override { return false; }

    void kernelEnd(const KernelInvocation *) override {
        calls.clear();
        tell(COUNTER_LAUNCH_ENDS);
    }

    void workGroupBegin(const WorkGroup *group) override {
        Size3 size = group->getGroupSize();
        group_size = size.x * size.y * size.z;
        tell(COUNTER_GROUP_BEGINS, group_size);
    }

    void workGroupComplete(const WorkGroup *) override { tell(COUNTER_GROUP_ENDS); }

    void workGroupBarrier(const WorkGroup *, uint32_t) override {
        copied = 0;
        tell(COUNTER_BARRIER);
    }

    void memoryLoad(const Memory *memory, const WorkItem *item, size_t address,
                    size_t size) override {
        tell_access(COUNTER_ACCESS, memory, item, address, size);
    }

    void memoryStore(const Memory *memory, const WorkItem *item, size_t address, size_t size,
                     const uint8_t *) override {
        tell_access(COUNTER_ACCESS, memory, item, address, size);
    }

    void memoryAtomicLoad(const Memory *memory, const WorkItem *item, AtomicOp, size_t address,
                          size_t size) override {
        tell_access(COUNTER_ATOMIC, memory, item, address, size);
    }

    // The work-items take the elements of an asynchronous copy in turn.
    void memoryLoad(const Memory *memory, const WorkGroup *, size_t address, size_t size) override {
        tell_copy(memory, address, size);
    }

    void memoryStore(const Memory *memory, const WorkGroup *, size_t address, size_t size,
                     const uint8_t *) override {
        tell_copy(memory, address, size);
        copied++;
    }

    void instructionExecuted(const WorkItem *item, const llvm::Instruction *instruction,
                             const TypedValue &result) override {
        if (syncfold_counter_listener && !result.size && is_fence(instruction))
            tell(COUNTER_FENCE, item->getLocalID().x);
    }

  private:
    size_t group_size = 1, copied = 0;
    std::unordered_map<const llvm::Instruction *, bool> calls;

    // From its text, so that the plugin builds without LLVM's headers.
    bool is_fence(const llvm::Instruction *instruction) {
        auto [entry, is_new] = calls.emplace(instruction, false);
        if (is_new) {
            std::ostringstream text;
            dumpInstruction(text, instruction);
            entry->second = text.str().find("mem_fencej(") != std::string::npos;
        }
        return entry->second;
    }

    static void tell(const counter_event &event) {
        if (syncfold_counter_listener)
            syncfold_counter_listener(&event);
    }

    static void tell(counter_event_kind kind, size_t item = 0) {
        tell({kind, item, nullptr, 0, 0, false});
    }

    static void tell_access(counter_event_kind kind, const Memory *memory, const WorkItem *item,
                            size_t address, size_t size) {
        unsigned space = memory->getAddressSpace();
        if (space != AddrSpacePrivate)
            tell({kind, item->getLocalID().x, item->getCurrentInstruction(), address, size,
                  space == AddrSpaceLocal});
    }

    void tell_copy(const Memory *memory, size_t address, size_t size) const {
        tell({COUNTER_ACCESS, copied % group_size, memory, address, size,
              memory->getAddressSpace() == AddrSpaceLocal});
    }
};

std::map<Context *, counter> counters;

} // namespace

extern "C" bool initializePlugins(Context *context) {
    context->registerPlugin(&counters.try_emplace(context, context).first->second);
    return true;
}

extern "C" void releasePlugins(Context *context) {
    context->unregisterPlugin(&counters.at(context));
    counters.erase(context);
}
