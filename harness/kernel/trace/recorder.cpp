// An Oclgrind plugin that writes down what kernels do, in the lines that recording.c reads.
//
// It learns the variables' names from the instructions' text, so that it builds without LLVM's
// headers.
#include <oclgrind/Context.h>
#include <oclgrind/KernelInvocation.h>
#include <oclgrind/Memory.h>
#include <oclgrind/Plugin.h>
#include <oclgrind/WorkGroup.h>
#include <oclgrind/WorkItem.h>

#include "harness/kernel/trace/recorder.h"

#include <fstream>
#include <optional>
#include <regex>

using namespace oclgrind;

namespace {

// What an instruction tells about the memory that a pointer points into.
struct naming {
    enum { NOTHING, ITS_RESULT, WHAT_IT_STORES } names = NOTHING;
    unsigned space = AddrSpacePrivate;
    std::string name;
};

std::string text_of(const llvm::Instruction *instruction) {
    std::ostringstream stream;
    dumpInstruction(stream, instruction);
    return stream.str();
}

std::string accessed_type(const std::string &text) {
    static const std::regex access(
        R"((?:= load|= call|^\s*store) [^,(]*?\b(float|double|i32|i64)\b)");
    std::smatch match;
    if (!std::regex_search(text, match, access))
        return "other";
    return match[1] == "float" ? "f32" : match[1] == "double" ? "f64" : match[1].str();
}

naming read_naming(const std::string &text) {
    static const std::regex private_array(R"(%(\w+) = alloca \[)");
    static const std::regex local_array(R"(= getelementptr .*addrspace\(3\)\S* @\w+\.(\w+))");
    static const std::regex parameter(R"(store [^,]*addrspace\((\d)\).* %(\w+)\.addr)");
    std::smatch match;
    if (std::regex_search(text, match, private_array))
        return {naming::ITS_RESULT, AddrSpacePrivate, match[1]};
    if (std::regex_search(text, match, local_array))
        return {naming::ITS_RESULT, AddrSpaceLocal, match[1]};
    if (std::regex_search(text, match, parameter))
        return {naming::WHAT_IT_STORES, unsigned(std::stoi(match[1])), match[2]};
    return {};
}

// LINE FILE
std::string source_in(const std::string &message) {
    static const std::regex source(R"(At line (\d+) (?:\(column \d+\) )?of (.*):\n)");
    std::smatch match;
    return std::regex_search(message, match, source) ? match.format("$1 $2") : "0";
}

struct instruction_facts {
    naming told;
    std::string type;
    bool prints;
    bool waits;
};

instruction_facts read_facts(const llvm::Instruction *instruction) {
    std::string text = text_of(instruction);
    return {read_naming(text), accessed_type(text), text.find("@printf(") != std::string::npos,
            text.find("barrierj") != std::string::npos};
}

class recorder : public Plugin {
  public:
    recorder(const Context *context, const char *path)
        : Plugin(context), out(path, std::ios::app) {}

    bool isThreadSafe() const override { return false; }

    void kernelBegin(const KernelInvocation *invocation) override {
        names.clear();
        facts.clear();
        sources.clear();
        // This comes back through log(), with the kernel's name.
        Context::Message message(INFO, m_context);
        message << "launch " << Context::Message::CURRENT_KERNEL << " "
                << invocation->getLocalSize().x;
        message.send();
    }

    void log(MessageType type, const char *message) override {
        std::string line(message, strcspn(message, "\n"));
        if (type == ERROR && !has_finding)
            write_line("finding " + line);
        else if (line.rfind("launch ", 0) == 0)
            write_line(line);
        else if (line == "source")
            latest_source = source_in(message);
        has_finding |= type == ERROR;
        // Oclgrind reports this before it lets the group pass.
        barrier_diverges |= line.find("divergence detected (barrier)") != std::string::npos;
    }

    void workGroupBarrier(const WorkGroup *group, uint32_t) override {
        write_source(latest_barrier);
        write_line("barrier " + std::to_string(group->getGroupIndex()) +
                   (barrier_diverges ? " divergent" : ""));
        barrier_diverges = false;
    }

    void memoryLoad(const Memory *memory, const WorkItem *item, size_t address,
                    size_t size) override {
        record_item("read", {memory, address, size}, item, item->getCurrentInstruction());
    }

    void memoryStore(const Memory *memory, const WorkItem *item, size_t address, size_t size,
                     const uint8_t *data) override {
        const naming &told = facts_of(item->getCurrentInstruction()).told;
        size_t pointer = 0;
        if (told.names == naming::WHAT_IT_STORES && size == sizeof pointer) {
            memcpy(&pointer, data, size);
            learn(item, told, pointer);
        }
        record_item("write", {memory, address, size}, item, item->getCurrentInstruction(), data);
    }

    // A group's asynchronous copy counts as its first work-item's.
    void memoryLoad(const Memory *memory, const WorkGroup *group, size_t address,
                    size_t size) override {
        record("read", {memory, address, size}, "other", group, 0);
    }

