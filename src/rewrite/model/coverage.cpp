// The function is run on symbols. An array is pending from its constructor until all its elements are written, and the
// proof fails if anything reads an element that may not be.
#include "rewrite/model/coverage.hpp"

#include "rewrite/model/values.hpp"

namespace sheath::rewrite::model {
namespace {

constexpr int most_passes = 6;
constexpr std::size_t most_work = 500'000;
constexpr std::size_t work_of_write = 100;

/// With any of these, a variable can be read or set without being named.
const llvm::StringSet<> reflective{"eval",     "evalc", "evalin",  "assignin",  "load", "save",
                                   "who",      "whos",  "clear",   "clearvars", "run",  "import",
                                   "keyboard", "input", "str2num", "syms",      "sim"};

/// These look at their first argument's size or class, and not at its elements.
const llvm::StringSet<> inquiries{"size", "numel", "length", "ndims", "isempty", "class", "isa"};

struct pending_array {
  const expression *made = nullptr;
  shape size{};
  region written{};
  unsigned loops = 0; ///< around its constructor
};

struct state {
  variables values{};
  std::map<llvm::StringRef, pending_array> pending{};
  bool is_reached = true;
};

class prover {
public:
  prover(const function &own, const program &all, llvm::StringSet<> &may_grow)
      : own_(own), all_(all), may_grow_(may_grow), values_(own, all, known_) {}

  std::set<const expression *> run() {
    for_each_statement(own_.body, [&](const statement &each) {
      for (const expression &name : each.targets)
        if (each.kind == action::declare)
          shared_.insert(name.root());
    });
    state now;
    for (const llvm::StringRef name : own_.inputs)
      assign(name, {}, now);
    run(own_.body, now);
    std::erase_if(proved_, [&](const expression *each) { return failed_.contains(each) || work_ > most_work; });
    return proved_;
  }

private:
  /// How the rounds of a loop end early.
  struct exits {
    state skipped{.is_reached = false};
    bool is_left = false;
  };

  /// An array without elements has nothing to lose, so a proof may take each of its axes to have some.
  bounds bounds_for(const pending_array &array) const {
    bounds assumed{&known_};
    for (const polynomial &length : array.size.axes)
      assumed.assume_positive(length);
    return assumed;
  }

  void fail(llvm::StringRef name, state &now) {
    if (const auto found = now.pending.find(name); found != now.pending.end()) {
      failed_.insert(found->second.made);
      now.pending.erase(found);
    }
  }

  void fail_if(state &now, llvm::function_ref<bool(const pending_array &)> is_lost) {
    std::erase_if(now.pending,
                  [&](const auto &each) { return is_lost(each.second) && (failed_.insert(each.second.made), true); });
  }

  void assign(llvm::StringRef name, value given, state &now) {
    if (!shared_.contains(name))
      now.values[name] = values_.named(std::move(given));
  }

  void read(const expression &code, state &now) {
    llvm::ArrayRef<expression> parts = code.parts;
    if (code.kind == form::name)
      return fail(code.text, now);
    if (code.kind == form::lambda) // it captures whole variables, and its parameters hide others
      return for_each_part(code, [&](const expression &each) { fail(each.root(), now); });
    if (code.kind == form::index && parts.size() > 1) {
      if (is_written(code, now))
        parts = parts.drop_front();
      else if (parts[1].kind == form::name && inquiries.contains(builtin_called(code, own_, all_)))
        parts = parts.drop_front(2);
    }
    for (const expression &each : parts)
      read(each, now);
  }

  bool is_written(const expression &elements, const state &now) {
    const auto array = elements.parts[0].kind == form::name ? now.pending.find(elements.root()) : now.pending.end();
    const auto picked = array != now.pending.end()
                            ? values_.box_of(elements.arguments(), array->second.size, now.values)
                            : std::nullopt;
    return picked && array->second.written.holds(*picked, bounds_for(array->second));
  }

  /// The elements that a target names, if they certainly lie within an array of this shape.
  std::optional<box> box_within(const expression &target, const shape &size, const bounds &known, const state &now) {
    std::optional<box> picked = values_.box_of(target.arguments(), size, now.values);
    for (std::size_t axis = 0; picked && axis < picked->axes.size(); ++axis) {
      const polynomial extent = *size.extent(axis, picked->axes.size());
      // A colon on an array without elements takes its length from what is assigned.
      if (!known.at_most(1, picked->axes[axis].first) || !known.at_most(picked->axes[axis].last, extent) ||
          (target.arguments()[axis].kind == form::colon && !known.at_most(1, extent)))
        return std::nullopt;
    }
    return picked;
  }

