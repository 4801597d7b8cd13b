// The work-items of a group run each statement together. One such schedule decides a launch: if it shows no race, every
// schedule computes the same values.
#include "kernel.hpp"

#include <algorithm>
#include <map>

namespace soundness {
namespace {

enum { race, divergence, bounds };

struct inputs {
  std::array<int, 2> items;
  std::array<int, 2> groups;
  std::int64_t n;
  int buffer; ///< the low two bits of each of its two elements
};

std::int64_t convert(std::int64_t value, type to) {
  switch (to) {
  case type::i8:
    return static_cast<std::int8_t>(value);
  case type::u8:
    return static_cast<std::uint8_t>(value);
  case type::i16:
    return static_cast<std::int16_t>(value);
  case type::i32:
    return static_cast<std::int32_t>(value);
  case type::u32:
    return static_cast<std::uint32_t>(value);
  default:
    return value;
  }
}

/// On two values of one type, which `word` holds. Signed results wrap.
template <typename word>
std::uint64_t calculate(op what, word a, word b) {
  const auto x = static_cast<std::uint64_t>(a);
  const auto y = static_cast<std::uint64_t>(b);
  switch (what) {
  case op::minimum:
    return std::min(a, b);
  case op::maximum:
    return std::max(a, b);
  case op::add:
    return x + y;
  case op::subtract:
    return x - y;
  case op::multiply:
    return x * y;
  case op::divide:
    return a / b;
  case op::remainder:
    return a % b;
  case op::bit_and:
    return x & y;
  case op::bit_or:
    return x | y;
  case op::bit_xor:
    return x ^ y;
  case op::shift_left:
    return x << y;
  case op::shift_right:
    return a >> y;
  case op::less:
    return a < b;
  case op::less_equal:
    return a <= b;
  case op::equal:
    return a == b;
  default:
    return a != b;
  }
}

struct work_item {
  int rank;
  std::vector<std::int64_t> variables;
};
using team = std::vector<work_item *>;

struct touch {
  int group, rank;
  int phase, warp_phase;
  const statement *by;
};

struct byte {
  std::uint8_t value = 0;
  bool is_written = false;
  std::vector<touch> touches{};
};

class launch_run {
public:
  launch_run(const kernel &code, const inputs &given) : code_(code), given_(given) {
    for (group_ = 0; group_ < given.groups[0] * given.groups[1] && !is_cut_short_; ++group_) {
      std::vector<work_item> items;
      items.reserve(group_size());
      team all;
      for (int rank = 0; rank < group_size(); ++rank)
        all.push_back(&items.emplace_back(rank, std::vector<std::int64_t>(code.variables.size())));
      team unused;
      run(code.body, all, unused, unused);
    }
  }

  bool reads_n = false;
  bool reads_buffer = false;

  truths outcome() const {
    const bool is_guess = is_cut_short_ || acts_on_unknown_;
    truths found;
    for (const int property : {race, divergence, bounds})
      found[property] = broken_[property] ? truth::broken : is_guess ? truth::open : truth::holds;
    if (broken_[bounds] && !broken_[race]) // two overruns may meet
      found[race] = truth::open;
    if (broken_[race] && has_fetched_) // another schedule fetches other values
      found[divergence] = found[bounds] = truth::open;
    return found;
  }

private:
  int group_size() const { return given_.items[0] * given_.items[1]; }

  std::int64_t value_of(const expression &e, const work_item &self) {
    const auto part = [&](int index) { return value_of(e.operands[index], self); };
    switch (e.what) {
    case op::constant:
      return e.value;
    case op::variable:
      return self.variables[e.value];
    case op::n:
      reads_n = true;
      return given_.n;
    case op::input:
      reads_buffer = true;
      return given_.buffer >> (2 * (part(0) & 1)) & 3;
    case op::local_id:
      return e.value == 0 ? self.rank % given_.items[0] : self.rank / given_.items[0];
    case op::local_size:
      return given_.items[e.value];
    case op::group_id:
      return e.value == 0 ? group_ % given_.groups[0] : group_ / given_.groups[0];
    case op::group_count:
      return given_.groups[e.value];
    case op::cast:
      return convert(part(0), e.result);
    case op::half:
      return static_cast<int>(static_cast<float>(part(0)) * 0.5F);
    case op::select:
      return convert(part(part(0) != 0 ? 1 : 2), e.result);
    case op::both:
      return part(0) != 0 && part(1) != 0;
    case op::either:
      return part(0) != 0 || part(1) != 0;
    default:
      break;
    }
    const type common =
        e.what < op::less ? e.result : std::max({type::i32, e.operands[0].result, e.operands[1].result});
    const std::int64_t a = convert(part(0), common);
    const std::int64_t b = convert(part(1), common);
    return convert(common == type::u64 ? calculate<std::uint64_t>(e.what, a, b) : calculate(e.what, a, b), e.result);
  }

  static bool conflict(const touch &a, const touch &b) {
    const auto reads = [](const touch &t) { return t.by->what == action::load || t.by->what == action::fetch; };
    if (reads(a) && reads(b))
      return false;
    if (a.by->what == action::atomic && b.by->what == action::atomic)
      return a.group != b.group && (a.by->is_group_scoped || b.by->is_group_scoped);
    if (a.group != b.group)
      return true;
    return a.rank != b.rank && a.phase == b.phase && (a.rank / 32 != b.rank / 32 || a.warp_phase == b.warp_phase);
  }

