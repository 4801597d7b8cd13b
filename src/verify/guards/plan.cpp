#include "verify/guards/plan.hpp"

#include "verify/guards/doubt.hpp"
#include "verify/guards/extents.hpp"
#include "verify/guards/reach.hpp"
#include "verify/trace/names.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/InstIterator.h>

namespace sheath::verify {
namespace {

using abi::formula_op;

// The budget of one kernel, in the units of `term_store::work`.
constexpr std::uint64_t work_for_trace = 400'000;
constexpr std::uint64_t work_for_bounds = 600'000;

/// The trace takes every address to be at most this.
constexpr wide highest_address = power_of_two(56);

bool looks_at_addresses(const llvm::Instruction &instruction) {
  return llvm::isa<llvm::PtrToIntInst, llvm::ICmpInst>(instruction) &&
         instruction.getOperand(0)->getType()->isPtrOrPtrVectorTy();
}

/// The parameters that addresses are scaled by, as by the length of a row.
llvm::SetVector<const llvm::Argument *> strides_of(const access_survey &survey) {
  llvm::SetVector<const llvm::Argument *> strides;
  llvm::SetVector<llvm::PointerIntPair<const llvm::Value *, 1, bool>> reached; // with whether it is a factor
  for (const guardable &each : survey.guardables)
    reached.insert({each.made.address->get(), false});
  for (std::size_t next = 0; next < reached.size(); ++next) {
    const auto [value, is_factor] = reached[next];
    if (const auto *parameter = llvm::dyn_cast<llvm::Argument>(value); parameter != nullptr && is_factor)
      strides.insert(parameter);
    if (!llvm::isa<llvm::BinaryOperator, llvm::CastInst, llvm::GetElementPtrInst, llvm::PHINode, llvm::SelectInst>(
            value))
      continue;
    const auto &step = *llvm::cast<llvm::Instruction>(value);
    const bool scales = step.getOpcode() == llvm::Instruction::Mul || step.isIntDivRem();
    const bool is_product = scales && llvm::none_of(step.operand_values(), llvm::IsaPred<llvm::Constant>);
    for (const llvm::Value *operand : step.operand_values())
      reached.insert({operand, is_product || (is_factor && (scales || step.isCast()))});
  }
  return strides;
}

bool is_plain(term offset) {
  return !offset->is_opaque && llvm::none_of(subterms(offset), [](term part) { return part->kind == op::modulo; });
}

std::string text_of(const distance &bytes, unsigned element_size) {
  const auto joined = [](const char *name, llvm::ArrayRef<std::string> parts) {
    return parts.size() == 1 ? parts.front() : name + ("(" + llvm::join(parts, ", ") + ")");
  };
  std::vector<std::string> alternatives;
  for (const term_list &bounds : bytes.alternatives) {
    std::vector<std::string> cases;
    for (const term bound : bounds)
      cases.push_back(to_string(quotient(bound + (bytes.margin + element_size - 1), element_size)));
    alternatives.push_back(joined("max", cases));
  }
  return joined("min", alternatives);
}

class planner {
public:
  planner(const ir::kernel &kernel, const access_survey &survey, const plan_options &how)
      : kernel_(kernel), survey_(survey), how_(how), launch_(kernel, {}, assuming::defaults),
        arguments_(launch_.bind(kernel, {})) {}

  /// Nothing if the launch could not evaluate what the proof rests on.
  std::optional<guard_plan> plan() {
    for (const unsigned parameter : survey_.pointers)
      plan_.pointers.push_back(describe_pointer(kernel_, parameter, formulas_));
    define_symbols();
    if (how_.is_flat)
      launch_.assume_size(launch_.groups[0] <= abi::max_flat_groups);
    if (how_.proves && !prove())
      return std::nullopt;
    if (how_.proves || how_.is_flat)
      require_assumptions();
    write_needs();
    if (how_.proves && (formulas_.is_full() || !is_writable_ || launch_.terms.is_spoiled()))
      return std::nullopt;
    plan_.formulas = std::move(formulas_.all);
    return std::move(plan_);
  }

private:
  struct need {
    const region *target;
    bool is_before;
    term condition;
    distance bytes;
  };
  using need_list = std::vector<need>;

  void define_symbols() {
    for (const auto [formal, source, value] : llvm::zip(kernel_.function->args(), kernel_.parameters, arguments_)) {
      const bool is_number = formal.getType()->isIntegerTy(8 * source.size) && llvm::has_single_bit(source.size) &&
                             source.size <= sizeof(std::uint64_t);
      if (is_number)
        sizes_.push_back(value);
      if (is_number || source.kind == abi::argument_kind::pointer)
        formulas_.define(value, {source.is_signed ? formula_op::signed_argument : formula_op::unsigned_argument,
                                 static_cast<std::uint16_t>(source.closure_offset),
                                 static_cast<std::uint16_t>(source.size), 0});
    }
    for (std::uint16_t axis = 0; axis < 3; ++axis) {
      define_extent(launch_.groups[axis], {formula_op::groups, axis, 0, 0}, "gridDim");
      define_extent(launch_.items[axis], {formula_op::items, axis, 0, 0}, "blockDim");
    }
  }

