#include "verify/host_logic/versions.hpp"

#include <llvm/ADT/SmallVectorExtras.h>

namespace sheath::verify::host_logic {
namespace {

/// What lies behind more writes than this is not known.
constexpr unsigned deepest = 300;

} // namespace

const version &versions::fresh(std::string name, const host::step *at) {
  const version &made = all_.emplace_back(&with_.launch.add_region({.name = std::move(name)}), at);
  return *(by_base_[made.bytes->base] = &made);
}

const version &versions::defined(const version &earlier, const host::step *at, unsigned depth,
                                 std::function<term(const word &, term)> definition) {
  fresh(earlier.bytes->name, at);
  if (depth = std::max(depth, earlier.depth) + 1; depth <= deepest) {
    all_.back().definition = std::move(definition);
    all_.back().depth = depth;
  }
  return all_.back();
}

const version &versions::patched(const version &earlier, const host::step &at, term start, term size,
                                 std::function<term(const word &)> inside, unsigned depth) {
  return defined(
      earlier, &at, depth, [=, this, &earlier, inside = std::move(inside)](const word &wanted, term unknown) {
        const term first = wanted.offset - start, end = first + wanted.bits / 8;
        const term is_inside = first >= 0 && end <= size, is_outside = end <= 0 || size <= first;
        const term value = is_inside->is_false() ? term() : inside({first, wanted.bits, wanted.is_unsigned});
        if (is_inside->is_true())
          return value.exists() ? value : unknown;
        const term rest = (is_inside || is_outside)->is_true() ? read(earlier, wanted)
                                                               : choice(is_outside, read(earlier, wanted), unknown);
        return choice(is_inside, value.exists() ? value : unknown, rest);
      });
}

const version &versions::merged(term condition, const version &if_true, const version &if_false) {
  return defined(if_true, if_true.made_at, if_false.depth, [=, this, &if_true, &if_false](const word &wanted, term) {
    return choice(condition, read(if_true, wanted), read(if_false, wanted));
  });
}

term versions::read(const version &from, const word &at) {
  const std::tuple key(&from, at.offset, 2 * at.bits + (at.is_unsigned ? 1 : 0));
  if (const term known = words_.lookup(key); known.exists())
    return known;
  const term unknown = with_.load(state_, from.bytes->base + at.offset, at.bits, at.is_unsigned);
  const term value = from.definition ? from.definition(at, unknown) : unknown;
  return words_[key] = value;
}

term versions::bound_call(term call, llvm::MutableArrayRef<term> operands, binding version_of) {
  const contract::definition &callee = *with_.meaning_of(call).callee;
  const term state = std::exchange(operands[0], state_);
  if (llvm::any_of(callee.variables, [&](const region *each) { return version_of(*each, state) != nullptr; }))
    return {};
  for (const auto [formal, value] : llvm::zip(callee.source->function->args(), operands.drop_front())) {
    if (!formal.getType()->isPointerTy())
      continue;
    const region *target = with_.launch.region_in(value);
    if (target == nullptr)
      return {};
    if (const version *held = version_of(*target, state))
      value = value - target->base + held->bytes->base;
  }
  return rebuild(with_.terms, call, operands);
}

term versions::bound(term formula, binding version_of) {
  llvm::DenseMap<term, term> results;
  for (const term part : subterms(formula)) {
    const contract::meaning &means = with_.meaning_of(part);
    term_list operands = llvm::map_to_vector<4>(part->operands, [&](term each) { return results.at(each); });
    const auto content = with_.launch.contents.find(part->kind == op::apply ? static_cast<unsigned>(part->value) : ~2U);
    term result = part;
    if (means.is == contract::sense::call) {
      result = bound_call(part, operands, version_of);
    } else if (means.is == contract::sense::load) {
      const region *target = with_.launch.region_in(operands[1]);
      if (target == nullptr)
        return {};
      const version *held = version_of(*target, part->operands[0]);
      result = held != nullptr ? read(*held, {operands[1] - target->base, means.bits, part->range.low == 0})
                               : rebuild(with_.terms, part, {state_, operands[1]});
    } else if (content != with_.launch.contents.end() && version_of(*content->second.of, state_) != nullptr) {
      return {};
    } else if (means.is != contract::sense::state && !operands.empty()) {
      result = rebuild(with_.terms, part, operands);
    }
    if (!result.exists())
      return {};
    results[part] = result;
  }
  return results.at(formula);
}

std::vector<const version *> versions::in(term formula) const {
  std::vector<const version *> found;
  for (const term part : subterms(formula))
    if (const version *each = by_base_.lookup(part))
      found.push_back(each);
  return found;
}

} // namespace sheath::verify::host_logic
