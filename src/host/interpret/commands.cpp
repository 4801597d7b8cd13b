// What CUDA and SYCL have in common: allocations, copies, fills and launches.
#include "host/interpret/sycl_types.hpp"

namespace sheath::host {
namespace {

/// The members of a larger argument are not told apart.
constexpr std::size_t most_arguments = 512;

/// SYCL's classes in which the model keeps what a kernel finds there.
bool has_real_fields(clang::QualType type) {
  return llvm::is_contained({"range", "id", "index", "view_state"}, sycl_class(type)) ||
         base_named(type, "buffer_view") != nullptr || base_named(type, "local_accessor") != nullptr;
}

} // namespace

step &interpreter::emit_for(action kind, const invocation &call) {
  step &made = emit(kind, call.node);
  made.callee = call.callee;
  return made;
}

value interpreter::status(const invocation &call) {
  const auto type = type_for(call.callee->getReturnType());
  if (!type)
    return {};
  const term *outcome = terms_.symbol("the status of " + call.name().str(), *type, origin::input);
  outcomes_.insert(outcome);
  return {outcome};
}

pointer interpreter::allocate(const invocation &call, space where, const term *size) {
  std::vector<held_pointer> held;
  for (const auto &[which, bytes] : now_.memory)
    for (const auto &[offset, each] : bytes->cells)
      if (const target *place = each.held.address ? each.held.address->only() : nullptr;
          place != nullptr && !which.earlier && place->base->where != space::device)
        held.push_back({which.base, offset, *each.held.address});
  object &made = object_for(call.node, storage::allocation, "");
  made.where = where;
  volatile_.insert(&made);
  pointer address = create(made, size, call.node);
  if (now_.live) {
    steps_->back().around = std::make_shared<surroundings>(here().variables, here().self, std::move(held));
    steps_->back().callee = call.callee;
  }
  address.may_fail = true;
  return address;
}

/// Stores a result through the first argument, as CUDA does.
value interpreter::deliver(const invocation &call, const pointer &made) {
  store(call.address(0), context().VoidPtrTy, {.address = made}, call.node);
  return status(call);
}

value interpreter::release_allocation(const invocation &call, const pointer &address, bool blocking) {
  release(address, call.node);
  if (now_.live && !address.is_null()) {
    steps_->back().callee = call.callee;
    steps_->back().blocking = blocking;
  }
  return status(call);
}

void interpreter::set_destination(step &command, const region &to) {
  command.to = to;
  if (overtaken_.contains(command.node))
    arriving_.push_back(to);
}

void interpreter::finish_copy(step &copy, const region &to, const region &from) {
  set_destination(copy, to);
  copy.from = from;
  copy_bytes(to, from);
}

void interpreter::finish_fill(step &fill, const region &to, const term *pattern) {
  set_destination(fill, to);
  fill.value = pattern;
  forget(to, {.maybe_null = true});
}

void interpreter::add_arguments(kernel_launch &launch, unsigned parameter, std::int64_t offset, const pointer &address,
                                clang::QualType type, const clang::Stmt *node) {
  const auto size = static_cast<std::uint32_t>(constant_of(size_of(type)).value_or(0));
  const auto here_offset = static_cast<std::uint32_t>(offset);
  const clang::CXXRecordDecl *record = type->getAsCXXRecordDecl();
  const clang::ConstantArrayType *array = context().getAsConstantArrayType(type);
  if (type_for(type)) {
    launch.arguments.push_back({parameter, here_offset, size, peek(address, type).number});
  } else if (type->isPointerType() || type->isReferenceType()) {
    launch.arguments.push_back({parameter, here_offset, size, nullptr, true, span(pointer_at(address), nullptr).start});
  } else if (record != nullptr && !record->isUnion() && record->getNumVBases() == 0 &&
             (library_of(*record) != "sycl" || has_real_fields(type))) {
    const auto add_part = [&](const pointer &part, const pointer &shifted, clang::QualType part_type) {
      add_arguments(launch, parameter, offset + shifted.targets.front().offset->value, part, part_type, node);
    };
    const pointer origin = start_of(model_.objects.front()); // any place does for measuring offsets
    for (const clang::CXXBaseSpecifier &base : record->bases())
      add_part(base_of(address, record, base.getType()), base_of(origin, record, base.getType()), base.getType());
    for (const clang::FieldDecl *field : record->fields())
      if (!field->isBitField())
        add_part(field_of(address, *field), field_of(origin, *field), field->getType());
  } else if (array != nullptr && launch.arguments.size() + array->getZExtSize() <= most_arguments) {
    for (std::int64_t at = 0; at < size; at += *constant_of(size_of(array->getElementType())))
      add_arguments(launch, parameter, offset + at, moved(address, at), array->getElementType(), node);
  } else if (array == nullptr || !context().getBaseElementType(type)->isArithmeticType()) {
    pointer held = pointer_at(anywhere_in(address));
    expose(held, node);
    held.unknown = true;
    launch.arguments.push_back({parameter, here_offset, size, nullptr, true, anywhere_in(held)});
  }
}

void interpreter::finish_launch(step &at, kernel_launch launch) {
  launch.conditions = now_.path;
  // Host memory that a kernel is given can change at any time, and the kernel can follow the pointers in it.
  for (const argument &each : launch.arguments) {
    for (const target &place : each.address.targets) {
      if (!volatile_.insert(place.base).second)
        continue;
      ++exposures_;
      if (const contents *bytes = now_.find(instance_of(place)))
        expose(bytes->pointers_in({}), at.node);
    }
    if (each.is_pointer)
      forget_aliases(each.address);
  }
  at.launch = std::make_shared<kernel_launch>(std::move(launch));
}

} // namespace sheath::host
