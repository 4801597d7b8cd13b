#include "verify/trace/world.hpp"

#include "ir/builtins.hpp"
#include "spaces/row.hpp"
#include "verify/trace/members.hpp"
#include "verify/trace/names.hpp"

#include <llvm/IR/InstIterator.h>

namespace sheath::verify {
namespace {

constexpr interval addresses{1, power_of_two(56)};

// Small arguments and a large grid, so that of two bounds the one that the kernel's own test gives is the lesser.
constexpr wide typical_argument = 3;
constexpr wide typical_groups[] = {64, 64, 16};
constexpr wide typical_items[] = {64, 8, 2};

bool reads_id(const llvm::Function &function, unsigned axis) {
  return llvm::any_of(llvm::instructions(function), [&](const llvm::Instruction &instruction) {
    const std::optional<ir::builtin> called = ir::builtin_of(instruction);
    return (called == ir::builtin::local_id || called == ir::builtin::group_id) && !instruction.use_empty() &&
           ir::axis_of(llvm::cast<llvm::CallBase>(instruction)) == axis;
  });
}

/// Of a variable of the module, or of a pointer that the kernel is given.
memory space_of(const llvm::Value &origin) {
  const spaces::space where = spaces::space_of(origin);
  return where == spaces::local ? memory::local : where == spaces::constant ? memory::constant : memory::global;
}

term new_base(term_store &terms, std::string name, wide lowest) {
  return terms.symbol({.name = std::move(name), .range = {lowest, addresses.high}, .typical = power_of_two(40)});
}

llvm::Type *element_of(llvm::Type *type) {
  while (type->isArrayTy())
    type = type->getArrayElementType();
  return type;
}

} // namespace

void rename(substitution &names, const identity &from, const identity &to) {
  for (unsigned axis = 0; axis < 3; ++axis)
    for (const auto &[old, replacement] :
         {std::pair(from.group[axis], to.group[axis]), std::pair(from.local[axis], to.local[axis])})
      if (old->kind == op::symbol && old != replacement)
        names.set(old, replacement);
  names.set(from.self, to.self);
}

world::world(const ir::kernel &kernel, const launch &known, assuming allowed)
    : layout(kernel.function->getDataLayout()), policy(allowed), may_limit_sizes(allowed == assuming::defaults),
      assumptions(known.assumes), variables_hold(known.where.file.empty() ? filling::anything : filling::computed) {
  for (const unknown &each : known.unknowns) {
    const term symbol =
        terms.symbol({.name = each.name, .range = {each.lowest, each.highest}, .typical = typical_argument});
    unknowns.push_back(symbol + 0);
    if (each.is_approximate)
      approximate.insert(symbol);
  }
  for (const expression &constraint : known.constraints)
    learn(!equal(translate(constraint, unknowns), 0));
  if (known.shared_bytes)
    shared_bytes = translate(*known.shared_bytes, unknowns);
  set_geometry(kernel, known);
  anywhere = &add_region({.name = "memory behind a pointer of unknown origin", .space = memory::anywhere});
}

term world::extent(const std::optional<expression> &given, declaration unknown, bool is_unused) {
  if (!given && is_unused && policy == assuming::defaults) {
    assumptions.push_back(unknown.name + " == 1");
    return terms.constant(1);
  }
  const term value = given ? translate(*given, unknowns) : term();
  if (value.exists() && value->is_constant())
    return value;
  // A symbol of its own keeps products with it simple, whatever the host computed it from.
  const term symbol = terms.symbol(std::move(unknown));
  if (value.exists()) {
    terms.narrow(symbol, value->range);
    facts.push_back(equal(symbol, value));
  }
  return symbol + 0;
}

void world::set_geometry(const ir::kernel &kernel, const launch &known) {
  for (unsigned axis = 0; axis < 3; ++axis) {
    const bool is_unused = axis > 0 && !reads_id(*kernel.function, axis);
    const std::string suffix = axis_suffix(axis);
    groups[axis] = extent(
        known.groups[axis],
        {.name = "gridDim" + suffix, .range = {1, power_of_two(31) - 1}, .typical = typical_groups[axis]}, is_unused);
    std::optional<expression> size = known.items[axis];
    if (!size && kernel.required_items)
      size = expression{.value = (*kernel.required_items)[axis]};
    items[axis] = extent(
        size, {.name = "blockDim" + suffix, .range = {1, kernel.max_items}, .typical = typical_items[axis]}, is_unused);
  }
  if (const term total = items[0] * items[1] * items[2]; !total->is_constant())
    learn(total <= kernel.max_items);
  first = make_identity("");
  second = make_identity("'");
  for (unsigned axis = 0; axis < 3; ++axis) {
    learn(first.group[axis] < groups[axis]);
    learn(first.local[axis] < items[axis]);
  }
}

identity world::make_identity(llvm::StringRef suffix) {
  identity made;
  const auto id = [&](const char *name, unsigned axis, term count, variation varies) {
    const interval range{0, std::max<wide>(count->range.high - 1, 0)};
    return terms.symbol({.name = name + axis_suffix(axis) + suffix.str(), .range = range, .varies = varies}) + 0;
  };
  for (const unsigned axis : {2, 1, 0})
    made.group[axis] = id("blockIdx", axis, groups[axis], variation::group);
  for (const unsigned axis : {2, 1, 0})
    made.local[axis] = id("threadIdx", axis, items[axis], variation::item);
  made.self = terms.symbol({.name = "self", .range = {0, 1}, .varies = variation::item, .is_opaque = true});
  return made;
}

term world::linear_id(const identity &item) const {
  return item.local[0] + items[0] * (item.local[1] + items[1] * item.local[2]);
}

term translate(term_store &terms, const expression &source, llvm::ArrayRef<term> values) {
  using enum expression::kind;
  const auto operand = [&](unsigned index) { return translate(terms, source.operands[index], values); };
  const auto holds = [&](unsigned index) { return !verify::equal(operand(index), 0); };
  switch (source.what) {
  case constant:
    return terms.constant(source.value);
  case unknown:
    return values[source.value];
  case add:
    return operand(0) + operand(1);
  case subtract:
    return operand(0) - operand(1);
  case multiply:
    return operand(0) * operand(1);
  case divide:
    return truncated_quotient(operand(0), operand(1));
  case remainder:
    return truncated_remainder(operand(0), operand(1));
  case minimum:
    return verify::minimum(operand(0), operand(1));
  case maximum:
    return verify::maximum(operand(0), operand(1));
  case less:
    return as_number(operand(0) < operand(1));
  case less_equal:
    return as_number(operand(0) <= operand(1));
  case equal:
    return as_number(verify::equal(operand(0), operand(1)));
  case both:
    return as_number(holds(0) && holds(1));
  case either:
    return as_number(holds(0) || holds(1));
  case negation:
    return as_number(!holds(0));
  case select:
    return choice(holds(0), operand(1), operand(2));
  case wrap_signed:
  case wrap_unsigned:
    return wrapped(operand(0),
                   interval::of_word(std::min<std::int64_t>(source.value, 100), source.what == wrap_signed));
  }
  return {};
}

const region &world::add_region(region made) {
  // Unless the host shows otherwise, a pointer that is passed may be null.
  if (!made.base.exists())
    made.base = new_base(terms, made.name, made.is_assumed_separate ? 0 : addresses.low);
  made.element_size = std::max(made.element_size, 1U);
  regions.push_back(std::move(made));
  by_base_[regions.back().base] = &regions.back();
  return regions.back();
}

const region *world::region_in(term address) const {
  for (const auto &[part, coefficient] : polynomial(address).parts)
    if (const region *target = region_at(part); target != nullptr && coefficient == 1)
      return target;
  return nullptr;
}

const region &world::region_of(const llvm::Value &variable) {
  if (const region *known = by_variable_.lookup(&variable))
    return *known;
  region made{.name = source_name(variable), .space = memory::own, .origin = &variable};
  llvm::Type *type = nullptr;
  if (const auto *stack = llvm::dyn_cast<llvm::AllocaInst>(&variable)) {
    type = stack->getAllocatedType();
    const std::optional<llvm::TypeSize> size = stack->getAllocationSize(layout);
    made.bytes = terms.constant(size ? size->getFixedValue() : 0);
  } else {
    const auto &global = llvm::cast<llvm::GlobalVariable>(variable);
    type = global.getValueType();
    made.space = global.isConstant() ? memory::constant : space_of(global);
    if (made.space != memory::local)
      made.holds = variables_hold;
    if (ir::is_dynamic_shared(global))
      made.bytes = shared_bytes;
    else if (type->isSized() && (!global.isDeclaration() || layout.getTypeAllocSize(type) != 0))
      made.bytes = terms.constant(layout.getTypeAllocSize(type).getFixedValue());
  }
  made.element_size = type->isSized() ? layout.getTypeAllocSize(element_of(type)).getFixedValue() : 1;
  return *(by_variable_[&variable] = &add_region(std::move(made)));
}

term world::bind_bytes(region made, const launch &known, const argument &passed) {
  const region &whole = add_region(std::move(made));
  for (const argument &each : passed.members) {
    term value;
    const ir::member own = member_at(whole, each.member_offset).value_or(ir::member{});
    if (each.object || each.is_null)
      value = bind_pointer(
          {.name = each.object ? known.objects[*each.object].name : "", .element_size = own.element_size}, known, each);
    else if (each.holds != filling::anything && own.kind == abi::argument_kind::pointer)
      value = bind_pointer({.name = own.name, .element_size = own.element_size}, known, each);
    else if (each.value)
      value = translate(*each.value, unknowns);
    if (value.exists())
      members[{&whole, each.member_offset}] = {value, each.member_size};
  }
  return whole.base;
}

term world::bind_pointer(region made, const launch &known, const argument &passed) {
  const std::string name = made.name;
  const term value = passed.value ? translate(*passed.value, unknowns) : term();
  if (made.space == memory::local) {
    made.bytes = value;
    return add_region(std::move(made)).base;
  }
  if (passed.is_null)
    return terms.constant(0);
  made.holds = passed.holds;
  if (!passed.object) {
    made.is_assumed_separate = true;
    return policy == assuming::nothing ? terms.symbol({.name = name, .range = {0, addresses.high}})
                                       : add_region(std::move(made)).base;
  }
  term offset = value;
  if (!offset.exists()) {
    offset = terms.symbol({.name = "the offset of " + name, .range = {0, power_of_two(48)}});
    approximate.insert(offset);
  }
  const region *&target = by_object_[*passed.object];
  if (target == nullptr) {
    made.space = memory::global;
    made.is_assumed_separate = known.objects[*passed.object].is_assumed_separate;
    if (passed.may_be_null) // a base this low stands for that
      made.base = new_base(terms, name, -std::clamp<wide>(offset->range.high, 0, addresses.high));
    if (const std::optional<expression> &bytes = known.objects[*passed.object].bytes)
      made.bytes = translate(*bytes, unknowns);
    target = &add_region(std::move(made));
  }
  if (passed.may_be_null)
    nullable.emplace_back(target->base + offset, name);
  return target->base + offset;
}

term_list world::bind(const ir::kernel &kernel, const launch &known) {
  term_list values;
  // An object that is called `&symbol` is that variable of the module, which the kernel may also use by name.
  for (const auto [index, each] : llvm::enumerate(known.objects))
    if (llvm::StringRef name = each.name; policy == assuming::defaults && name.consume_front("&"))
      if (const llvm::GlobalVariable *variable = kernel.function->getParent()->getNamedGlobal(name))
        by_object_[index] = &region_of(*variable);
  for (const llvm::Argument &formal : kernel.function->args()) {
    const unsigned index = formal.getArgNo();
    const ir::parameter source =
        index < kernel.parameters.size() ? kernel.parameters[index] : ir::parameter{.name = "?"};
    const argument passed = index < known.arguments.size() ? known.arguments[index] : argument{};
    llvm::Type *type = formal.hasByValAttr() ? formal.getParamByValType() : formal.getType();
    const unsigned bits = type->getPrimitiveSizeInBits().getKnownMinValue();
    if (formal.hasByValAttr() || type->isVectorTy() || type->isAggregateType() || bits > 64) {
      values.push_back(bind_bytes({.name = source.name,
                                   .space = memory::own,
                                   .origin = &formal,
                                   .bytes = terms.constant(layout.getTypeAllocSize(type).getFixedValue()),
                                   .holds_argument = true},
                                  known, passed));
    } else if (type->isPointerTy()) {
      values.push_back(bind_pointer(
          {.name = source.name, .space = space_of(formal), .origin = &formal, .element_size = source.element_size},
          known, passed));
    } else {
      const interval range = interval::of_word(std::max(bits, 1U), source.is_signed && bits > 1);
      values.push_back(passed.value ? wrapped(translate(*passed.value, unknowns), range)
                                    : terms.symbol({.name = source.name, .range = range, .typical = typical_argument}));
    }
  }
  return values;
}

bool world::narrow(term condition) {
  bool is_narrower = false;
  for (const term conjunct : conjuncts_of(condition)) {
    const bool is_denied = conjunct->kind == op::negation;
    const term test = is_denied ? conjunct->operands[0] : conjunct;
    if (test->kind != op::at_most && (test->kind != op::equals || is_denied))
      continue;
    const term atom = test->operands[0];
    const interval range = is_denied ? interval{test->value + 1, unbounded}
                                     : interval{test->kind == op::equals ? test->value : -unbounded, test->value};
    if (atom->varies != variation::none || (atom->kind != op::symbol && atom->kind != op::apply) ||
        !terms.narrow(atom, range))
      continue;
    is_narrower = true;
    if (atom->kind == op::apply)
      narrowed_contents.push_back(atom);
  }
  if (is_narrower)
    for (term &old : llvm::concat<term>(facts, groups, items))
      if (old.exists())
        old = refreshed(old);
  return is_narrower;
}

void world::learn(term condition) {
  narrow(condition);
  for (const term conjunct : conjuncts_of(refreshed(condition)))
    if (!llvm::is_contained(facts, conjunct))
      facts.push_back(conjunct);
}

void world::assume_size(term condition) {
  if (!condition->is_true() && size_limits.insert(condition))
    learn(condition);
}

term world::new_counter(interval range) {
  return terms.symbol({.name = "k" + std::to_string(++counters_), .range = range, .varies = variation::item});
}

unsigned world::function_named(const declaration &what, unsigned owner) {
  const auto [at, is_new] = functions_.try_emplace(what.name + ':' + std::to_string(owner) + ':' +
                                                   to_string(what.range.low) + ':' + to_string(what.range.high));
  if (is_new)
    at->second = terms.declare(what);
  return at->second;
}

} // namespace sheath::verify
