// SYCL's queues, commands and unified shared memory. Images and host tasks are unknown code.
//
// The model keeps its own contents in SYCL's classes, whatever their members are: a queue or an event starts with a
// pointer, and a local accessor with a pointer and its range.
#include "host/interpret/sycl_types.hpp"
#include "host/launch_syntax.hpp"

#include <sheath/abi/hierarchy.hpp>

#include <llvm/Support/SaveAndRestore.h>

namespace sheath::host {
namespace {

constexpr std::int64_t word = 8;

const llvm::StringMap<space> spaces{{"device", space::device}, {"host", space::pinned}, {"shared", space::managed}};

/// Classes that only describe the machine, or are plain values.
const llvm::StringSet<> descriptions{"device",           "platform",      "context", "property_list", "exception",
                                     "exception_list",   "vec",           "marray",  "half",          "in_order",
                                     "enable_profiling", "queue",         "event",   "range",         "id",
                                     "nd_range",         "local_accessor"};

/// Those of them that a command may write.
const llvm::StringSet<> numbers{"vec", "marray", "half", "range", "id"};

/// The first template argument of a function, if it is a type.
clang::QualType explicit_type(const clang::FunctionDecl &function) {
  const clang::TemplateArgumentList *given = function.getTemplateSpecializationArgs();
  const bool is_type =
      given != nullptr && given->size() > 0 && given->get(0).getKind() == clang::TemplateArgument::Type;
  return is_type ? given->get(0).getAsType() : clang::QualType();
}

const clang::FunctionDecl *call_operator(clang::QualType type) {
  const clang::FunctionDecl *found = nullptr;
  for (const clang::FunctionDecl *each : callable_members(type)) {
    const auto *method = llvm::dyn_cast<clang::CXXMethodDecl>(each);
    if (method != nullptr && method->getOverloadedOperator() == clang::OO_Call &&
        method->getParent() == type->getAsCXXRecordDecl() && (found == nullptr || !found->hasBody()))
      found = each;
  }
  return found;
}

} // namespace

std::vector<pointer> interpreter::events_in(const invocation &call, std::size_t first) {
  std::vector<pointer> events;
  for (std::size_t index = first; index < call.arguments.size(); ++index) {
    const llvm::StringRef name = plain_name(call.type_of(index)->getAsRecordDecl());
    if (name == "event" || (name == "event_list" && !pointer_at(call.address(index)).is_null()))
      events.push_back(pointer_at(call.address(index)));
    else if (name == "vector" || name == "initializer_list")
      events.push_back({.unknown = true});
  }
  return events;
}

step &interpreter::emit_sycl_command(action kind, const invocation &call) {
  step shortcut;
  if (call.class_name() == "queue") {
    const pointer event = create_handle(call.node, "");
    poke(call.result, word, {.address = event});
    shortcut = {.queue = pointer_at(*call.self), .after = events_in(call, 0), .event = event.only()->base};
  }
  const step &group = call.class_name() == "queue" || group_ == nullptr ? shortcut : *group_;
  step &made = emit_for(kind, call);
  made.queue = group.queue;
  made.queue.unknown |= made.queue.targets.empty();
  made.after = group.after;
  made.event = group.event;
  made.submit = group.submit;
  return made;
}

/// The first range of a hierarchical kernel counts groups, unless it is an `nd_range`.
void interpreter::count_in_groups(kernel_launch &launch, const invocation &call) {
  const int dimensions = launch.range_dimensions = dimensions_of(call.type_of(0));
  if (sycl_class(call.type_of(0)) == "nd_range")
    return;
  if (call.arguments.size() == 3)
    launch.group_size = extents_at(call.address(1), dimensions);
  for (int axis = 0; axis < 3; ++axis) {
    if (call.arguments.size() != 3)
      launch.group_size[axis] = terms_.constant(abi::usual_group_size(dimensions, axis), {64, false});
    launch.items[axis] = terms_.apply(op::multiply, launch.items[axis], launch.group_size[axis]);
  }
}

bool interpreter::launch_sycl(const invocation &call) {
  const std::size_t last = call.arguments.size() - 1;
  const clang::QualType closure = call.type_of(last), shape = call.type_of(0), name = explicit_type(*call.callee);
  const bool is_single = call.name() == "single_task";
  const bool has_events = last > 0 && sycl_class(call.type_of(last - 1)) == "event_list";
  const bool is_hierarchical = call.name() == "parallel_for_work_group";
  const bool has_more = !is_hierarchical && last != (is_single ? 0U : 1U) + (has_events ? 1U : 0U);
  if (!closure->isRecordType() || (has_more && is_single))
    return false;
  kernel_launch launch{.kernel = call_operator(closure), .closure = closure->getAsCXXRecordDecl()};
  const bool is_named =
      !name.isNull() && (!name->isRecordType() || !is_system(*name->getAsRecordDecl())) && !name->isVoidType();
  launch.name = (is_named ? name : closure).getCanonicalType().getTypePtr();
  launch.items = extents_at({}, 0);
  if (sycl_class(shape) == "range" || sycl_class(shape) == "nd_range")
    launch.items = extents_at(call.address(0), dimensions_of(shape));
  else if (!is_single)
    launch.items[0] = converted(number_argument(call, 0), context().getSizeType(), call.node).number;
  if (sycl_class(shape) == "nd_range")
    launch.group_size = extents_at(moved(call.address(0), word * dimensions_of(shape)), dimensions_of(shape));
  else if (!is_single)
    launch.range_dimensions = sycl_class(shape) == "range" ? dimensions_of(shape) : 1;
  if (is_hierarchical)
    count_in_groups(launch, call);
  emit(action::read, call.node).from = span(call.address(last), size_of(closure));
  add_arguments(launch, 0, 0, call.address(last), closure, call.node);
  if (has_more || (!is_hierarchical && sycl_class(shape) == "nd_range" && has_nd_offsets(shape)))
    launch_wrapped(call, std::move(launch));
  else
    finish_launch(emit_sycl_command(action::launch, call), std::move(launch));
  return true;
}

std::optional<value> interpreter::call_sycl_command(const invocation &call) {
  const llvm::StringRef name = call.name();
  const auto elements = [&](std::size_t index) {
    const term *count = as_size(call.arguments[index].number), *size = size_of(explicit_type(*call.callee));
    return count && size ? terms_.apply(op::multiply, count, size) : nullptr;
  };
  const auto side = [&](std::size_t index, const term *size) {
    return span(call.address(index), size, call.written[index]);
  };
  const bool on_pointers = call.arguments.size() >= 3 && call.type_of(0)->isPointerType();
  if (name == "memcpy" && on_pointers) {
    const term *size = call.arguments[2].number;
    finish_copy(emit_sycl_command(action::copy, call), side(0, size), side(1, size));
  } else if (name == "copy" && on_pointers) {
    finish_copy(emit_sycl_command(action::copy, call), side(1, elements(2)), side(0, elements(2)));
  } else if ((name == "memset" || name == "fill") && on_pointers) {
    const term *pattern = number_argument(call, 1).number;
    if (call.type_of(1)->isRecordType())
      emit(action::read, call.node).from = span(call.address(1), size_of(call.type_of(1)));
    finish_fill(emit_sycl_command(action::fill, call), side(0, name == "fill" ? elements(2) : call.arguments[2].number),
                pattern);
  } else if (name == "prefetch" || name == "mem_advise") {
    emit_sycl_command(action::marker, call);
  } else if (name == "parallel_for" || name == "single_task" || name == "parallel_for_work_group") {
    if (!launch_sycl(call))
      return std::nullopt;
  } else if (name == "depends_on" && group_ != nullptr) {
    llvm::append_range(group_->after, events_in(call, 0));
  } else if (name == "submit" && call.arguments.size() == 1 && call_operator(call.type_of(0)) != nullptr) {
    const pointer event = create_handle(call.node, "");
    step group{.queue = pointer_at(*call.self), .event = event.only()->base, .submit = call.node};
    const llvm::SaveAndRestore outer(group_, &group);
    invoke({.node = call.node,
            .callee = call_operator(call.type_of(0)),
            .self = call.address(0),
            .arguments = {{.address = create_handle(call.callee, "")}},
            .result = {.unknown = true}});
    poke(call.result, word, {.address = event});
  } else {
    return std::nullopt;
  }
  return value{.address = call.result};
}

/// Constructors and operators of the classes whose contents the model keeps.
std::optional<value> interpreter::call_sycl_value(const invocation &call) {
  const auto *method = llvm::dyn_cast<clang::CXXMethodDecl>(call.callee);
  const auto *constructor = llvm::dyn_cast<clang::CXXConstructorDecl>(call.callee);
  const clang::QualType own =
      method != nullptr && call.self ? method->getFunctionObjectParameterType() : clang::QualType();
  const llvm::StringRef owner = sycl_class(own);
  if (method != nullptr && descriptions.contains(owner) &&
      (constructor != nullptr ? constructor->isCopyOrMoveConstructor()
                              : method->isCopyAssignmentOperator() || method->isMoveAssignmentOperator())) {
    copy_object(*call.self, call.address(0), own, call.node);
  } else if (constructor != nullptr && owner == "event_list") {
    const std::vector<pointer> events = events_in(call, 0);
    poke(*call.self, word, {.address = events.empty() ? pointer{.maybe_null = true} : events.front()});
  } else if (constructor != nullptr && base_named(own, "local_accessor") != nullptr) {
    const bool has_range = !call.arguments.empty() && sycl_class(call.type_of(0)) == "range";
    const int rank = has_range ? dimensions_of(call.type_of(0)) : 1;
    if (!call.arguments.empty() && base_named(call.type_of(0), "local_accessor") != nullptr)
      return copy_object(*call.self, call.address(0), own, call.node), value{.address = call.self};
    if (has_range)
      copy_bytes({moved(*call.self, word), terms_.constant(word * rank)},
                 {call.address(0), terms_.constant(word * rank)});
    else
      poke(moved(*call.self, word), word, {terms_.constant(call.arguments.empty() ? 0 : 1, {64, false})});
    const term *size = terms_.apply(op::multiply, size_of(class_arguments(own)[0].getAsType()),
                                    product_at(moved(*call.self, word), rank));
    object &memory = object_for(call.node, storage::handle, call.self->only() ? call.self->only()->base->name : "");
    memory.where = space::local;
    poke(*call.self, word, {.address = create(memory, size, call.node)});
  } else if (constructor != nullptr && (owner == "queue" || owner == "event")) {
    const pointer handle = create_handle(call.node, call.self->only() ? name_of(*call.self->only()) : "");
    model_.objects[handle.only()->base->id].in_order = llvm::any_of(call.written, asks_for_order);
    poke(*call.self, word, {.address = handle});
  } else {
    return std::nullopt;
  }
  return value{.address = call.self};
}

std::optional<value> interpreter::call_sycl(const invocation &call) {
  if (library_of(*call.callee) != "sycl")
    return std::nullopt;
  llvm::StringRef name = call.name();
  const llvm::StringRef owner = call.class_name();
  if (const auto *made = llvm::dyn_cast<clang::CXXConstructorDecl>(call.callee);
      made != nullptr && !made->isCopyOrMoveConstructor() && (owner == "queue" || owner == "context"))
    emit_for(action::library, call); // it asks the system for resources
  for (const auto model :
       {&interpreter::call_sycl_value, &interpreter::call_sycl_range, &interpreter::call_sycl_buffers})
    if (const auto result = (this->*model)(call))
      return result;
  if (owner == "queue" || owner == "handler")
    if (const auto result = call_sycl_command(call))
      return result;
  if (name == "wait" || name == "wait_and_throw") {
    step &wait = emit_for(action::wait, call);
    if (owner == "queue")
      wait.queue = pointer_at(*call.self);
    else
      wait.after = call.self ? std::vector{pointer_at(*call.self)} : events_in(call, 0);
    return value{};
  }
  if (owner.empty() && name == "free")
    return release_allocation(call, call.address(0), false);
  if (const bool aligned = name.starts_with("aligned_alloc");
      owner.empty() && (aligned || name.starts_with("malloc"))) {
    const clang::QualType type = explicit_type(*call.callee);
    const term *count = as_size(call.arguments[aligned ? 1 : 0].number);
    const term *size = count && !type.isNull() ? terms_.apply(op::multiply, count, size_of(type)) : count;
    const auto known = spaces.find(name.rsplit('_').second);
    return value{.address = allocate(call, known == spaces.end() ? space::unknown : known->second, size)};
  }

  // What is left is harmless if it is given nothing but numbers and descriptions.
  const auto *method = llvm::dyn_cast<clang::CXXMethodDecl>(call.callee);
  const bool describes =
      method == nullptr || descriptions.contains(owner) || owner == "array" || method->getParent()->isEmpty() ||
      !method->getParent()->getDeclContext()->isFileContext() ||
      plain_name(llvm::dyn_cast<clang::NamespaceDecl>(method->getParent()->getDeclContext())) == "detail";
  const bool is_command = (owner == "queue" && call.callee->getReturnType()->isRecordType() &&
                           sycl_class(call.callee->getReturnType()) == "event");
  if (!describes || is_command)
    return std::nullopt;
  if (owner == "queue" || owner == "event" || owner == "local_accessor" || name == "get_pointer_type") {
    if (!call.result.is_null())
      forget(span(call.result, size_of(call.callee->getReturnType())));
    return call.result.is_null() ? unknown_value(call.callee->getReturnType(), call.node)
                                 : value{.address = call.result};
  }
  invocation plain = call; // queues and events among the arguments keep their identity
  for (std::size_t index = 0; index < plain.arguments.size(); ++index)
    if (const llvm::StringRef given = sycl_class(call.type_of(index));
        descriptions.contains(given) && !numbers.contains(given) && call.type_of(index).isConstQualified())
      plain.arguments[index] = {};
  return call_harmless(plain);
}

} // namespace sheath::host
