// The races of a kernel with stand-ins. Groups run one after the other, so one clock dates all.
#pragma once

#include <oclgrind/Context.h>
#include <oclgrind/Memory.h>

#include "harness/kernel/lanes/agreed.h"

#include <algorithm>

class race_finder {
  public:
    struct access {
        const llvm::Instruction *instruction;
        size_t item;
        bool writes, is_atomic;
        size_t group = 0, time = 0;
    };

    explicit race_finder(const oclgrind::Context *context) : context(context) {}

    void begin_launch() {
        words[false].clear();
        groups.clear();
        reported.clear();
    }

    void begin_group(size_t size) {
        words[true].clear();
        groups.emplace_back().items.resize(size);
    }

    void pass_barrier(bool fences_local, bool fences_global) {
        group &own = groups.back();
        own.fenced[true] = fences_local ? ++now : own.fenced[true];
        own.fenced[false] = fences_global ? ++now : own.fenced[false];
        for (const work_item &item : own.items)
            own.has_acquired |= item.has_acquired;
    }

    void meet(size_t first, size_t end) {
        group &own = groups.back();
        if (end - first == own.items.size())
            return pass_barrier(true, true);
        now++;
        for (size_t i = first; i < end; i++)
            own.items[i].met = {now, first, end};
    }

    // A release takes effect with the group's next atomic in global memory.
    void order(size_t item, bool releases, bool acquires) {
        group &own = groups.back();
        own.items[item].has_acquired |= acquires && own.has_made_atomic;
        if (!releases)
            return;
        own.items[item].released = ++now;
        own.released = own.fenced[false];
        own.releasers.push_back(item);
    }

    // Writes of the value that is there already count as none, as in Oclgrind's own search.
    void note(access own, bool is_local, size_t address, size_t size, bool changes) {
        own.group = groups.size() - 1;
        own.time = ++now;
        size_t step = size % 4 ? 1 : 4;
        for (size_t at = address; at < address + size; at += step) {
            std::vector<access> &earlier = words[is_local][at];
            for (const access &other : earlier)
                if ((changes || !other.writes || !own.writes) && race(own, other, is_local))
                    report(own, other, is_local);
            remember(earlier, own, is_local);
        }
        if (own.is_atomic && !is_local)
            publish();
    }

  private:
    struct work_item {
        struct {
            size_t time, first, end;
        } met{};
        size_t released = 0, published = 0;
        bool has_acquired = false;
    };

    struct group {
        std::vector<work_item> items;
        std::vector<size_t> releasers;
        size_t fenced[2] = {}; // global and local memory
        size_t released = 0, published = 0;
        bool has_made_atomic = false, has_acquired = false;
    };

    const oclgrind::Context *context;
    size_t now = 0;
    std::vector<group> groups;
    std::unordered_map<size_t, std::vector<access>> words[2];
    std::set<std::pair<const llvm::Instruction *, const llvm::Instruction *>> reported;

    void publish() {
        group &own = groups.back();
        own.has_made_atomic = true;
        own.published = own.released;
        for (size_t item : own.releasers)
            own.items[item].published = own.items[item].released;
        own.releasers.clear();
    }

    bool is_ordered(const access &own, const access &other, bool is_local) const {
        const group &here = groups.back(), &there = groups[other.group];
        const work_item &item = here.items[own.item];
        if (other.group != own.group)
            return (here.has_acquired || item.has_acquired) &&
                   other.time < std::max(there.published, there.items[other.item].published);
        return other.item == own.item || other.time < here.fenced[is_local] ||
               (other.time < item.met.time && other.item >= item.met.first &&
                other.item < item.met.end);
    }

    bool race(const access &own, const access &other, bool is_local) const {
        return (own.writes || other.writes) && !(own.is_atomic && other.is_atomic) &&
               !is_ordered(own, other, is_local);
    }

    // One access stands for an earlier one of its kind that happens before it.
    void remember(std::vector<access> &earlier, const access &own, bool is_local) const {
        enum { MOST_REMEMBERED = 64 };
        auto is_covered = [&](const access &other) {
            return other.writes == own.writes && other.is_atomic == own.is_atomic &&
                   is_ordered(own, other, is_local);
        };
        earlier.erase(std::remove_if(earlier.begin(), earlier.end(), is_covered), earlier.end());
        if (earlier.size() == MOST_REMEMBERED)
            earlier.erase(earlier.begin() + MOST_REMEMBERED / 2);
        earlier.push_back(own);
    }

    // In the form of Oclgrind's own reports.
    void report(const access &own, const access &other, bool is_local) {
        if (!reported.insert(std::minmax(own.instruction, other.instruction)).second)
            return;
        oclgrind::Context::Message message(oclgrind::ERROR, context);
        message << LANES_MARK << (own.writes && other.writes ? "Write-write" : "Read-write")
                << " data race at " << (is_local ? "local" : "global") << " memory" << std::endl
                << oclgrind::Context::Message::INDENT;
        for (const access &party : {own, other})
            message << "Entity: Local(" << party.item << ") Group(" << party.group << ")"
                    << std::endl
                    << party.instruction << std::endl;
        message.send();
    }
};
