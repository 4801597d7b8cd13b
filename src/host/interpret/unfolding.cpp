// Loops that take several buffers in turn. One state for all their rounds would let each pointer point to any of them.
//
// Buffers that are swapped are back in their places after a few rounds, so those become one round of the model's loop,
// and what follows the loop is run once for each of them in which it can end. A short loop over an array of buffers is
// written out in full. Each copy has its own chain of calls, and so its own objects.
#include "host/comparison.hpp"
#include "host/interpret/interpreter.hpp"

#include <llvm/Support/SaveAndRestore.h>

namespace sheath::host {
namespace {

constexpr std::int64_t longest_period = 4;
constexpr std::int64_t most_rounds = 64, most_rounds_with_launches = 8;
/// How many copies of what follows a loop there may be, for another loop in there to make more.
constexpr std::size_t most_ways = 2;
/// The numbers of the copies of one statement: rounds start from 0.
constexpr std::int64_t first_period = most_rounds + 1, first_ending = first_period + longest_period + 1;

bool is_buffer_or_queue(const target &place) { return place.base->kind == storage::allocation || place.base->in_order; }

bool is_blurred(const pointer &address) {
  return !address.unknown && address.only() == nullptr && llvm::any_of(address.targets, is_buffer_or_queue);
}

/// How many calls have a choice of buffers or queues.
std::size_t count_blurred(llvm::ArrayRef<step> steps) {
  llvm::DenseSet<const clang::Stmt *> calls;
  for_each_step(steps, [&](const step &each) {
    const auto is_choice = [](const argument &passed) { return is_blurred(passed.address); };
    if (is_blurred(each.to.start) || is_blurred(each.from.start) || is_blurred(each.queue) ||
        (each.launch != nullptr && llvm::any_of(each.launch->arguments, is_choice)))
      calls.insert(each.node);
  });
  return calls.size();
}

/// How many buffers and queues are held at places that are not known, as after `cudaMalloc(&array[index], ...)`.
std::size_t count_strays(const state &now) {
  std::size_t count = 0;
  for (const auto &[which, bytes] : now.memory)
    count += which.earlier ? 0 : llvm::count_if(bytes->stray.targets, is_buffer_or_queue);
  return count;
}

/// The round in which a loop's own test ends it, if that compares a counter with a constant.
std::optional<std::int64_t> last_round_of(const step &loop, const clang::Expr *test,
                                          llvm::ArrayRef<progression> counters) {
  const auto branch =
      llvm::find_if(loop.body, [&](const step &each) { return each.kind == action::branch && each.node == test; });
  const auto order = branch == loop.body.end() ? std::nullopt : as_comparison(branch->value);
  const auto limit = order ? constant_of(order->high) : std::nullopt;
  if (!order || !limit || *limit < 0 || *limit >= 1 << 30 || order->low->type.bits < 32)
    return std::nullopt;
  for (const progression &each : counters)
    if (is_plainly(order->low, *each.symbol))
      return (std::max<std::int64_t>(*limit + (order->is_strict ? 0 : 1) - each.first, 0) + each.stride - 1) /
             each.stride;
  return std::nullopt;
}

/// How many rounds may be written out. That the heap is used beside a launch must still show as a loop.
std::int64_t room_for(llvm::ArrayRef<step> steps) {
  bool launches = false, uses_heap = false;
  for_each_step(steps, [&](const step &each) {
    launches |= each.launch != nullptr;
    uses_heap |= each.kind == action::allocate && each.to.start.targets.front().base->kind == storage::heap;
  });
  return !launches ? most_rounds : uses_heap ? 0 : most_rounds_with_launches;
}

} // namespace

/// One way to model a loop.
struct interpreter::unfolding {
  std::vector<destination> endings{};
  std::vector<step> steps{};
  state now{};
  std::map<unsigned, state> arrivals{};
  std::size_t blurred = 0;
};

void interpreter::as_copy(const clang::Stmt &node, std::int64_t number, action_body body) {
  const void *key = reinterpret_cast<const char *>(&node) + number;
  const llvm::SaveAndRestore own(here().chain,
                                 chains_.try_emplace({here().chain, &node, key}, chains_.size() + 1).first->second);
  body();
}

/// From where `start` left off, with `endings` as the ways out.
interpreter::unfolding interpreter::try_unfolding(const unfolding &start, std::vector<destination> endings,
                                                  action_body body) {
  now_ = start.now;
  arrivals_ = start.arrivals;
  unfolding made{std::move(endings), record(body), now_, arrivals_};
  made.blurred = count_blurred(made.steps);
  return made;
}

/// A loop each of whose rounds is one of the program's for each of `endings`.
void interpreter::repeat_in_turns(const clang::Stmt &loop, llvm::ArrayRef<destination> endings,
                                  llvm::ArrayRef<progression> counters, std::optional<std::int64_t> last_round,
                                  loop_round round) {
  const std::int64_t period = std::ssize(endings);
  as_copy(loop, first_period + period, [&] {
    repeat(&loop, [&] {
      for (const progression &each : counters) {
        const term **number = number_at(now_, each.where);
        const bool keeps_step = each.symbol->type.is_signed || llvm::isPowerOf2_64(period); // even if it wraps
        if (keeps_step && number != nullptr && *number != nullptr && (*number)->kind == op::symbol)
          residues_[*number] = {each.first % period, period};
      }
      for (std::int64_t turn = 0; turn < period; ++turn)
        as_copy(loop, turn, [&] { round(endings[turn], !last_round || *last_round % period == turn); });
    });
  });
}

/// Such as `counter % 2` or `(counter + 1) & 1`, where that is the same in each round of the model. Otherwise null.
const term *interpreter::residue_of(op operation, const term *number, const term *operand) {
  const std::int64_t given = constant_of(operand).value_or(0);
  const bool is_sum = number->kind == op::add && constant_of(number->operands[1]) >= 0;
  const auto known = residues_.find(is_sum ? number->operands[0] : number);
  if (known == residues_.end() || given < 1 || given > longest_period)
    return nullptr;
  const auto [residue, period] = known->second;
  const std::int64_t divisor = operation == op::remainder ? given : given + 1;
  const bool divides = operation == op::remainder || (operation == op::bit_and && llvm::isPowerOf2_64(divisor));
  if (!divides || period % divisor != 0)
    return nullptr;
  return terms_.constant((residue + (is_sum ? number->operands[1]->value % divisor : 0)) % divisor, number->type);
}

void interpreter::run_loop(const clang::Stmt &loop, const clang::Expr *test, loop_round round) {
  const destination after = new_destination();
  if (!unfolds_ || !now_.live) {
    repeat(&loop, [&] { round(after, true); });
    return land(after, &loop);
  }
  const open_block block = block_.running == &loop ? block_ : open_block{};
  const unfolding start{.now = now_, .arrivals = arrivals_};
  const std::size_t work_before = work_;
  std::vector<progression> counters;
  unfolding best = try_unfolding(start, {after}, [&] { counters = repeat(&loop, [&] { round(after, true); }); });
  std::erase_if(counters, [&](const progression &each) { return start.now.find(each.where.first) == nullptr; });
  const auto last_round = last_round_of(best.steps.back(), test, counters);
  const auto can_afford = [&, cost = work_ - work_before](std::int64_t rounds) {
    return work_ + cost * rounds < most_work / 16;
  };
  const std::int64_t room = room_for(best.steps);
  const bool loses_buffers =
      best.arrivals.contains(after.label) && count_strays(best.arrivals.at(after.label)) > count_strays(start.now);

  for (std::int64_t period = 2; period <= longest_period && best.blurred != 0 && can_afford(period); ++period) {
    std::vector<destination> endings(period);
    for (destination &each : endings)
      each = {++labels_, block.endings != nullptr ? block.depth : after.depth};
    unfolding tried =
        try_unfolding(start, endings, [&] { repeat_in_turns(loop, endings, counters, last_round, round); });
    if (tried.blurred < best.blurred)
      best = std::move(tried);
  }
  if ((best.blurred != 0 || loses_buffers) && last_round.value_or(0) <= room && can_afford(last_round.value_or(room))) {
    unfolding tried = try_unfolding(start, {after}, [&] {
      for (std::int64_t turn = 0; turn <= room && now_.live && !arrivals_.contains(after.label); ++turn)
        as_copy(loop, turn, [&] { round(after, true); });
    });
    if (room != 0 && !tried.now.live && tried.blurred < best.blurred + (loses_buffers ? 1 : 0))
      best = std::move(tried);
  }

  now_ = std::move(best.now);
  arrivals_ = std::move(best.arrivals);
  std::ranges::move(best.steps, std::back_inserter(*steps_));
  for (const destination &each : best.endings)
    if (best.endings.size() == 1 || block.endings == nullptr)
      land(each, &loop);
    else if (arrivals_.contains(each.label))
      block.endings->push_back(each);
}

/// The last statements of a block that has no labels, and began with `depth` objects to clean up.
void interpreter::execute_rest(llvm::ArrayRef<clang::Stmt *> statements, std::size_t depth) {
  while (!statements.empty()) {
    const clang::Stmt *next = statements.consume_front();
    std::vector<destination> endings;
    const llvm::SaveAndRestore open(block_,
                                    open_block{next, cleanups_.size(), ways_ <= most_ways ? &endings : nullptr});
    execute(next);
    if (endings.size() == 1)
      land(endings.front(), next);
    if (endings.size() <= 1)
      continue;
    const destination end{++labels_, depth};
    const std::vector<cleanup> declared = cleanups_;
    const llvm::SaveAndRestore more(ways_, ways_ * endings.size());
    for (std::int64_t way = 0; way < std::ssize(endings); ++way) {
      cleanups_ = declared;
      land(endings[way], next);
      as_copy(*next, first_ending + way, [&] { execute_rest(statements, depth); });
      jump(end, next);
    }
    cleanups_.resize(depth);
    return land(end, next);
  }
}

} // namespace sheath::host
