// Finds the accesses of a run that nothing orders. It may miss a race, but what it reports is one.
#pragma once

#include "verify/run/memory.hpp"

namespace sheath::verify::run {

/// Whoever touches memory: a work-item, or an asynchronous copy.
struct agent {
  work_item item{};
  std::uint32_t group = 0; ///< among those that run
  std::uint32_t rank = 0;  ///< in its group
  bool is_copy = false;
  bool is_complete = false; ///< a copy that its group has waited for
  /// For each lane of its sub-group, the time before which sub-group barriers put that lane's accesses before its own.
  std::vector<std::uint32_t> seen{};
};

struct access {
  std::uint32_t by = 0; ///< an index into `race_detector::agents`
  const llvm::Instruction *instruction = nullptr;
  bool writes = false;
  value stored{};
};

class race_detector {
public:
  using reporter = llvm::function_ref<void(const fault &)>;

  race_detector(memory &watched, std::size_t groups) : memory_(watched), groups_(groups) {}

  std::deque<agent> agents;

  void note_access(const access &made, address place, unsigned bytes, reporter report);
  void note_barrier(std::uint32_t group, unsigned fences);
  void note_grid_barrier() { grid_barrier_ = ++now_; }
  void note_sub_group_barrier(llvm::ArrayRef<std::uint32_t> members);
  void note_fence(std::uint32_t group) { groups_[group].has_fenced = true; }

  bool is_full() const { return records_.size() > most_records; }

private:
  static constexpr std::size_t most_records = 1 << 22;

  /// An access to some bytes of one word.
  struct record {
    const llvm::Instruction *instruction = nullptr;
    std::uint32_t by = 0;
    std::uint32_t time = 0;
    std::uint32_t stored = 0; ///< with each byte where it is in the word
    std::uint32_t next = 0;   ///< the word's next older record, counting from 1
    std::uint8_t bytes = 0;   ///< a bit for each
    bool writes = false;
    bool has_one_value = false;
    bool is_release = false;
  };

  /// The times of a group's latest synchronisations.
  struct group_state {
    std::uint32_t local_barrier = 0;
    std::uint32_t global_barrier = 0;
    std::uint32_t release = 0;
    std::uint32_t acquire = 0;
    bool has_fenced = false;
  };

  bool is_ordered(const record &earlier, const record &later, sharing space) const;
  bool are_atomic_together(const record &a, const record &b) const;
  void note_word(record made, address word, reporter report);
  fault race_between(const record &earlier, const record &later, address word) const;

  memory &memory_;
  std::vector<group_state> groups_;
  std::vector<record> records_;
  std::uint32_t now_ = 0;
  std::uint32_t grid_barrier_ = 0;
};

} // namespace sheath::verify::run
