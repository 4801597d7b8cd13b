// Runs some groups of a launch. Whatever it does is the start of a schedule that a device may choose, so a work-item
// that meets something which cannot be run just goes no further.
#pragma once

#include "verify/run/races.hpp"

namespace sheath::verify::run {

class machine {
public:
  machine(const ir::kernel &kernel, const witness &candidate);

  std::optional<fault> run();

private:
  enum class status { ready, waiting, returned, stuck };

  /// Its number is that of its agent.
  struct item {
    std::uint32_t number = 0;
    status state = status::ready;
    std::uint32_t next = 0; ///< the operation that it runs next, or waits at
    std::uint32_t group_calls = 0;
    std::vector<value> frame{}; ///< empty before it starts and after it returns
  };

  /// A copy or a wait, as the first work-item of its group made it.
  struct group_call {
    std::uint32_t by = 0;
    llvm::SmallVector<std::uint64_t, 7> arguments{};
    std::uint32_t agent = 0; ///< of a copy
    std::uint64_t event = 0;
  };

  // machine.cpp: one work-item.
  void pass_arguments(const ir::kernel &kernel);
  void advance(item &running);
  /// Each of these gives the work-item's state after the operation.
  status execute(item &running, const operation &step);
  status call_builtin(item &running, const operation &step);
  void note(const fault &found);

  // accesses.cpp. A failed access gives nothing.
  std::optional<value> touch(const access &made, const value &pointer, std::int64_t offset, scalar_type type);
  status access_memory(item &running, const operation &step);
  bool copy(std::uint32_t agent, const operation &step, const value &to, const value &from, std::uint64_t bytes);
  status call_as_group(item &running, const operation &step);
  bool start_copy(group_call &made, const operation &step, llvm::ArrayRef<value> given);

  // schedule.cpp: work-items together.
  bool release_group(llvm::MutableArrayRef<item> group);
  bool release_sub_group(llvm::MutableArrayRef<item> lanes, bool accepts_absence);
  bool release_launch();
  bool find_divergence(llvm::ArrayRef<item> team, ir::builtin which);
  const operation &operation_of(const item &waiting) const { return code_.operations[waiting.next]; }
  bool waits_at(const item &each, ir::builtin which) const;
  const value &operand_of(const item &waiting, unsigned index) const;
  void resume(item &waiting, value result);
  void note_divergence(const item &waiting, const item &other);

  const witness &witness_;
  llvm::DataLayout layout_;
  memory memory_;
  code code_;
  std::vector<std::array<std::uint32_t, 3>> groups_;
  race_detector races_;
  std::uint32_t group_size_;
  std::vector<item> items_;                          ///< group by group
  std::vector<std::vector<group_call>> group_calls_; ///< for each group
  std::vector<value> moved_;
  llvm::DenseMap<slot, std::uint64_t> others_; ///< what each `__other_int` was first given

  std::int64_t steps_left_;
  std::optional<fault> found_;
  int found_merit_ = -1;
  bool breaks_annotation_ = false;
};

} // namespace sheath::verify::run