  void access(const statement &s, work_item &self) {
    const auto offset = static_cast<std::int64_t>(static_cast<std::uint64_t>(value_of(s.operands[0], self)) * s.width);
    const std::int64_t lengths[] = {INT64_MAX / 4, INT64_MAX / 4, code_.global_length, code_.shared_length, own_length};
    const bool is_inside = offset >= 0 && offset <= 4 * lengths[static_cast<int>(s.target)] - s.width;
    broken_[bounds] |= !is_inside;
    // No buffer is that long, so a proof may exclude the input or not.
    acts_on_unknown_ |= offset > std::int64_t{1} << 40 || (s.what == action::fetch && !is_inside);
    const std::uint64_t stored = s.what == action::store ? value_of(s.operands[1], self) : 0;
    const int owner = s.target == array::own ? group_ * 1024 + self.rank : s.target == array::shared ? group_ : 0;
    const touch now{group_, self.rank, s.target == array::shared ? local_phase_ : global_phase_, warp_phase_, &s};
    for (int index = 0; index < s.width && is_inside; ++index) {
      byte &cell = memory_[{s.target, owner, offset + index}];
      if (!broken_[race]) {
        broken_[race] = std::ranges::any_of(cell.touches, [&](const touch &other) { return conflict(other, now); });
        cell.touches.push_back(now);
      }
      if (s.what == action::fetch && index == 0) {
        has_fetched_ = true;
        acts_on_unknown_ |= !cell.is_written && s.target != array::own;
        self.variables[s.variable] = cell.value & 3;
      } else if (s.what == action::store) {
        cell.value = stored >> (8 * index);
        cell.is_written = true;
      } else if (s.what == action::atomic && index == 0) {
        ++cell.value; // only its low bits are ever fetched
      }
    }
  }

  void assign(int variable, const expression &value, const team &active) {
    for (work_item *each : active)
      each->variables[variable] = convert(value_of(value, *each), code_.variables[variable]);
  }

  static void join(team &into, team &from) {
    into.insert(into.end(), from.begin(), from.end());
    from.clear();
  }

  /// Takes those for whom the condition fails out of `active`.
  team split(team &active, const expression &condition) {
    const auto failed =
        std::ranges::stable_partition(active, [&](work_item *w) { return value_of(condition, *w) != 0; });
    team others(failed.begin(), failed.end());
    active.erase(failed.begin(), failed.end());
    return others;
  }

  void run_loop(const statement &s, team &active) {
    constexpr int most_rounds = 40;
    team left;
    assign(s.variable, s.operands[0], active);
    for (int round = 0; !active.empty() && !is_cut_short_; ++round) {
      team done = split(active, s.operands[1]);
      join(left, done);
      team skipping;
      run(s.body, active, left, skipping);
      join(active, skipping);
      assign(s.variable, s.operands[2], active);
      is_cut_short_ |= round == most_rounds;
    }
    join(active, left);
  }

  void run(const std::vector<statement> &body, team &active, team &left, team &skipping) {
    for (const statement &s : body) {
      if (active.empty() || is_cut_short_)
        return;
      switch (s.what) {
      case action::assign:
        assign(s.variable, s.operands[0], active);
        break;
      case action::branch: {
        team others = split(active, s.operands[0]);
        run(s.body, active, left, skipping);
        run(s.otherwise, others, left, skipping);
        join(active, others);
        break;
      }
      case action::loop:
        run_loop(s, active);
        break;
      case action::leave:
        join(left, active);
        break;
      case action::next:
        join(skipping, active);
        break;
      case action::finish:
        active.clear();
        break;
      case action::warp_barrier:
        ++warp_phase_;
        break;
      case action::barrier:
        if (std::ssize(active) != group_size())
          broken_[divergence] = is_cut_short_ = true;
        local_phase_ += (s.fences & local_fence) != 0 ? 1 : 0;
        global_phase_ += (s.fences & global_fence) != 0 ? 1 : 0;
        break;
      default:
        for (work_item *each : active)
          access(s, *each);
      }
    }
  }

  const kernel &code_;
  const inputs &given_;
  int group_ = 0;
  int local_phase_ = 0, global_phase_ = 0, warp_phase_ = 0;
  std::map<std::tuple<array, int, std::int64_t>, byte> memory_;
  std::array<bool, 3> broken_{};
  bool is_cut_short_ = false;
  bool has_fetched_ = false;
  bool acts_on_unknown_ = false; ///< on what memory held at the start
};

/// An input that a run never reads needs no other values.
void enumerate_launch(const kernel &code, inputs given, truths &worst) {
  bool reads_n = true;
  for (given.n = code.lowest_n; given.n <= code.highest_n && reads_n; ++given.n) {
    reads_n = false;
    bool reads_buffer = true;
    for (given.buffer = 0; given.buffer < 16 && reads_buffer; ++given.buffer) {
      const launch_run run(code, given);
      reads_n |= run.reads_n;
      reads_buffer = run.reads_buffer;
      std::ranges::transform(worst, run.outcome(), worst.begin(), [](truth a, truth b) { return std::max(a, b); });
    }
  }
}

} // namespace

truths enumerate(const kernel &code, const setting &launch) {
  truths worst{};
  for (int items = launch.is_symbolic ? 1 : launch.items[0]; items <= launch.items[0]; ++items)
    for (int groups = launch.is_symbolic ? 1 : launch.groups[0]; groups <= launch.groups[0]; ++groups)
      enumerate_launch(code, {{items, launch.items[1]}, {groups, launch.groups[1]}, 0, 0}, worst);
  return worst;
}

} // namespace soundness
