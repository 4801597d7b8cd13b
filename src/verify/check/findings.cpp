// A confirmed fault in the user's terms.
#include "verify/check/evidence.hpp"
#include "verify/trace/layout.hpp"
#include "verify/trace/members.hpp"
#include "verify/trace/names.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace sheath::verify {
namespace {

constexpr std::size_t most_contents = 8;

/// Without the axes at the end that have only one place.
std::string coordinates(llvm::ArrayRef<std::uint32_t> values, llvm::ArrayRef<std::uint32_t> extents) {
  while (values.size() > 1 && extents[values.size() - 1] == 1)
    values = values.drop_back();
  const std::string text = llvm::formatv("{0:$[,]}", llvm::make_range(values.begin(), values.end()));
  return values.size() > 1 ? '(' + text + ')' : text;
}

std::string item_text(const work_item &item, const abi::geometry &shape) {
  return "work-item " + coordinates(item.local, shape.items) + " of group " + coordinates(item.group, shape.groups);
}

const region *region_of(const subject &on, const llvm::Value *base) {
  if (llvm::isa_and_present<llvm::GlobalVariable, llvm::AllocaInst>(base))
    return &on.launch.region_of(*base);
  const auto *formal = llvm::dyn_cast_if_present<llvm::Argument>(base);
  return formal != nullptr ? on.launch.region_in(on.arguments[formal->getArgNo()]) : nullptr;
}

const region *region_of(const subject &on, const witness_object &object) {
  return &*llvm::find_if(on.launch.regions, [&](const region &each) { return each.name == object.name; });
}

std::string scalar_text(const llvm::Argument &formal, const ir::parameter &source, std::uint64_t bits) {
  if (formal.getType()->isFloatingPointTy())
    return real_text(bits, formal.getType());
  const llvm::APInt word(bits_of(formal.getType()), bits, false, true);
  return llvm::toString(word, 10, source.is_signed && word.getBitWidth() > 1);
}

std::string launch_text(const subject &on, const witness &input) {
  std::vector<std::string> parts{"grid " + coordinates(input.shape.groups, input.shape.groups),
                                 "block " + coordinates(input.shape.items, input.shape.items)};
  for (const auto [formal, source, passed] :
       llvm::zip(on.kernel.function->args(), on.kernel.parameters, input.arguments)) {
    if (formal.use_empty() && on.kernel.closure_size != 0) // such as the parts of an accessor
      continue;
    if (!passed.object)
      parts.push_back(source.name + " = " +
                      (formal.getType()->isPointerTy() ? "null" : scalar_text(formal, source, passed.bits)));
    else if (const std::string &object = input.objects[*passed.object].name; object != source.name || passed.bits != 0)
      parts.push_back(source.name + " = " + object +
                      (passed.bits != 0 ? " + " + llvm::itostr(passed.bits) + " bytes" : ""));
  }
  return llvm::join(parts, ", ");
}

/// The elements that are not zero, as signed integers; those of wide structs, four bytes at a time.
std::string memory_text(const subject &on, const witness &input) {
  std::vector<std::string> parts;
  for (const witness_object &object : input.objects) {
    const region *source = region_of(on, object);
    const bool is_scalar = source->element_size <= 8 && !source->holds_argument;
    const unsigned size = is_scalar ? source->element_size : 4;
    std::map<std::int64_t, std::uint64_t> elements;
    for (const auto &[offset, byte] : object.contents)
      if (byte != 0)
        elements[offset / size] |= std::uint64_t{byte} << offset % size * 8;
    for (const auto &[index, bits] : elements) {
      const std::int64_t value = llvm::SignExtend64(bits, 8 * size);
      const std::optional<ir::member> own = member_at(*source, index * size);
      const std::string name = own && own->size >= size ? own->name
                                                        : (is_scalar ? object.name : "((int *)" + object.name + ')') +
                                                              '[' + llvm::itostr(index) + ']';
      parts.push_back(name + " = " + (magnitude(value) < 1 << 20 ? llvm::itostr(value) : "0x" + llvm::utohexstr(bits)));
    }
  }
  if (parts.empty() && llvm::any_of(input.objects, [](const witness_object &each) { return each.is_hidden; }))
    return ", and memory all zero but for what the program computes, which does not matter";
  if (parts.size() > most_contents) {
    parts.resize(most_contents);
    return ", " + llvm::join(parts, ", ") + " and more";
  }
  return parts.empty() ? ", and memory all zero" : ", " + llvm::join(parts, ", ") + ", and other memory zero";
}

} // namespace

std::string rule_for(property breaks) {
  constexpr const char *rules[] = {"verify.race", "verify.divergence", "verify.bounds", "verify.arithmetic"};
  return rules[static_cast<int>(breaks)];
}

report::finding finding_for(const subject &on, const evidence &found) {
  const fault &seen = found.seen;
  const auto who = [&](const event &each) { return item_text(each.item, found.input.shape); };
  const auto verb = [](const event &each) { return each.writes ? " writes " : " reads "; };
  const region *target = seen.object ? region_of(on, found.input.objects[*seen.object]) : region_of(on, seen.base);
  const std::string element =
      target == nullptr  ? "memory through a null pointer"
      : seen.is_indirect ? "byte " + llvm::itostr(seen.offset) + " of a buffer that " + target->name + " points to"
                         : element_text(*target, on.launch.terms.constant(seen.offset));
  const bool is_swapped = seen.events.front().instruction == nullptr;
  const event &first = is_swapped ? seen.events.back() : seen.events.front();
  const event &second = is_swapped ? seen.events.front() : seen.events.back();

  report::finding made{.rule = rule_for(seen.breaks),
                       .level = report::severity::violated,
                       .where = place_of(first.instruction, on.kernel)};
  const report::location other_place = place_of(second.instruction, on.kernel);
  if (seen.breaks == property::race) {
    made.message = "race on " + element + ": " + who(first) + verb(first) + "it here";
    made.related.push_back({other_place, who(second) + verb(second) + "it here, with nothing to order the two"});
  } else if (seen.breaks == property::divergence) {
    made.message = "divergent barrier: " + who(first) + " waits here";
    made.related.push_back(
        {other_place, who(second) + (second.instruction == nullptr ? " returns without reaching it"
                                     : second.instruction == first.instruction
                                         ? " waits here in another iteration, or with other arguments"
                                         : " waits here")});
  } else if (seen.breaks == property::arithmetic) {
    made.message = who(first);
  } else {
    made.message = "out of bounds: " + who(first) + verb(first) + element;
    if (target != nullptr && seen.length)
      made.message += ", but " + target->name + " has " + to_string(*seen.length / target->element_size) + " elements";
    else if (target != nullptr && !seen.is_indirect)
      made.message += ", before the start of " + target->name;
  }
  made.related.push_back(
      {on.kernel.where, "this happened in a run with " + launch_text(on, found.input) + memory_text(on, found.input)});
  if (found.needs_approximate_value || !found.needs_contents_of.empty()) {
    made.level = report::severity::undecided;
    made.message =
        "possibly " + made.message +
        (found.needs_approximate_value ? ", if the host program can pass the values below"
                                       : ", if the program can leave the values below in " + found.needs_contents_of);
  }
  return made;
}

report::finding gap_finding(const unmodelled &gap, const ir::kernel &kernel) {
  return {.rule = "verify.not-modelled",
          .level = report::severity::undecided,
          .message = "nothing is proved of '" + kernel.name + "', because " + gap.what + " is not modelled",
          .where = place_of(gap.at, kernel)};
}

} // namespace sheath::verify