  void note_written(llvm::StringRef name, box elements, state &now) {
    const auto array = now.pending.find(name);
    if (array == now.pending.end())
      return;
    work_ += work_of_write;
    const bounds assumed = bounds_for(array->second);
    box whole;
    for (std::size_t axis = 0; axis < elements.axes.size(); ++axis)
      whole.axes.push_back({1, *array->second.size.extent(axis, elements.axes.size())});
    array->second.written.add(std::move(elements), assumed);
    if (array->second.written.holds(whole, assumed))
      now.pending.erase(array);
  }

  /// A write that may fall outside an array may change its shape, and with it the meaning of later subscripts.
  void write_part(const expression &target, bool deletes, state &now) {
    const llvm::StringRef name = target.root();
    const bool is_plain = !deletes && target.kind == form::index && target.parts[0].kind == form::name;
    const auto old = now.values.find(name);
    if (const auto array = now.pending.find(name); array != now.pending.end()) {
      const auto elements =
          is_plain ? box_within(target, array->second.size, bounds_for(array->second), now) : std::nullopt;
      elements ? note_written(name, *elements, now) : fail(name, now);
    }
    if (!is_plain || old == now.values.end() || !box_within(target, *old->second.size, known_, now))
      may_grow_.insert(name);
    change_elements(name, now);
  }

  void change_elements(llvm::StringRef name, state &now) {
    const auto old = now.values.find(name);
    assign(name, {.size = old == now.values.end() || may_grow_.contains(name) ? std::nullopt : old->second.size}, now);
  }

  void read_subscripts(const expression &target, state &now) {
    for (const expression *part = &target; !part->parts.empty(); part = &part->parts.front())
      for (const expression &each : llvm::drop_begin(part->parts))
        read(each, now);
  }

  void run_assignment(const statement &code, state &now) {
    read(*code.value, now);
    for (const expression &target : code.targets)
      read_subscripts(target, now);
    const expression *made = constructor_in(code, own_, all_);
    const std::optional<shape> size = made != nullptr ? values_.sizes_given(*made, now.values) : std::nullopt;
    std::vector<value> results = values_.evaluate_all(*code.value, code.targets.size(), now.values);
    // All subscripts are evaluated before any target is assigned.
    for (const expression &target : code.targets)
      if (target.kind != form::name && target.kind != form::ignored)
        write_part(target, code.value->is_empty_literal() || is_repeated(target, code), now);
    for (auto [target, result] : llvm::zip_equal(code.targets, results)) {
      if (target.kind == form::name) {
        now.pending.erase(target.text);
        assign(target.text, std::move(result), now);
      }
    }
    if (size && !shared_.contains(code.targets[0].text)) {
      now.pending[code.targets[0].text] = {made, *size, {}, static_cast<unsigned>(loops_.size())};
      proved_.insert(made);
    }
  }

  static bool is_repeated(const expression &target, const statement &code) {
    return llvm::count_if(code.targets, [&](const expression &each) { return each.root() == target.root(); }) > 1;
  }

  /// Keeps what holds on both paths. An array that is not pending on one of them is complete there.
  void join(state &into, state other) {
    work_ += other.values.size();
    if (!other.is_reached)
      return;
    if (!into.is_reached) {
      into = std::move(other);
      return;
    }
    for (auto &[name, array] : other.pending)
      if (const auto [own, is_new] = into.pending.try_emplace(name, array); !is_new)
        own->second.written = own->second.written.meet(array.written, bounds_for(array));
  }

  /// Forgets what a statement may change.
  void forget(const statement &code, state &now) {
    const auto forget_targets = [&](const statement &each) {
      ++work_;
      for (const expression &target : each.targets)
        target.kind == form::name ? assign(target.text, {}, now) : change_elements(target.root(), now);
    };
    forget_targets(code);
    for (const arm &each : code.arms)
      for_each_statement(each.body, forget_targets);
  }

  void run_choice(const statement &code, state &now) {
    if (code.value)
      read(*code.value, now);
    state after{.is_reached = false};
    for (const arm &each : code.arms) {
      if (each.condition)
        read(*each.condition, now);
      state taken = now;
      run(each.body, taken);
      join(after, std::move(taken));
    }
    if (code.arms.back().condition)
      join(after, now);
    now.pending = std::move(after.pending);
    now.is_reached = after.is_reached;
    forget(code, now);
  }

