#include "verify/check/evidence.hpp"

#include "verify/trace/layout.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <bit>
#include <random>
#include <set>

namespace sheath::verify {
namespace {

constexpr unsigned most_failed_runs = 10;

class witness_builder {
public:
  witness_builder(const subject &on, valuation values) : on_(on), launch_(on.launch), values_(std::move(values)) {}

  witness build(const suspicion &doubt) {
    result_.breaks = doubt.breaks;
    result_.suspects = doubt.suspects;
    for (unsigned axis = 0; axis < 3; ++axis) {
      result_.shape.groups[axis] = value_of(launch_.groups[axis]);
      result_.shape.items[axis] = value_of(launch_.items[axis]);
    }
    if (launch_.shared_bytes.exists())
      result_.shared_bytes = std::max<wide>(value_of(launch_.shared_bytes), 0);
    add_item(launch_.first);
    if (doubt.other != nullptr)
      add_item(*doubt.other);
    for (const llvm::Argument &formal : on_.kernel.function->args())
      result_.arguments.push_back(argument_for(formal));
    for (const auto &[place, known] : launch_.members)
      add_member(*place.first, static_cast<std::int64_t>(place.second), known);
    for (const term atom : subterms(doubt.question))
      add_content(atom);
    for (const term atom : launch_.narrowed_contents)
      add_content(atom);
    return result_;
  }

  /// Takes out of a witness what the program may never leave in memory. Returns whether that changes anything.
  bool keep_to_program(witness &input) const {
    input.hides_variables = launch_.variables_hold != filling::anything;
    for (const auto &[source, index] : objects_) {
      if (source->holds == filling::anything)
        continue;
      input.objects[index].contents.clear();
      input.objects[index].is_hidden = source->holds == filling::computed;
    }
    return llvm::any_of(launch_.regions, [](const region &each) { return each.holds != filling::anything; });
  }

  /// Whether a pointer is null that the program may always set.
  bool guesses_null() const {
    return llvm::any_of(launch_.nullable, [&](const auto &each) { return value_of(each.first) == 0; });
  }

private:
  wide value_of(term value) const { return evaluate(value, values_); }

  /// As `value_of`, but for a floating-point number it makes the comparisons come out as the solver had them.
  std::uint64_t bits_for(term value) const {
    const auto real = launch_.reals.find(value);
    if (real == launch_.reals.end() || value->range.is_point() || !values_.contains(real->second.level))
      return value_of(value);
    const bool is_nan = value_of(real->second.is_nan) != 0;
    return nearest_real(is_nan ? NAN : static_cast<double>(value_of(real->second.level)) / 2, real->second.type);
  }

  void add_item(const identity &ids) {
    work_item &item = result_.items.emplace_back();
    for (unsigned axis = 0; axis < 3; ++axis) {
      item.group[axis] = value_of(ids.group[axis]);
      item.local[axis] = value_of(ids.local[axis]);
    }
  }

  unsigned object_for(const region &source) {
    const auto [at, is_new] = objects_.try_emplace(&source, result_.objects.size());
    if (is_new) {
      witness_object made{.name = source.name,
                          .variable = llvm::dyn_cast_if_present<llvm::GlobalVariable>(source.origin)};
      if (source.bytes.exists())
        made.bytes = std::max<wide>(value_of(source.bytes), 0);
      result_.objects.push_back(std::move(made));
    }
    return at->second;
  }

  std::optional<witness_argument> as_pointer(term value) {
    const region *target = launch_.region_in(value);
    if (target == nullptr)
      return std::nullopt;
    if (value_of(value) == 0)
      return witness_argument{};
    return witness_argument{static_cast<std::uint64_t>(value_of(value - target->base)), object_for(*target)};
  }