  void define_extent(term value, abi::formula source, const std::string &name) {
    if (value->is_constant())
      fixed_extents_.push_back({source, value->value, name + axis_suffix(source.left)});
    else
      formulas_.define(value, source);
  }

  void require(unsigned formula, llvm::function_ref<std::string()> text) {
    plan_.precondition = formulas_.product(plan_.precondition, formula);
    if (how_.explains)
      plan_.preconditions.push_back(text());
  }

  void require_assumptions() {
    for (const fixed_extent &each : fixed_extents_)
      require(formulas_.compare(formula_op::equals, formulas_.geometry(each.source.op, each.source.left), each.value),
              [&] { return each.name + " == " + to_string(each.value); });
    for (const term limit : launch_.size_limits) {
      is_writable_ &= formulas_.can_write(limit);
      require(formulas_.write(limit), [&] { return to_string(limit); });
    }
    if (llvm::none_of(llvm::instructions(*kernel_.function), looks_at_addresses))
      return;
    for (const auto [formal, source, value] : llvm::zip(kernel_.function->args(), kernel_.parameters, arguments_))
      if (source.kind == abi::argument_kind::pointer && !formal.use_empty())
        plan_.precondition = formulas_.product(
            plan_.precondition, formulas_.compare(formula_op::at_most, formulas_.write(value), highest_address));
  }

  abi::guarded_pointer *pointer_of(const llvm::Value *origin) {
    const auto *parameter = llvm::dyn_cast_if_present<llvm::Argument>(origin);
    const auto found = llvm::find_if(plan_.pointers, [&](const abi::guarded_pointer &each) {
      return parameter != nullptr && each.argument == parameter->getArgNo();
    });
    return found != plan_.pointers.end() ? &*found : nullptr;
  }

  bool prove() {
    for (const llvm::Argument *stride : strides_of(survey_))
      if (const term value = arguments_[stride->getArgNo()]; llvm::is_contained(sizes_, value))
        launch_.assume_size(value >= 0);
    const trace run = explore(kernel_, launch_, arguments_, {.for_guards = true, .most_work = work_for_trace});
    if (run.gap)
      return false;
    llvm::DenseMap<access_key, llvm::SmallVector<const access *, 1>> traced;
    for (const access &each : run.accesses)
      traced[{each.at, each.writes()}].push_back(&each);

    for (abi::guarded_pointer &each : plan_.pointers)
      each.is_proved = 1;
    reach_finder finder(launch_, run, formulas_, sizes_);
    of_launch_.emplace(launch_.facts);
    last_work_ = launch_.terms.work() + work_for_bounds;
    bool all_are_plain = true;
    for (const guardable &each : survey_.guardables) {
      const access_key key(each.at, each.made.writes);
      const llvm::SmallVector<const access *, 1> instances = traced.lookup(key);
      if (std::optional<need_list> needs = needs_of(instances, finder)) {
        accept(key, std::move(*needs), instances);
        all_are_plain &= llvm::all_of(instances, [](const access *made) { return is_plain(made->offset); });
        continue;
      }
      for (const llvm::Value *origin : each.origins)
        if (abi::guarded_pointer *pointer = pointer_of(origin))
          pointer->is_proved = 0;
    }
    sort_out_doubts();
    if (!all_are_plain)
      for (const llvm::Instruction *arithmetic : run.may_overflow)
        const_cast<llvm::Instruction *>(arithmetic)->dropPoisonGeneratingFlags();
    return true;
  }

  /// The instances are those of one instruction: in each round of an unrolled loop, and for each of its regions.
  std::optional<need_list> needs_of(llvm::ArrayRef<const access *> instances, reach_finder &finder) {
    need_list found;
    for (const access *made : instances) {
      if (launch_.terms.work() > last_work_)
        return std::nullopt;
      if (finder.is_always_inside(*made))
        continue;
      if (!made->target->bytes.exists() && pointer_of(made->target->origin) == nullptr)
        return std::nullopt;
      std::optional<reach> bounds = finder.reach_of(*made);
      if (!bounds)
        return std::nullopt;
      if (!bounds->before.alternatives.empty())
        found.push_back({made->target, true, bounds->condition, std::move(bounds->before)});
      found.push_back({made->target, false, bounds->condition, std::move(bounds->after)});
    }
    return found;
  }