  void run_loop(const statement &code, state &now) {
    value counted;
    if (code.value) {
      read(*code.value, now);
      counted = values_.evaluate(*code.value, now.values);
    }
    const symbol counter = values_.new_symbol(0);
    work_ += now.values.size();
    state round = now;
    forget(code, round);
    if (const auto &condition = code.arms[0].condition)
      read(*condition, round);
    if (!code.targets.empty())
      fail(code.targets[0].text, round);
    if (counted.range) {
      known_.rounds[counter] = counted.range->count;
      const polynomial number = counted.range->first + polynomial::of(counter) * counted.range->step;
      assign(code.targets[0].text, {.number = number, .is_double = counted.is_double}, round);
    }
    loops_.emplace_back();
    run(code.arms[0].body, round);
    exits early = std::move(loops_.back());
    loops_.pop_back();
    join(round, std::move(early.skipped));
    if (counted.range && !early.is_left && round.is_reached)
      add_rounds(round, counter, counted.range->count, now);
    forget(code, now);
  }

  void add_rounds(const state &round, symbol counter, const polynomial &rounds, state &now) {
    for (const auto &[name, before] : std::map(now.pending)) {
      const auto array = round.pending.find(name);
      if (array == round.pending.end() && bounds_for(before).at_most(1, rounds))
        now.pending.erase(name);
      else if (array != round.pending.end())
        for (box &each : array->second.written.over_all_rounds(counter, rounds, bounds_for(before)))
          note_written(name, std::move(each), now);
    }
  }

  void run_jump(const statement &code, state &now) {
    if (code.kind == action::finish || loops_.empty()) {
      for (const llvm::StringRef name : own_.outputs)
        fail(name, now);
    } else {
      fail_if(now, [&](const pending_array &each) { return each.loops == loops_.size(); });
      loops_.back().is_left |= code.kind == action::leave;
      if (code.kind == action::skip)
        join(loops_.back().skipped, now);
    }
    now.is_reached = false;
  }

  /// An array must be complete by the end of the block that makes it.
  void run(const block &body, state &now) {
    for (const statement &each : body) {
      if (!now.is_reached || ++work_ > most_work)
        return;
      if (each.kind == action::choose)
        run_choice(each, now);
      else if (each.kind == action::count || each.kind == action::repeat)
        run_loop(each, now);
      else if (each.kind >= action::leave)
        run_jump(each, now);
      else if (each.value)
        run_assignment(each, now);
    }
    if (now.is_reached && !body.empty())
      fail_if(now, [&](const pending_array &each) { return each.made->begin > body.front().begin; });
  }

  const function &own_;
  const program &all_;
  llvm::StringSet<> &may_grow_;
  bounds known_;
  evaluator values_;
  llvm::StringSet<> shared_; ///< global and persistent variables, which a call may read or change
  std::vector<exits> loops_;
  std::set<const expression *> proved_, failed_;
  std::size_t work_ = 0;
};

/// Whether all that reads or sets a function's variables is in its own statements.
bool is_self_contained(const function &own, const program &all) {
  bool is_plain = !own.shares_variables;
  for_each_expression(own.body, [&](const expression &each) {
    is_plain &= !reflective.contains(each.kind == form::handle ? each.text : builtin_called(each, own, all));
  });
  for_each_statement(own.body, [&](const statement &each) {
    const bool may_be_script = each.kind == action::evaluate && each.targets.empty() &&
                               each.value->kind == form::name && !builtin_called(*each.value, own, all).empty();
    is_plain &= each.kind != action::attempt && !may_be_script;
  });
  return is_plain;
}

} // namespace

const expression *constructor_in(const statement &code, const function &own, const program &all) {
  if (code.kind != action::evaluate || code.targets.size() != 1 || code.targets[0].kind != form::name)
    return nullptr;
  const expression *call = &*code.value;
  if (call->dotted_name() == "coder.nullcopy" && call->arguments().size() == 1)
    call = &call->arguments().front();
  return call->kind == form::index && is_constructor(builtin_called(*call, own, all)) ? call : nullptr;
}

std::set<const expression *> overwritten_arrays(const function &own, const program &all) {
  if (!is_self_contained(own, all))
    return {};
  // A pass takes every array to keep its shape, but those that the passes before could not prove to.
  llvm::StringSet<> may_grow;
  for (int pass = 0; pass < most_passes; ++pass) {
    const std::size_t known = may_grow.size();
    if (std::set<const expression *> found = prover(own, all, may_grow).run(); may_grow.size() == known)
      return found;
  }
  return {};
}

} // namespace sheath::rewrite::model