  witness_argument argument_for(const llvm::Argument &formal) {
    const term value = on_.arguments[formal.getArgNo()];
    const llvm::Type *type = formal.getType();
    if (const std::optional<witness_argument> pointer = as_pointer(value))
      return *pointer;
    if (type->isFloatingPointTy() && value->kind == op::symbol && !values_.contains(value) && !value->range.is_point())
      return {llvm::APFloat::getOne(type->getFltSemantics()).bitcastToAPInt().getZExtValue()};
    return {bits_for(value) & llvm::maskTrailingOnes<std::uint64_t>(bits_of(type))};
  }

  void store(const region &to, std::int64_t offset, unsigned bytes, std::uint64_t bits) {
    const unsigned object = object_for(to);
    for (unsigned index = 0; index < std::min(bytes, 8U) && offset >= 0; ++index)
      result_.objects[object].contents.try_emplace(offset + index, bits >> 8 * index);
  }

  void add_member(const region &whole, std::int64_t offset, const member &known) {
    const std::optional<witness_argument> pointer = as_pointer(known.value);
    if (!pointer)
      store(whole, offset, known.bytes, bits_for(known.value));
    else if (const unsigned object = object_for(whole); pointer->object)
      result_.objects[object].pointers[offset] = *pointer;
  }

  void add_content(term atom) {
    const auto known =
        atom->kind == op::apply ? launch_.contents.find(static_cast<unsigned>(atom->value)) : launch_.contents.end();
    if (known == launch_.contents.end() || known->second.of->space == memory::anywhere)
      return;
    const content &place = known->second;
    store(*place.of, static_cast<std::int64_t>(value_of(atom->operands[0]) * place.scale), place.bytes, bits_for(atom));
  }

