#include "verify/run/memory.hpp"

#include "spaces/row.hpp"

namespace sheath::verify::run {

object_id memory::add(object made) {
  if (objects_.size() == std::numeric_limits<object_id>::max())
    return 0;
  objects_.push_back(std::move(made));
  return objects_.size();
}

void memory::set_initial(object_id id, std::uint64_t offset, unsigned bytes, value content) {
  for (unsigned index = 0; index < bytes && id != 0; ++index)
    if (const value byte{(content.bits >> (8 * index)) & 0xff, 0, content.is_unknown};
        byte.bits != 0 || byte.is_unknown)
      objects_[id - 1].initialiser[static_cast<std::int64_t>(offset + index)] = byte;
}

void memory::read_initialiser(object_id id, const llvm::Constant &initialiser) {
  if (id == 0 || initialiser.isNullValue() || llvm::isa<llvm::UndefValue>(initialiser))
    return;
  llvm::SmallVector<value> values;
  append_constant(initialiser, layout_, [&](const llvm::Value &variable) { return object_of(variable); }, values);
  for (const auto [place, content] : llvm::zip_equal(lanes_of(initialiser.getType(), layout_), values))
    set_initial(id, place.offset, place.type.bytes(), content);
}

object_id memory::object_of(const llvm::Value &variable) {
  if (const object_id known = ids_.lookup(&variable))
    return known;
  if (const auto *local = llvm::dyn_cast<llvm::AllocaInst>(&variable)) {
    const std::optional<llvm::TypeSize> size = local->getAllocationSize(layout_);
    return ids_[local] = size ? add({local, sharing::item, size->getFixedValue()}) : 0;
  }

  const auto &global = llvm::cast<llvm::GlobalVariable>(variable);
  object made{&global, spaces::space_of(global) == spaces::local ? sharing::group : sharing::launch};
  const auto given =
      llvm::find_if(given_.objects, [&](const witness_object &each) { return each.variable == &global; });
  const bool is_fixed = global.isConstant() && global.hasDefinitiveInitializer();
  if (given != given_.objects.end() && !is_fixed)
    made.given = &*given;
  made.is_hidden = given_.hides_variables && !is_fixed && made.shared_by == sharing::launch;
  if (ir::is_dynamic_shared(global))
    made.bytes = given_.shared_bytes;
  else if (global.getValueType()->isSized() && !layout_.getTypeAllocSize(global.getValueType()).isZero())
    made.bytes = layout_.getTypeAllocSize(global.getValueType());
  const bool starts_initialised = made.given == nullptr && global.hasInitializer();
  const object_id id = ids_[&global] = add(std::move(made));
  if (starts_initialised)
    read_initialiser(id, *global.getInitializer());
  return id;
}

object_id memory::object_of(const llvm::Argument &argument, const ir::parameter &parameter) {
  const std::optional<unsigned> index = given_.arguments[argument.getArgNo()].object;
  const witness_object *given = index ? &given_.objects[*index] : nullptr;
  if (parameter.kind != abi::argument_kind::value) {
    const bool is_local = parameter.kind == abi::argument_kind::local;
    return given == nullptr ? 0 : object_of(*given, &argument, is_local ? sharing::group : sharing::launch);
  }
  const object_id id = add({&argument, sharing::item, parameter.size, given});
  if (given != nullptr)
    for (const auto &[offset, target] : given->pointers)
      set_initial(id, offset, sizeof(std::uint64_t),
                  pointer_to(object_of(given_.objects[*target.object], nullptr, sharing::launch), target.bits));
  return id;
}

object_id memory::object_of(const witness_object &given, const llvm::Value *base, sharing shared_by) {
  if (given.variable != nullptr)
    return object_of(*given.variable);
  if (const object_id known = ids_.lookup(&given))
    return known;
  return ids_[&given] = add({.base = base,
                             .shared_by = shared_by,
                             .bytes = given.bytes,
                             .given = &given,
                             .is_hidden = given.is_hidden});
}

fault memory::located(fault found, address place) const {
  const object &whole = *find(place.object);
  found.base = whole.base;
  if (whole.base == nullptr)
    found.object = whole.given - given_.objects.data();
  found.offset = place.offset;
  found.length = whole.bytes;
  found.is_indirect = whole.is_indirect;
  return found;
}

memory::page &memory::page_at(address place) {
  const std::int64_t first = place.offset & -page_size;
  page *&found = page_table_[{std::uint64_t{place.owner} << 16 | place.object, first}];
  if (found != nullptr)
    return *found;
  found = &pages_.emplace_back();
  const auto in_page = [&](const auto &bytes) {
    return llvm::make_range(bytes.lower_bound(first), bytes.upper_bound(first + (page_size - 1)));
  };
  const object &whole = *find(place.object);
  for (const auto &[offset, byte] : in_page(whole.initialiser)) {
    found->bytes[offset - first] = byte.bits;
    found->unknown |= std::uint64_t{byte.is_unknown} << (offset - first);
  }
  if (whole.given != nullptr)
    for (const auto &[offset, byte] : in_page(whole.given->contents))
      found->bytes[offset - first] = byte;
  if (whole.is_hidden)
    found->unknown = ~std::uint64_t{0};
  return *found;
}

value memory::read(address from, scalar_type type) {
  value result;
  page *current = nullptr;
  for (unsigned index = 0; index < type.bytes(); ++index, ++from.offset) {
    const std::int64_t within = from.offset & (page_size - 1);
    if (current == nullptr || within == 0)
      current = &page_at(from);
    result.bits |= std::uint64_t{current->bytes[within]} << (8 * index);
    current->used |= std::uint64_t{1} << within;
    result.is_unknown |= (current->unknown >> within & 1) != 0;
  }
  result.bits &= llvm::maxUIntN(type.bits);
  if (type.what == scalar_type::kind::pointer)
    result.object = object_at(result.bits);
  return result;
}

value memory::read_pointer(address from) {
  constexpr scalar_type pointer{scalar_type::kind::pointer};
  const object &holder = *find(from.object);
  const bool is_open = holder.shared_by == sharing::launch && holder.base != nullptr &&
                       from.offset % pointer.bytes() == 0 &&
                       (page_at(from).used >> (from.offset & (page_size - 1)) & 0xff) == 0 &&
                       (holder.given == nullptr || !holder.given->contents.contains(from.offset));
  value found = read(from, pointer);
  if (is_open && found.bits == 0 && !found.is_unknown) {
    found = pointer_to(add({.base = holder.base, .is_indirect = true}));
    write(from, pointer.bytes(), found);
  }
  found.is_unknown |= found.object == 0 && found.bits != 0;
  found.may_be_unset = found.object == 0;
  return found;
}

void memory::write(address to, unsigned bytes, value content) {
  page *current = nullptr;
  for (unsigned index = 0; index < bytes; ++index, ++to.offset) {
    const std::int64_t within = to.offset & (page_size - 1);
    if (current == nullptr || within == 0)
      current = &page_at(to);
    current->used |= std::uint64_t{1} << within;
    current->bytes[within] = content.bits >> (8 * index);
    current->unknown = (current->unknown & ~(std::uint64_t{1} << within)) | std::uint64_t{content.is_unknown} << within;
  }
}

} // namespace sheath::verify::run
