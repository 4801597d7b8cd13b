// The built-ins of <sheath/abi/builtins.hpp> in plain C++, with a fibre for each work-item. It shares no code with the
// back end, so the two can be compared.
#pragma once

#include <array>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <ucontext.h>
#include <vector>

class reference_group {
public:
  using extents = std::array<unsigned, 3>;

  /// What a kernel sees of the work-item that runs it.
  struct item {
    reference_group *group;
    unsigned number;

    unsigned local_id(unsigned axis) const { return coordinate(number, group->items_, axis); }
    unsigned local_size(unsigned axis) const { return group->items_[axis]; }
    unsigned group_id(unsigned axis) const { return coordinate(group->number_, group->groups_, axis); }
    unsigned group_count(unsigned axis) const { return group->groups_[axis]; }
    unsigned lane() const { return number % 32; }
    void add(unsigned *address, unsigned value) const { *address += value; }
    void barrier() const { group->wait({.kind = waiting::barrier}); }
    unsigned ballot(unsigned mask, bool vote) const { return group->wait({waiting::ballot, mask, vote}); }
    unsigned shuffle(unsigned mask, unsigned value, unsigned source) const {
      return group->wait({waiting::shuffle, mask, value, source});
    }
  };

  reference_group(extents groups, extents items)
      : groups_(groups), items_(items), fibres_(items[0] * items[1] * items[2]) {}

  void run(unsigned number, std::function<void(item)> kernel) {
    number_ = number;
    kernel_ = std::move(kernel);
    running_ = this;
    for (fibre &each : fibres_) {
      each.state = {};
      getcontext(&each.context);
      each.context.uc_stack = {.ss_sp = each.stack.data(), .ss_flags = 0, .ss_size = each.stack.size()};
      each.context.uc_link = &scheduler_;
      makecontext(&each.context, start, 0);
    }
    do {
      for (current_ = 0; current_ < fibres_.size(); ++current_)
        if (fibres_[current_].state.kind == waiting::nothing)
          swapcontext(&scheduler_, &fibres_[current_].context);
    } while (complete_collectives() || pass_barrier());
  }

private:
  enum class waiting { nothing, barrier, ballot, shuffle, returned };
  struct request {
    waiting kind = waiting::nothing;
    unsigned mask = 0;
    unsigned value = 0;
    unsigned source = 0;
  };
  struct fibre {
    ucontext_t context{};
    std::vector<char> stack = std::vector<char>(16 << 10);
    request state;
    unsigned result = 0;
  };

  static unsigned coordinate(unsigned number, const extents &sizes, unsigned axis) {
    for (unsigned lower = 0; lower < axis; ++lower)
      number /= sizes[lower];
    return number % sizes[axis];
  }

  static void start() {
    running_->kernel_({running_, running_->current_});
    running_->fibres_[running_->current_].state.kind = waiting::returned;
  }

  unsigned wait(const request &what) {
    fibre &own = fibres_[current_];
    own.state = what;
    swapcontext(&own.context, &scheduler_);
    return own.result;
  }

  /// Works out a work-item's result, if all the lanes that it names have come.
  bool has_partners(unsigned number) {
    fibre &own = fibres_[number];
    own.result = 0;
    for (unsigned lane = 0, other = number / 32 * 32; lane < 32 && other < fibres_.size(); ++lane, ++other) {
      const request &partner = fibres_[other].state;
      if ((own.state.mask >> lane & 1) == 0 || partner.kind == waiting::returned)
        continue;
      if (partner.kind != own.state.kind || partner.mask != own.state.mask)
        return false;
      if (own.state.kind == waiting::ballot)
        own.result |= partner.value << lane;
      else if (lane == own.state.source % 32)
        own.result = partner.value;
    }
    return true;
  }

  bool complete_collectives() {
    std::vector<unsigned> ready;
    for (unsigned number = 0; number < fibres_.size(); ++number) {
      const waiting kind = fibres_[number].state.kind;
      if ((kind == waiting::ballot || kind == waiting::shuffle) && has_partners(number))
        ready.push_back(number);
    }
    for (const unsigned number : ready)
      fibres_[number].state = {};
    return !ready.empty();
  }

  bool pass_barrier() {
    bool passed = false;
    for (fibre &each : fibres_) {
      if (each.state.kind == waiting::returned)
        continue;
      if (each.state.kind != waiting::barrier) {
        std::puts("the kernel deadlocks");
        std::abort();
      }
      each.state = {};
      passed = true;
    }
    return passed;
  }

  static inline reference_group *running_ = nullptr;
  extents groups_;
  extents items_;
  std::vector<fibre> fibres_;
  std::function<void(item)> kernel_;
  ucontext_t scheduler_{};
  unsigned number_ = 0;
  unsigned current_ = 0;
};
