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
        tell_access(COUNTER_ACCESS, {memory, address, size, false}, item);
    }

    void memoryStore(const Memory *memory, const WorkItem *item, size_t address, size_t size,
                     const uint8_t *) override {
        tell_access(COUNTER_ACCESS, {memory, address, size, true}, item);
    }

    void memoryAtomicLoad(const Memory *memory, const WorkItem *item, AtomicOp, size_t address,
                          size_t size) override {
        tell_access(COUNTER_ATOMIC, {memory, address, size, false}, item);
    }

    // The work-items take the elements of an asynchronous copy in turn.
    void memoryLoad(const Memory *memory, const WorkGroup *, size_t address, size_t size) override {
        tell(COUNTER_ACCESS, {memory, address, size, false}, copied % group_size, memory);
    }

    void memoryStore(const Memory *memory, const WorkGroup *, size_t address, size_t size,
                     const uint8_t *) override {
        tell(COUNTER_ACCESS, {memory, address, size, true}, copied++ % group_size, memory);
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
        tell({kind, item, nullptr, 0, 0, false, false, 0, 0});
    }

    struct access {
        const Memory *memory;
        size_t address, size;
        bool writes;
    };

    static void tell(counter_event_kind kind, access own, size_t item, const void *instruction) {
        size_t offset = own.memory->extractOffset(own.address);
        bool has_buffer = own.memory->isAddressValid(own.address - offset);
        tell({kind, item, instruction, own.address, own.size,
              own.memory->getAddressSpace() == AddrSpaceLocal, own.writes, offset,
              has_buffer ? own.memory->getBuffer(own.address)->size : 0});
    }

    static void tell_access(counter_event_kind kind, access own, const WorkItem *item) {
        if (own.memory->getAddressSpace() != AddrSpacePrivate)
            tell(kind, own, item->getLocalID().x, item->getCurrentInstruction());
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