    void memoryStore(const Memory *memory, const WorkGroup *group, size_t address, size_t size,
                     const uint8_t *data) override {
        record("write", {memory, address, size}, "other", group, 0, data);
    }

    // Its outcome is in memory only when the instruction has ended.
    void memoryAtomicLoad(const Memory *memory, const WorkItem *, AtomicOp, size_t address,
                          size_t size) override {
        atomic = place{memory, address, size};
    }

    void instructionExecuted(const WorkItem *item, const llvm::Instruction *instruction,
                             const TypedValue &result) override {
        if (atomic)
            record_item("atomic", *atomic, item, instruction);
        atomic.reset();
        if (facts_of(instruction).waits)
            latest_barrier = instruction;
        const naming &told = facts_of(instruction).told;
        if (told.names == naming::ITS_RESULT)
            learn(item, told, result.getPointer());
    }

    void memoryDeallocated(const Memory *memory, size_t address) override {
        names.erase({memory, memory->extractBuffer(address)});
    }

    void workGroupComplete(const WorkGroup *) override {
        for (auto entry = names.begin(); entry != names.end();)
            entry = entry->first.first == m_context->getGlobalMemory() ? std::next(entry)
                                                                       : names.erase(entry);
    }

  private:
    struct place {
        const Memory *memory;
        size_t address;
        size_t size;
    };

    std::ofstream out;
    size_t lines = 0;
    bool has_finding = false;
    bool barrier_diverges = false;
    std::optional<place> atomic;
    std::map<const llvm::Instruction *, instruction_facts> facts;
    std::map<std::pair<const Memory *, size_t>, std::string> names;
    std::map<const llvm::Instruction *, std::string> sources;
    std::string latest_source;
    const llvm::Instruction *latest_barrier = nullptr;

    // Only a message tells an instruction's line. It comes back through log().
    void write_source(const llvm::Instruction *instruction) {
        if (!sources.count(instruction)) {
            Context::Message message(INFO, m_context);
            message << "source" << std::endl << instruction;
            message.send();
            sources[instruction] = latest_source;
        }
        out << "at " << sources[instruction] << '\n';
    }

    const instruction_facts &facts_of(const llvm::Instruction *instruction) {
        auto known = facts.find(instruction);
        if (known == facts.end())
            known = facts.emplace(instruction, read_facts(instruction)).first;
        return known->second;
    }

    // The first name stays: it is the kernel's own, not that of a function which it calls.
    void learn(const WorkItem *item, const naming &told, size_t pointer) {
        const Memory *memory = m_context->getGlobalMemory();
        if (told.space == AddrSpacePrivate)
            memory = item->getPrivateMemory();
        else if (told.space == AddrSpaceLocal)
            memory = item->getWorkGroup()->getLocalMemory();
        names.insert({{memory, memory->extractBuffer(pointer)}, told.name});
    }

    // The strings that printf reads are no part of the algorithm.
    void record_item(const char *kind, place where, const WorkItem *item,
                     const llvm::Instruction *instruction, const uint8_t *stored = nullptr) {
        const instruction_facts &known = facts_of(instruction);
        if (!known.prints)
            record(kind, where, known.type, item->getWorkGroup(), item->getLocalID().x, stored,
                   instruction);
    }

    // Oclgrind skips an access that is out of bounds, and reports it through log().
    void record(const char *kind, place where, const std::string &type, const WorkGroup *group,
                size_t item, const uint8_t *stored = nullptr,
                const llvm::Instruction *instruction = nullptr) {
        const Memory *memory = where.memory;
        size_t buffer = memory->extractBuffer(where.address);
        auto name = names.find({memory, buffer});
        bool is_private = memory->getAddressSpace() == AddrSpacePrivate;
        if ((is_private && (item != 0 || name == names.end())) ||
            !memory->isAddressValid(where.address, where.size))
            return;
        const char *space = getAddressSpaceName(memory->getAddressSpace());
        auto *bytes = stored ? stored : static_cast<uint8_t *>(memory->getPointer(where.address));
        std::ostringstream line;
        line << kind << ' ' << space << ' '
             << (name == names.end() ? space + std::to_string(buffer) : name->second) << ' ' << type
             << ' ' << buffer << ' ' << memory->extractOffset(where.address) << ' '
             << group->getGroupIndex() << ' ' << item << ' ' << std::hex << std::setfill('0');
        for (size_t i = 0; i < where.size; i++)
            line << std::setw(2) << unsigned(bytes[i]);
        write_source(instruction);
        write_line(line.str());
    }

    // Flushed, so that a crash leaves what came before it.
    void write_line(const std::string &line) {
        if (++lines > RECORDER_MOST_LINES)
            _Exit(RECORDER_FULL);
        out << line << std::endl;
    }
};

std::map<Context *, recorder *> recorders;

} // namespace

extern "C" bool initializePlugins(Context *context) {
    const char *path = getenv(RECORDER_VARIABLE);
    if (path)
        context->registerPlugin(recorders[context] = new recorder(context, path));
    return path != nullptr;
}

extern "C" void releasePlugins(Context *context) {
    context->unregisterPlugin(recorders[context]);
    delete recorders[context];
    recorders.erase(context);
}
