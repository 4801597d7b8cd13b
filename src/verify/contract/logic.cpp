#include "verify/contract/logic.hpp"

namespace sheath::verify::contract {

substitution definition::applied_to(llvm::ArrayRef<term> arguments) const {
  substitution result;
  for (const auto [parameter, argument] : llvm::zip_equal(parameters, arguments))
    result.set(parameter, argument);
  return result;
}

logic::logic(world &of, const written::specification &given)
    : launch(of), terms(of.terms), contracts(given),
      now(terms.symbol({.name = "memory", .varies = variation::item, .is_opaque = true})), anywhere(of),
      reals(anywhere) {}

const meaning &logic::meaning_of(term value) const {
  static const meaning none;
  const auto found = value->kind == op::apply ? meanings_.find(static_cast<unsigned>(value->value)) : meanings_.end();
  return found == meanings_.end() ? none : found->second;
}

unsigned logic::function(declaration what, std::vector<std::uintptr_t> owners, const meaning &means) {
  const auto [known, is_new] = functions_.try_emplace({what.name, std::move(owners)});
  if (is_new) {
    what.is_opaque = true;
    meanings_[known->second = terms.declare(std::move(what))] = means;
  }
  return known->second;
}

term logic::fresh(declaration what, llvm::ArrayRef<term> arguments, const meaning &means) {
  return terms.apply(function(std::move(what), {functions_.size(), ~std::uintptr_t{0}}, means), arguments);
}

term logic::variable(std::string name, interval range) {
  return terms.symbol({.name = std::move(name), .range = range, .varies = variation::item});
}

item logic::own() const { return item_of(llvm::concat<const term>(launch.first.group, launch.first.local)); }

std::array<item, 2> logic::outermost_items() const {
  item first, last;
  for (const auto [low, high, extent] : llvm::zip(first, last, llvm::concat<term>(launch.groups, launch.items))) {
    low = terms.constant(0);
    high = extent - 1;
  }
  return {first, last};
}

term logic::group_number() const {
  const std::array<term, 3> &group = launch.first.group;
  return group[0] + launch.groups[0] * (group[1] + launch.groups[1] * group[2]);
}

term logic::is_valid(const item &ids) const {
  term_list bounds;
  for (const auto [id, extent] : llvm::zip(ids, llvm::concat<const term>(launch.groups, launch.items)))
    bounds.append({id >= 0, id < extent});
  return conjoin(terms, bounds);
}

substitution logic::as_item(const item &ids) {
  substitution result;
  const item mine = own();
  if (ids == mine)
    return result;
  for (const auto [from, to] : llvm::zip(mine, ids))
    if (from->kind == op::symbol)
      result.set(from, to);
  result.set(launch.first.self, terms.apply(function({.name = "another work-item"}, {}, {.is = sense::self}), ids));
  return result;
}

term logic::state_at(std::size_t position, const item &reader, llvm::ArrayRef<term> counters) {
  term_list arguments(reader.begin(), reader.end());
  arguments.append(counters.begin(), counters.end());
  return terms.apply(
      function({.name = "memory"}, {position, counters.size()}, {.is = sense::state, .position = position}), arguments);
}

term logic::any_state() { return fresh({.name = "memory"}, {}, {.is = sense::state}); }

term logic::for_all(llvm::ArrayRef<term> variables, term body) {
  term_list operands{as_number(body)};
  llvm::copy_if(variables, std::back_inserter(operands), [&](term each) { return mentions(body, each); });
  return operands.size() == 1 ? body
                              : fresh({.name = "a quantifier", .range = {0, 1}}, operands, {.is = sense::for_all}) >= 1;
}

term logic::as_quantifier(term condition) const {
  const term denied = condition->kind == op::negation ? condition->operands[0] : condition;
  return denied != condition && denied->kind == op::at_most && meaning_of(denied->operands[0]).is == sense::for_all
             ? denied->operands[0]
             : term();
}

term logic::load(term state, term address, unsigned bits, bool is_unsigned, bool is_settled) {
  return terms.apply(function({.name = "a value in memory", .range = word_range(bits, is_unsigned)},
                              {bits, is_unsigned, is_settled},
                              {.is = sense::load, .bits = bits, .is_settled = is_settled}),
                     {state, address});
}

term logic::name_of(term quantifier) {
  return terms.apply(function({.name = "a quantifier", .range = {0, 1}}, {quantifier->id},
                              {.is = sense::named, .quantifier = quantifier}),
                     {});
}

void logic::note_floating(const llvm::Instruction &operation, std::size_t operands) {
  if (const term result = reals.apply(operation, term_list(operands, terms.constant(0)));
      result.exists() && result->kind == op::apply)
    meanings_.try_emplace(static_cast<unsigned>(result->value),
                          meaning{.is = sense::floating, .operation = &operation});
}

bool logic::depends_on_item(term value) const {
  const item ids = own();
  const auto is_id = [&](term part) {
    return part->kind == op::symbol && (llvm::is_contained(ids, part) || part == launch.first.self);
  };
  return is_id(value) || llvm::any_of(subterms(value), [&](term part) {
           const region *target = launch.region_at(part);
           return (target != nullptr &&
                   (target->space == memory::local || (target->space == memory::own && !target->holds_argument))) ||
                  (meaning_of(part).is != sense::state && llvm::any_of(part->operands, is_id));
         });
}

bool logic::is_data(term value) const {
  return value->is_opaque && llvm::any_of(subterms(value), [&](term part) {
           return part->kind == op::apply && meaning_of(part).is != sense::self &&
                  (meanings_.contains(static_cast<unsigned>(part->value)) ||
                   launch.contents.contains(static_cast<unsigned>(part->value)));
         });
}

term_list free_symbols(const logic &with, const subterms &parts) {
  llvm::DenseSet<term> bound;
  for (const term each : parts)
    if (with.meaning_of(each).is == sense::for_all)
      bound.insert_range(llvm::drop_begin(each->operands));
  return llvm::filter_to_vector<4>(parts, [&](term each) { return each->kind == op::symbol && !bound.contains(each); });
}

term_list ends_of(term range, term variable) {
  term_list values;
  for (const term test : conjuncts_of(range))
    if (const term excess = excess_of(test); excess.exists() && !excess->is_opaque)
      if (const auto [factor, rest] = factor_out(excess, variable);
          factor->is_constant() && magnitude(factor->value) == 1 && !mentions(rest, variable))
        values.push_back(-rest * factor);
  if (variable->range.low == 0)
    values.push_back(variable->store->constant(0));
  return values;
}

} // namespace sheath::verify::contract
