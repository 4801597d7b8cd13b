// Loads, stores and atomics.
#include "ir/builtins.hpp"
#include "verify/trace/explorer.hpp"
#include "verify/trace/layout.hpp"
#include "verify/trace/members.hpp"
#include "verify/trace/tickets.hpp"

#include <llvm/IR/Instructions.h>

namespace sheath::verify {
namespace {

constexpr std::size_t most_pointees = 16;
constexpr std::size_t most_accesses = 200'000;
constexpr wide longest_exact_table = 64;
constexpr wide longest_scanned_table = 65536;

/// Whether a region's address is added in, here or in an arm of a choice.
bool has_base(term value, const world &launch) {
  llvm::SmallSetVector<term, 8> reached;
  reached.insert(value);
  for (std::size_t next = 0; next < reached.size(); ++next) {
    const term part = reached[next];
    if (part->kind == op::symbol && launch.region_at(part) != nullptr)
      return true;
    if ((part->kind == op::sum || part->kind == op::choice) && part->range.high >= power_of_two(55))
      reached.insert_range(part->operands);
  }
  return false;
}

} // namespace

declaration contents_of(const region &from, unsigned bits, unsigned scale, bool is_unsigned) {
  const unsigned bytes = llvm::divideCeil(bits, 8);
  const std::string type_name = (is_unsigned ? "u" : "i") + std::to_string(bits);
  return {.name = scale == from.element_size && bytes == scale ? from.name + "[{}]"
                  : scale == bytes                             ? "((" + type_name + " *)" + from.name + ")[{}]"
                                                               : type_name + "_at(" + from.name + ", {})",
          .range = interval::of_word(bits, !is_unsigned && bits > 1),
          .is_opaque = !from.holds_argument};
}

void explorer::find_pointees(term address, term condition, std::vector<pointee> &found) {
  if ((condition && at_.guard)->is_false())
    return;
  for (const auto &[part, coefficient] : polynomial(address).parts) {
    if (part->kind == op::choice && found.size() < most_pointees && has_base(part, launch_)) {
      const term rest = address - part * coefficient;
      find_pointees(rest + part->operands[1] * coefficient, condition && part->operands[0], found);
      find_pointees(rest + part->operands[2] * coefficient, condition && !part->operands[0], found);
      return;
    }
  }
  if (const region *target = launch_.region_in(address);
      target != nullptr && !has_base(address - target->base, launch_))
    found.push_back({condition, target, address - target->base});
  else
    found.push_back({condition, launch_.anywhere, address});
}

std::vector<explorer::pointee> explorer::pointees_of(term address) {
  std::vector<pointee> found;
  find_pointees(address, terms_.truth(true), found);
  for (pointee &each : found)
    each.offset = each.target == launch_.anywhere ? wrapped(each.offset, interval::of_signed(64))
                                                  : at_.number(each.offset, 64, true);
  return found;
}

void explorer::touch(const llvm::Instruction &instruction, const llvm::Value &address, term bytes, use kind,
                     term stored) {
  if (kind == use::write || kind == use::atomic_write)
    unchanged_.clear();
  if (probes_ > 0 || how_.only_annotations)
    return;
  if (result_.accesses.size() > most_accesses)
    return give_up(nullptr, "a kernel this large");
  for (const pointee &each : pointees_of(scalar_of(address))) {
    access made{now(instruction), each.target, each.offset, bytes, kind, abi::scope::system, phase_, stored};
    made.guard = made.guard && each.condition && bytes >= 1;
    if (made.writes() && each.target->space == memory::constant && !made.guard->is_false())
      return give_up(&instruction, "a write to constant memory");
    if (made.is_atomic())
      made.scope = ir::scope_of(instruction);
    if (!made.guard->is_false())
      result_.accesses.push_back(std::move(made));
  }
}

void explorer::access_memory(const llvm::Instruction &instruction) {
  const auto size_of = [&](llvm::Type *type) {
    return terms_.constant(launch_.layout.getTypeStoreSize(type).getFixedValue());
  };
  const bool is_atomic = instruction.isAtomic();
  if (const auto *reading = llvm::dyn_cast<llvm::LoadInst>(&instruction)) {
    touch(instruction, *reading->getPointerOperand(), size_of(reading->getType()),
          is_atomic ? use::atomic_read : use::read);
  } else if (const auto *writing = llvm::dyn_cast<llvm::StoreInst>(&instruction)) {
    const llvm::Value &value = *writing->getValueOperand();
    touch(instruction, *writing->getPointerOperand(), size_of(value.getType()),
          is_atomic ? use::atomic_write : use::write,
          how_.with_stored_values && probes_ == 0 && bits_of(value.getType()) <= 64 && !value.getType()->isVectorTy() &&
                  !value.getType()->isAggregateType()
              ? scalar_of(value)
              : term());
  } else if (llvm::isa<llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(instruction)) {
    touch(instruction, *instruction.getOperand(0), size_of(instruction.getOperand(1)->getType()), use::atomic_write);
  } else if (!llvm::isa<llvm::FenceInst>(instruction)) {
    give_up(&instruction, std::string("the instruction '") + instruction.getOpcodeName() + "'");
  }
  if (!shape_.matters(instruction))
    return;
  term_list value =
      is_atomic || !llvm::isa<llvm::LoadInst>(instruction)
          ? arbitrary_value(instruction.getType())
          : load(scalar_of(*instruction.getOperand(0)), instruction.getType(), looks_unsigned(instruction));
  if (llvm::isa<llvm::AtomicRMWInst>(instruction) && probes_ == 0 && !how_.for_guards && !how_.with_obligations)
    if (const std::vector<pointee> places = pointees_of(scalar_of(*instruction.getOperand(0))); places.size() == 1)
      claim_ticket(at_, instruction, *places[0].target, places[0].offset, value[0]);
  values_[&instruction] = std::move(value);
}

term_list explorer::load(term address, llvm::Type *type, bool is_unsigned) {
  const std::vector<pointee> sources = pointees_of(address);
  if (sources.empty() || (type->isVectorTy() && bits_of(type) % 8 != 0))
    return arbitrary_value(type);
  term_list scalars;
  for (const leaf &each : leaves_of(type, launch_.layout)) {
    term value;
    for (const pointee &source : llvm::reverse(sources)) {
      const term own = read(*source.target, source.offset + each.offset, each.type, is_unsigned);
      value = value.exists() ? choice(source.condition, own, value) : own;
    }
    scalars.push_back(value);
  }
  return scalars;
}

/// What a constant table holds at an offset, or else its range; null if neither is known.
term explorer::read_table(const region &from, term offset, unsigned bytes, interval range) {
  const llvm::Constant *table = fixed_contents(from.origin);
  if (table == nullptr || !from.bytes.exists())
    return {};
  const interval offsets = at_.known().range(offset);
  if (offsets.is_empty() || !interval{0, from.bytes->value - bytes}.contains(offsets))
    return {};
  const polynomial whole(offset);
  const wide stride = std::max<wide>(whole.content(), 1);
  const wide last = offsets.high - floor_modulo(offsets.high - whole.constant, stride);
  const wide count = floor_divide(last - offsets.low, stride) + 1;
  if (count < 1 || count > longest_scanned_table)
    return {};
  at_.note_nonlinear(offset);
  term exact;
  interval values{unbounded, -unbounded};
  for (wide at = last; at >= offsets.low; at -= stride) {
    const std::optional<std::uint64_t> bits = read_constant(*table, at, bytes, launch_.layout);
    if (!bits)
      return {};
    const wide value = floor_modulo(*bits - range.low, range.high - range.low + 1) + range.low;
    values = hull(values, {value, value});
    if (count <= longest_exact_table)
      exact = exact.exists() ? choice(offset <= at, terms_.constant(value), exact) : terms_.constant(value);
  }
  return exact.exists() ? exact : at_.pure(from.name + '_' + std::to_string(bytes), {offset}, values);
}

/// A pointer inside an argument counts as an argument itself. Null if nothing is known of the member.
term explorer::read_member(const region &from, term offset, llvm::Type *type) {
  if (!offset->is_constant())
    return {};
  const std::pair key(&from, static_cast<std::uint64_t>(offset->value));
  if (type->isPointerTy() && !launch_.members.contains(key) && launch_.policy == assuming::defaults) {
    const ir::member own =
        member_at(from, key.second)
            .value_or(ir::member{{.name = "the pointer at byte " + to_string(offset) + " of " + from.name}});
    launch_.members[key] = {
        launch_.add_region({.name = own.name, .element_size = own.element_size, .is_assumed_separate = true}).base, 8};
  }
  if (type->isIntegerTy() && bits_of(type) % 8 == 0)
    return integer_member(launch_, from, key.second, bits_of(type) / 8);
  const member known = launch_.members.lookup(key);
  return 8 * known.bytes == bits_of(type) ? known.value : term();
}

term explorer::read(const region &from, term offset, llvm::Type *type, bool is_unsigned) {
  const unsigned bits = bits_of(type);
  const unsigned bytes = launch_.layout.getTypeStoreSize(type);
  // Two reads of one element must be one term, whatever each is used for.
  is_unsigned = launch_.reads_unsigned.try_emplace({&from, bits}, is_unsigned).first->second;
  const interval range = interval::of_word(std::min(bits, 64U), !is_unsigned && bits > 1);
  const bool is_constant = !written_.contains(&from);
  if (bits > 64 || from.space == memory::anywhere ||
      (from.space == memory::own && !(from.holds_argument && is_constant)))
    return at_.arbitrary(range, "a value from " + from.name);
  if (const term entry = read_table(from, offset, bytes, range); entry.exists())
    return entry;
  if (how_.for_guards)
    return at_.arbitrary(range, "a value from " + from.name);

  const bool is_shared = from.space == memory::local || !is_constant;
  if (!is_shared)
    taken_as_constant_.insert(&from);
  if (const term known = from.holds_argument ? read_member(from, offset, type) : term(); known.exists())
    return known;

  const unsigned scale = modulo(offset, bytes)->range == interval{0, 0} ? bytes : 1;
  term_list arguments{quotient(offset, scale)};
  const declaration contents = contents_of(from, bits, scale, is_unsigned);
  unsigned function = 0;
  if (!is_shared) {
    function = launch_.function_named(contents, from.base->id);
  } else {
    const auto [known, is_new] = unchanged_.try_emplace({&from, bits, scale});
    function = is_new ? known->second = terms_.declare(contents) : known->second;
    const bool is_trusted = how_.trusts_shared_reads && !shape_.has_sub_group_barrier;
    result_.relies_on_race_freedom |= is_trusted;
    arguments.append(at_.counters);
    if (!is_trusted) {
      arguments.push_back(launch_.first.self);
      unchanged_.clear();
    } else if (from.space == memory::local)
      arguments.append(launch_.first.group.begin(), launch_.first.group.end());
  }
  launch_.contents[function] = {&from, bytes, scale};
  return terms_.apply(function, arguments);
}

} // namespace sheath::verify