  const subject &on_;
  const world &launch_;
  valuation values_;
  witness result_;
  llvm::DenseMap<const region *, unsigned> objects_;
};

/// Keeps each free value of a question within `sizes`, where its range allows that.
term smallness(const world &launch, term question, interval sizes) {
  term_list limits;
  for (const term part : subterms(question)) {
    const bool is_content = part->kind == op::apply && launch.contents.contains(static_cast<unsigned>(part->value));
    if (part->kind != op::symbol && !is_content)
      continue;
    const interval wanted = launch.region_at(part) != nullptr ? interval{1, unbounded}
                            : part->varies != variation::none || is_content
                                ? interval{std::min<wide>(sizes.low, -1), 16 * sizes.high}
                                : sizes;
    if (!intersection(wanted, part->range).is_empty())
      limits.push_back(within(part, wanted));
  }
  return conjoin(*question->store, limits);
}

/// Names the buffers that the program fills and that a condition reads.
std::string filled_buffers_in(const world &launch, term condition) {
  llvm::SetVector<std::string, std::vector<std::string>, std::set<std::string>> names;
  for (const term part : subterms(condition))
    if (const region *source =
            part->kind == op::apply ? launch.contents.lookup(static_cast<unsigned>(part->value)).of : nullptr;
        source != nullptr && source->holds != filling::anything)
      names.insert('\'' + source->name + '\'');
  return names.empty() ? "memory" : llvm::join(names, " and ");
}

/// What to give a kernel when the solver has nothing to suggest.
struct trial {
  wide argument;
  std::uint32_t (*word)(std::uint32_t random);
};

constexpr trial trials[] = {
    {3, nullptr},
    {0, nullptr},
    {256, [](std::uint32_t random) { return random % 16; }},
    {256, [](std::uint32_t random) { return std::bit_cast<std::uint32_t>(static_cast<float>(random % 1024) / 256); }},
};

void fill_buffers(const subject &on, const trial &how, witness &input) {
  constexpr std::int64_t filled_bytes = 8192;
  std::minstd_rand random; // NOLINT(bugprone-random-generator-seed): a verdict must not change between runs
  for (const auto [formal, passed] : llvm::zip(on.kernel.function->args(), input.arguments)) {
    if (!passed.object || !formal.getType()->isPointerTy() || formal.hasByValAttr())
      continue;
    for (std::int64_t offset = 0; offset < filled_bytes; offset += 4) {
      const std::uint32_t word = how.word(random());
      for (unsigned index = 0; index < 4; ++index)
        input.objects[*passed.object].contents.try_emplace(offset + index, word >> 8 * index);
    }
  }
}

} // namespace

bool is_approximate(const world &launch, term condition) {
  subterms parts(condition);
  for (const term known : launch.facts)
    if (known->kind == op::equals)
      parts.add(known);
  return llvm::any_of(launch.approximate, [&](term symbol) { return parts.contains(symbol); });
}

std::optional<evidence> confirm(const subject &on, const suspicion &doubt) {
  world &launch = on.launch;
  term previous;
  for (const interval sizes : {interval{1, 64}, interval{-4096, 4096}, interval{}}) {
    const term question =
        sizes.is_finite() ? doubt.question && smallness(launch, doubt.question, sizes) : doubt.question;
    if (question == std::exchange(previous, question))
      continue;
    solution found = launch.oracle.solve(question);
    if (found.is != answer::possible)
      continue;
    if (on.launch.failed_runs[static_cast<int>(doubt.breaks)] >= most_failed_runs)
      break;
    witness_builder builder(on, std::move(found.values));
    witness input = builder.build(doubt);
    const std::optional<fault> seen = run_witness(on.kernel, input);
    if (!seen) {
      ++launch.failed_runs[static_cast<int>(doubt.breaks)];
      continue;
    }
    evidence made{input, *seen, is_approximate(launch, doubt.core) || builder.guesses_null()};
    // The rules on arithmetic ask that it be defined for any contents.
    if (!doubt.question->is_opaque || doubt.breaks == property::arithmetic || !builder.keep_to_program(input))
      return made;
    if (std::optional<fault> again = run_witness(on.kernel, input)) {
      again->is_same_value = seen->is_same_value; // which hidden values cannot show
      return evidence{std::move(input), *again, made.needs_approximate_value};
    }
    made.needs_contents_of = filled_buffers_in(launch, doubt.question);
    return made;
  }
  return std::nullopt;
}

std::optional<evidence> try_plain_launch(const subject &on, property breaks) {
  world &launch = on.launch;
  term question = conjoin(launch.terms, launch.facts);
  for (unsigned axis = 0; axis < 3; ++axis)
    question = question && equal(launch.first.group[axis], 0);
  pairing neighbour(launch, pairing::relation::other_group);
  const term has_neighbour = neighbour.theirs(conjoin(launch.terms, launch.facts)) && launch.second.group[0] >= 1 &&
                             launch.second.group[0] <= 1;
  const term is_crowded = launch.items[0] >= std::min<wide>(launch.items[0]->range.high, 64);
  for (const term wish : {has_neighbour, is_crowded})
    if (launch.oracle.solve(question && wish).is == answer::possible)
      question = question && wish;
  solution found = launch.oracle.solve(question && smallness(launch, question, {1, 64}));
  if (found.is != answer::possible)
    found = launch.oracle.solve(question);
  if (found.is != answer::possible)
    return std::nullopt;
  for (const trial &each : llvm::ArrayRef(trials).take_front(breaks == property::race ? std::size(trials) : 1)) {
    valuation values = found.values;
    for (const auto [formal, value] : llvm::zip(on.kernel.function->args(), on.arguments))
      if (formal.getType()->isIntegerTy() && value->kind == op::symbol)
        values.try_emplace(value, value->range.nearest(each.argument));
    witness_builder builder(on, std::move(values));
    witness input = builder.build({breaks, question, question, &launch.second});
    if (each.word != nullptr)
      fill_buffers(on, each, input);
    builder.keep_to_program(input);
    if (std::optional<fault> seen = run_witness(on.kernel, input))
      return evidence{std::move(input), std::move(*seen), !launch.approximate.empty() || builder.guesses_null()};
  }
  return std::nullopt;
}

} // namespace sheath::verify
