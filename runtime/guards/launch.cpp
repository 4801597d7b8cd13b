// Evaluating a kernel's preconditions against the arguments of a launch.
#include "guards/bounds.hpp"
#include "guards/formulas.hpp"
#include "guards/guards.hpp"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <mutex>

namespace sheath::runtime::guards {
namespace {

/// The values of `SHEATH_GUARDS`.
enum class mode { usual = -1, checked, explain, tolerant };
std::atomic<mode> chosen_mode{mode::usual};

/// The addresses that the fast variant may reach through a pointer.
struct span_of_bytes {
  std::uintptr_t begin, end;
  bool is_written;
};

class launch_facts {
public:
  explicit launch_facts(const command &launch) : code_(*launch.code->code), guards_(*code_.guarded), launch_(launch) {
    evaluate({guards_.formulas, guards_.formula_count}, launch.payload, launch.shape, values_);
    for (std::size_t index = 0; index < guards_.pointer_count; ++index)
      limits[index] = bounds_of(launch, guards_.pointers[index], address(index), values_);
  }

  /// Why the fast variant cannot run, or null. `culprit` becomes the pointer that is at fault, if one is.
  const char *obstacle(std::uint32_t premises, bool is_cuda, std::size_t &culprit) {
    if (values_[guards_.precondition] != 1)
      return "its sizes or its geometry are not those that the proof covers";
    for (culprit = 0; culprit < guards_.pointer_count; ++culprit) {
      const abi::guarded_pointer &pointer = guards_.pointers[culprit];
      if (!has_room(culprit, pointer.reach_before, pointer.reach_after))
        return "the proof needs more room for";
      if (is_cuda && !has_short_indices(culprit))
        return "32 bits cannot count the elements of";
      if ((premises & abi::leading) != 0 && pointer.is_indexed != 0 && limits[culprit].elements_before != 0)
        return "there are elements before";
      if ((premises & abi::aligned) != 0 && pointer.is_aligned != 0 && address(culprit) % abi::separate_alignment != 0)
        return "there is no alignment to 16 bytes for";
      reached_[culprit] = reach_of(culprit);
      if ((premises & abi::separate) != 0 && !is_separate(culprit))
        return "another pointer may overlap";
    }
    return nullptr;
  }

  bool suits_tolerant_variant() const {
    bool suits = guards_.cuda_tolerant_name != nullptr && values_[guards_.sure_precondition] == 1;
    for (std::size_t index = 0; suits && index < guards_.pointer_count; ++index)
      suits = has_room(index, guards_.pointers[index].sure_before, guards_.pointers[index].sure_after) &&
              has_short_indices(index);
    return suits;
  }

  abi::bounds limits[abi::max_guarded_pointers];

private:
  const abi::argument &argument(std::size_t index) const { return code_.arguments[guards_.pointers[index].argument]; }
  abi::access use(std::size_t index) const { return argument(index).use; }

  std::uintptr_t address(std::size_t index) const {
    std::uintptr_t value = 0;
    std::memcpy(&value, static_cast<const char *>(launch_.payload) + argument(index).offset, sizeof value);
    return value;
  }

  /// In bytes before and after a pointer.
  std::pair<std::int64_t, std::int64_t> room(std::size_t index) const {
    const std::int64_t before = limits[index].size != 0 ? static_cast<std::int64_t>(limits[index].before) : 0;
    return {before, static_cast<std::int64_t>(limits[index].size) - before};
  }
  std::int64_t bytes(std::uint32_t formula) const { return std::max<std::int64_t>(values_[formula], 0); }

  /// False if an access that has no check, and reaches as far as these formulas say, could leave the pointer's bounds.
  bool has_room(std::size_t index, std::uint32_t before, std::uint32_t after) const {
    const auto [room_before, room_after] = room(index);
    return values_[before] != abi::too_large && values_[after] != abi::too_large && bytes(before) <= room_before &&
           (bytes(after) <= room_after || (bytes(before) == 0 && bytes(after) == 0));
  }