  void accept(access_key key, need_list needs, llvm::ArrayRef<const access *> instances) {
    plan_.proved.insert(key);
    if (llvm::any_of(instances, [](const access *made) { return doubt_about(*made) != doubt::none; }))
      return doubted_.push_back({key, std::move(needs)});
    plan_.surely_proved.insert(key);
    for (const need &each : needs)
      add(each, sure_needs_);
  }

  /// A bound that may be loose is harmless if it asks no more than a sure one does.
  void sort_out_doubts() {
    for (auto &[key, needs] : doubted_) {
      llvm::erase_if(needs, [&](const need &each) { return is_covered(each, sure_needs_); });
      if (needs.empty())
        plan_.surely_proved.insert(key);
      for (const need &each : needs)
        add(each, doubtful_needs_);
    }
  }

  /// Whether every launch that meets one need meets the other.
  bool covers(const need &larger, const need &smaller) {
    if (larger.target != smaller.target || larger.is_before != smaller.is_before ||
        !plainly_implies(smaller.condition, larger.condition))
      return false;
    const auto is_below = [&](const term_list &low, const term_list &high) {
      return llvm::all_of(low, [&](term a) {
        return llvm::any_of(
            high, [&](term b) { return of_launch_->proves(a + smaller.bytes.margin <= b + larger.bytes.margin); });
      });
    };
    return llvm::all_of(larger.bytes.alternatives, [&](const term_list &high) {
      return llvm::any_of(smaller.bytes.alternatives, [&](const term_list &low) { return is_below(low, high); });
    });
  }

  bool is_covered(const need &wanted, const need_list &needs) {
    return llvm::any_of(needs, [&](const need &old) { return covers(old, wanted); });
  }

  void add(const need &more, need_list &needs) {
    if (is_covered(more, needs))
      return;
    llvm::erase_if(needs, [&](const need &old) { return covers(more, old); });
    needs.push_back(more);
  }

  unsigned formula_of(const distance &bytes) {
    std::optional<unsigned> least;
    for (const term_list &bounds : bytes.alternatives) {
      unsigned greatest = formulas_.write(bounds.front());
      for (const term bound : llvm::drop_begin(bounds))
        greatest = formulas_.combine(formula_op::greatest, greatest, formulas_.write(bound));
      least = formulas_.combine(formula_op::least, least.value_or(greatest), greatest);
    }
    return formulas_.sum(least.value_or(abi::formula_unknown), abi::formula_one, bytes.margin);
  }

  void write(const need &each) {
    const unsigned condition = formulas_.write(each.condition);
    const unsigned bytes = formulas_.product(condition, formula_of(each.bytes));
    const auto text = [&] {
      return each.target->name + " has at least " + text_of(each.bytes, each.target->element_size) + " elements" +
             (each.is_before ? " before it" : "") +
             (each.condition->is_true() ? "" : " if " + to_string(each.condition));
    };
    if (each.target->bytes.exists()) {
      const wide room = each.is_before ? 0 : each.target->bytes->value;
      return require(formulas_.compare(formula_op::at_most, bytes, room), text);
    }
    abi::guarded_pointer &pointer = *pointer_of(each.target->origin);
    std::uint32_t &so_far = each.is_before ? pointer.reach_before : pointer.reach_after;
    so_far = so_far == abi::formula_zero ? bytes : formulas_.combine(formula_op::greatest, so_far, bytes);
    require(abi::formula_one, text);
  }

  void write_needs() {
    for (const need &each : sure_needs_)
      write(each);
    plan_.sure_precondition = plan_.precondition;
    for (abi::guarded_pointer &each : plan_.pointers) {
      each.sure_before = each.reach_before;
      each.sure_after = each.reach_after;
    }
    for (const need &each : doubtful_needs_)
      write(each);
  }

  struct fixed_extent {
    abi::formula source;
    wide value;
    std::string name;
  };

  const ir::kernel &kernel_;
  const access_survey &survey_;
  const plan_options how_;
  world launch_;
  const term_list arguments_;
  term_list sizes_;
  std::vector<fixed_extent> fixed_extents_;
  formula_list formulas_;
  need_list sure_needs_, doubtful_needs_;
  std::vector<std::pair<access_key, need_list>> doubted_;
  std::optional<estimator> of_launch_;
  guard_plan plan_;
  std::uint64_t last_work_ = 0;
  bool is_writable_ = true;
};

} // namespace

guard_plan plan_guards(const ir::kernel &kernel, const access_survey &survey, const plan_options &how) {
  ir::kernel for_any_group = kernel; // as the runtime allows
  for_any_group.max_items = abi::max_group_size;
  if (std::optional<guard_plan> whole = planner(for_any_group, survey, how).plan())
    return std::move(*whole);
  plan_options without_proof = how;
  without_proof.proves = false;
  return plan_guards(kernel, survey, without_proof);
}

} // namespace sheath::verify
