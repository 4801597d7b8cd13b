// Objects, and reading and writing what they hold.
#include "host/interpret/interpreter.hpp"

#include <clang/AST/Attr.h>

namespace sheath::host {
namespace {

constexpr std::int64_t pointer_size = 8;

space space_of(const clang::VarDecl &variable) {
  if (variable.hasAttr<clang::HIPManagedAttr>() || variable.hasAttr<clang::AnnotateAttr>())
    return space::managed;
  const auto *constant = variable.getAttr<clang::CUDAConstantAttr>();
  const bool on_device = variable.hasAttr<clang::CUDADeviceAttr>() || (constant != nullptr && !constant->isImplicit());
  return on_device ? space::device : space::host;
}

/// The one place that a write through `address` is certain to change.
const target *certain(const pointer &address) {
  const target *place = address.only();
  return place != nullptr && constant_of(place->offset) >= 0 ? place : nullptr;
}

} // namespace

/// The same maker gives the same object in the same chain of calls, and in any chain if it is global.
object &interpreter::object_for(const void *maker, storage kind, llvm::StringRef name) {
  object *&known = objects_[{kind == storage::global || kind == storage::function ? 0 : here().chain + 1, maker}];
  if (known == nullptr) {
    const auto id = static_cast<unsigned>(model_.objects.size());
    known =
        &model_.objects.emplace_back(object{.id = id, .name = name.str(), .kind = kind, .function = here().function});
  }
  return *known;
}

pointer interpreter::start_of(const object &base) { return {{{.base = &base, .offset = terms_.constant(0)}}}; }

pointer interpreter::create(object &made, const term *size, const clang::Stmt *node) {
  if (made.kind != storage::stack)
    now_.retire(made);
  made.size = as_size(size);
  made.made_by = node;
  now_.memory[{&made}] = std::make_shared<contents>(contents{.extent = made.size});
  if (made.kind != storage::handle && made.kind != storage::global)
    emit(action::allocate, node).to = span(start_of(made), size);
  return start_of(made);
}

pointer interpreter::create_local(const void *maker, clang::QualType type, const clang::Stmt *node,
                                  llvm::StringRef name) {
  return create(object_for(maker, storage::stack, name), size_of(type), node);
}

pointer interpreter::materialise(const clang::Expr &maker, const clang::Expr *initialiser) {
  // One past the node, because what the node allocates is another object.
  const pointer address = create_local(reinterpret_cast<const char *>(&maker) + 1, maker.getType(), &maker);
  initialise(address, maker.getType(), initialiser);
  cleanups_.push_back({address, maker.getType(), &maker, here().function, true});
  return address;
}

pointer interpreter::create_handle(const void *maker, llvm::StringRef name) {
  return create(object_for(maker, storage::handle, name), nullptr, nullptr);
}

pointer interpreter::global(const clang::VarDecl &variable) {
  const clang::VarDecl &linked = defined_.of(variable);
  object &made = object_for(&linked, storage::global, plain_name(&linked));
  if (made.variable == nullptr) {
    const clang::ASTContext &owner = linked.getASTContext();
    clang::QualType type = linked.getType();
    made.variable = &linked;
    made.function = llvm::dyn_cast_or_null<clang::FunctionDecl>(linked.getParentFunctionOrMethod());
    made.where = space_of(linked);
    made.read_only = made.where == space::host && type.isConstantStorage(owner, false, false);
    made.exported = linked.isExternallyVisible() && !linked.isStaticLocal() && library_of(linked) != "sheath";
    if (!type->isIncompleteType())
      made.size =
          terms_.constant(type->isReferenceType() ? pointer_size : owner.getTypeSizeInChars(type).getQuantity());
    if (!llvm::is_contained(defined_.globals, &linked)) {
      volatile_.insert(&made);
      made.exposed = !is_system(linked);
    } else if (linked.getTLSKind() != clang::VarDecl::TLS_None) {
      expose(start_of(made), nullptr);
    }
  }
  if (now_.find({&made}) == nullptr)
    now_.edit({&made}).extent = made.size;
  return start_of(made);
}

/// One object stands for string literals, messages of libraries and the command line. What it holds points into it.
pointer interpreter::some_text() {
  object &text = object_for(&defined_, storage::global, "");
  text.read_only = true;
  const pointer anywhere = anywhere_in(start_of(text));
  if (now_.find({&text}) == nullptr)
    now_.edit({&text}).stray = join(anywhere, {.maybe_null = true});
  return anywhere;
}

void interpreter::release(const pointer &address, const clang::Stmt *node) {
  if (address.is_null())
    return;
  const target *place = address.only();
  region whole = span(address, nullptr);
  if (place != nullptr)
    whole.size = whole.start.only()->extent;
  emit(action::release, node).to = std::move(whole);
  if (place != nullptr && place->base->kind == storage::stack)
    now_.memory.erase({place->base});
}

pointer interpreter::moved(pointer address, const term *bytes) {
  for (target &each : address.targets)
    each.offset = each.offset && bytes ? terms_.apply(op::add, each.offset, bytes) : nullptr;
  return address;
}

bool interpreter::may_arrive(const target &place, std::int64_t size) const {
  const byte_range bytes{place.offset->value, place.offset->value + size};
  return llvm::any_of(arriving_, [&](const region &each) { return may_touch(each, *place.base, bytes); });
}

/// A number that was not known gets a symbol, and keeps it until it is written.
value interpreter::peek(const pointer &address, clang::QualType type, const clang::Expr *named) {
  const auto wanted = type_for(type);
  if (!wanted) {
    pointer held = pointer_at(address);
    held.unknown |= has_pointers_as_bytes_;
    held.maybe_null |= has_pointers_as_bytes_;
    return {.address = held};
  }
  const target *place = certain(address);
  const std::int64_t size = constant_of(size_of(type)).value_or(1);
  pointer read_as_numbers;
  for (const target &each : address.targets)
    if (const contents *bytes = now_.find(instance_of(each)))
      for (const auto &[offset, other] : bytes->cells)
        if (other.held.address && bounds_of(each, terms_.constant(size)).overlaps({offset, offset + other.size}) &&
            (place != nullptr || size == 1))
          read_as_numbers = join(read_as_numbers, *other.held.address);
  if (size < pointer_size)
    expose_as_bytes(read_as_numbers, named);
  else
    expose(read_as_numbers, named);
  const contents *bytes = place == nullptr ? nullptr : now_.find(instance_of(*place));
  if (bytes == nullptr || type.isVolatileQualified() || volatile_.contains(place->base) || may_arrive(*place, size))
    return unknown_value(type, named);

  const std::int64_t offset = place->offset->value;
  const auto found = bytes->cells.find(offset);
  if (found != bytes->cells.end() && found->second.size == size && found->second.held.number != nullptr) {
    const term *number = found->second.held.number;
    if (number->type == *wanted || (!number->type.is_float && !wanted->is_float && number->type.bits == wanted->bits))
      return {terms_.convert(number, *wanted)};
  }
  const auto next = bytes->cells.lower_bound(offset + size);
  const bool is_free = next == bytes->cells.begin() || std::prev(next)->first + std::prev(next)->second.size <= offset;
  if (is_free && bytes->zero)
    return {terms_.constant(0, *wanted)};
  const value fresh = unknown_value(type, named);
  if (is_free)
    now_.edit(instance_of(*place)).cells[offset] = {size, fresh};
  return fresh;
}

pointer interpreter::pointer_at(const pointer &address) {
  pointer all{.unknown = address.unknown};
  for (const target &each : address.targets) {
    const contents *bytes = now_.find(instance_of(each));
    if (bytes == nullptr || volatile_.contains(each.base)) {
      all.unknown = true;
      continue;
    }
    const byte_range range = bounds_of(each, terms_.constant(pointer_size));
    all = join(all, bytes->pointers_in(range));
    if (const auto found = bytes->cells.find(range.begin); found != bytes->cells.end() && constant_of(each.offset))
      all.unknown |= found->second.held.number != nullptr && constant_of(found->second.held.number) != 0;
  }
  all.maybe_null |= all.unknown;
  return all;
}

value interpreter::load(const pointer &address, clang::QualType type, const clang::Stmt *node) {
  last_read_ = emit(action::read, node).from = span(address, size_of(type));
  return peek(address, type, llvm::dyn_cast_or_null<clang::Expr>(node));
}

/// What may be another name for the written bytes is no longer known.
void interpreter::forget_aliases(const pointer &written) {
  const bool wild = written.is_wild();
  if (!wild && llvm::none_of(written.targets, [](const target &each) { return each.base->exposed; }))
    return;
  const target *place = written.only();
  llvm::SmallVector<instance> aliases;
  for (const auto &[which, bytes] : now_.memory) {
    const object &base = *which.base;
    const bool is_blank = bytes->cells.empty() && !bytes->zero && bytes->stray.unknown;
    if (base.exposed && !base.read_only && !is_blank && (wild || base.kind == storage::caller) &&
        (place == nullptr || which != instance_of(*place)))
      aliases.push_back(which);
  }
  for (const instance which : aliases) {
    expose(now_.find(which)->pointers_in({}), nullptr);
    contents &bytes = now_.edit(which);
    bytes = {.stray = {.maybe_null = true, .unknown = true}, .extent = bytes.extent};
  }
}

/// The bytes hold other numbers now, and perhaps the pointers of `may_hold`.
void interpreter::forget(const region &bytes, const pointer &may_hold) {
  const bool escapes = bytes.start.unknown || llvm::any_of(bytes.start.targets, [&](const target &each) {
                         return each.base->exposed || volatile_.contains(each.base);
                       });
  if (escapes)
    expose(may_hold, nullptr);
  forget_aliases(bytes.start);
  for (const target &each : bytes.start.targets) {
    contents &edited = now_.edit(instance_of(each));
    const byte_range range = bounds_of(each, bytes.size);
    // Pointers that a pointer's write may have changed are still in their own cells.
    const bool adds_pointers = !may_hold.is_null() && constant_of(bytes.size) == pointer_size && !may_hold.unknown;
    std::map<std::int64_t, cell> kept;
    for (const auto &[offset, other] :
         llvm::make_range(adds_pointers ? edited.cells.begin() : edited.cells.end(), edited.cells.end()))
      if (other.held.address && range.overlaps({offset, offset + other.size}))
        kept[offset] = {other.size, {.address = join(*other.held.address, may_hold)}};
    for (const auto &[offset, other] : kept)
      edited.cells.erase(offset);
    edited.erase(range, false);
    edited.cells.merge(kept);
    edited.zero = false;
    edited.stray = join(edited.stray, may_hold);
  }
}

void interpreter::poke(const pointer &address, std::int64_t size, const value &stored) {
  const target *place = certain(address);
  const pointer held = stored.address.value_or(pointer{});
  if (place == nullptr || volatile_.contains(place->base) ||
      (!stored.address && (stored.number == nullptr || may_arrive(*place, size))))
    return forget({address, terms_.constant(size)}, held);
  if (place->base->exposed)
    expose(held, nullptr);
  forget_aliases(address);
  contents &bytes = now_.edit(instance_of(*place));
  const std::int64_t offset = place->offset->value;
  bytes.erase({offset, offset + size}, true);
  bytes.cells[offset] = {size, stored};
}

void interpreter::store(const pointer &address, clang::QualType type, const value &stored, const clang::Stmt *node) {
  const term *size = type->isReferenceType() ? terms_.constant(pointer_size) : size_of(type);
  step &write = emit(action::write, node);
  write.to = span(address, size);
  write.value = stored.number;
  poke(address, constant_of(size).value_or(1), stored);

  const target *held = stored.address ? stored.address->only() : nullptr;
  if (held != nullptr && held->base->kind != storage::stack && address.only() != nullptr)
    name_after(*held->base, *address.only());
}

/// The first pointer gives the name. That of a helper, which is the same for all its callers, yields to the caller's.
void interpreter::name_after(const object &held, const target &holder) {
  const object *namesake = namesakes_.lookup(&held);
  const bool is_orphan = held.kind == storage::allocation && namesake != nullptr && now_.find({namesake}) == nullptr &&
                         holder.base->function != namesake->function && holder.base->variable != nullptr &&
                         !llvm::isa<clang::ParmVarDecl>(holder.base->variable) && !is_system(*holder.base->variable);
  if (!held.name.empty() && !is_orphan)
    return;
  model_.objects[held.id].name = name_of(holder);
  namesakes_[&held] = is_orphan ? nullptr : holder.base;
}

void interpreter::copy_bytes(const region &to, const region &from) {
  const target *source = certain(from.start), *place = certain(to.start);
  const auto size = constant_of(from.size);
  const contents *found = source == nullptr ? nullptr : now_.find(instance_of(*source));
  if (found == nullptr || place == nullptr || !size || *size < 0 || volatile_.contains(source->base) ||
      volatile_.contains(place->base)) {
    pointer held{.unknown = from.start.unknown};
    for (const target &each : from.start.targets) {
      const contents *bytes = now_.find(instance_of(each));
      held = join(held, bytes == nullptr ? pointer{} : bytes->pointers_in(bounds_of(each, from.size)));
      held.unknown |= bytes == nullptr || volatile_.contains(each.base);
    }
    return forget(to, held);
  }
  const contents original = *found;
  const byte_range range = bounds_of(*source, from.size), written = bounds_of(*place, from.size);
  const bool is_whole = written.begin == 0 && now_.edit(instance_of(*place)).extent == from.size;
  now_.edit(instance_of(*place)).erase(written, true);
  contents rest = original;
  std::erase_if(rest.cells,
                [&](const auto &each) { return range.contains({each.first, each.first + each.second.size}); });
  const bool all_in_cells = llvm::none_of(
      rest.cells, [&](const auto &each) { return range.overlaps({each.first, each.first + each.second.size}); });
  forget(to, rest.pointers_in(range));
  now_.edit(instance_of(*place)).zero = is_whole && original.zero && all_in_cells;
  for (const auto &[offset, each] : original.cells)
    if (range.contains({offset, offset + each.size}))
      poke(moved(to.start, offset - range.begin), each.size, each.held);
}

void interpreter::copy_object(const pointer &to, const pointer &from, clang::QualType type, const clang::Stmt *node) {
  if (const clang::CXXRecordDecl *record = type->getAsCXXRecordDecl(); record != nullptr && record->isEmpty())
    return;
  const region source = emit(action::read, node).from = span(from, size_of(type));
  copy_bytes(emit(action::write, node).to = span(to, size_of(type)), source);
}

void interpreter::zero(const pointer &address, const term *size, const clang::Stmt *node) {
  step &write = emit(action::write, node);
  write.value = terms_.constant(0);
  const region bytes = write.to = span(address, size);
  if (is_whole_object(bytes) && !volatile_.contains(address.only()->base)) {
    forget_aliases(address);
    now_.edit(instance_of(*address.only())) = {.zero = true, .extent = bytes.size};
  } else {
    forget(bytes, {.maybe_null = true});
  }
}

} // namespace sheath::host