  bool has_short_indices(std::size_t index) const {
    const std::int64_t before = limits[index].elements_before, after = limits[index].elements_after;
    return guards_.pointers[index].is_indexed == 0 ||
           (before <= INT32_MAX - abi::index_margin && after <= std::int64_t{1} << 31);
  }

  span_of_bytes reach_of(std::size_t index) const {
    const abi::guarded_pointer &pointer = guards_.pointers[index];
    const auto [before, after] =
        pointer.is_proved != 0 ? std::pair(bytes(pointer.reach_before), bytes(pointer.reach_after)) : room(index);
    const std::uintptr_t at = address(index);
    return {at - std::min<std::uintptr_t>(at, before), at + after, use(index) == abi::access::write};
  }

  /// From the pointers before it.
  bool is_separate(std::size_t index) const {
    const span_of_bytes &own = reached_[index];
    for (std::size_t other = 0; other < index && use(index) != abi::access::none; ++other)
      if (use(other) != abi::access::none && (own.is_written || reached_[other].is_written) &&
          std::max(own.begin, reached_[other].begin) < std::min(own.end, reached_[other].end))
        return false;
    return true;
  }

  const abi::kernel &code_;
  const abi::guards &guards_;
  const command &launch_;
  std::int64_t values_[abi::max_formulas];
  span_of_bytes reached_[abi::max_guarded_pointers];
};

[[gnu::cold]] void explain(const command &launch, const char *obstacle, std::size_t culprit) {
  const abi::kernel &code = *launch.code->code;
  const bool is_named = culprit < code.guarded->pointer_count && code.guarded->regions != nullptr;
  std::fprintf(stderr, "sheath: kernel %s runs its %s: %s %s\n", code.source_name,
               launch.is_tolerable ? "tolerant variant" : "fall-back", obstacle,
               is_named ? code.guarded->regions[culprit].name : "");
}

} // namespace

status prepare(device &on) {
  int asked = -1;
  SHEATH_TRY(read_setting("SHEATH_GUARDS", {"checked", "explain", "tolerant"}, asked));
  chosen_mode = static_cast<mode>(asked);

  static std::mutex first_use;
  const std::scoped_lock lock(first_use);
  if (on.failed_check != nullptr)
    return status::success;
  allocation request{nullptr, sizeof(abi::failed_check), memory_kind::host, &on, nullptr};
  void *block = nullptr;
  SHEATH_TRY(on.allocate(request, 0, block));
  on.failed_check = new (request.start) abi::failed_check{};
  return status::success;
}

guarded_launch::guarded_launch(const device &on, const command &launch) : work(launch) {
  const abi::kernel &code = *launch.code->code;
  const abi::guards &guards = *code.guarded;
  launch_facts facts(launch);
  std::size_t culprit = guards.pointer_count;
  const bool is_cuda = on.info.kind == backend::cuda;
  const char *obstacle = facts.obstacle(is_cuda ? guards.cuda_premises : 0, is_cuda, culprit);
  const mode asked = chosen_mode.load(std::memory_order_relaxed);
  work.is_fast = obstacle == nullptr && asked != mode::checked && asked != mode::tolerant;
  work.is_tolerable = is_cuda && asked != mode::checked && facts.suits_tolerant_variant();
  if (obstacle != nullptr && asked == mode::explain)
    explain(work, obstacle, culprit);
  if (guards.header_offset == 0)
    return;

  const abi::guard_header header{on.failed_check, &code};
  std::memcpy(payload_, launch.payload, launch.payload_size);
  std::memcpy(payload_ + guards.header_offset, &header, sizeof header);
  std::memcpy(payload_ + guards.header_offset + sizeof header, facts.limits,
              guards.pointer_count * sizeof(abi::bounds));
  work.payload = payload_;
  work.payload_size = abi::payload_size(code);
}

} // namespace sheath::runtime::guards
