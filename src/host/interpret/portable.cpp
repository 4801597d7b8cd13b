// The header that comes with rewritten code. What is not listed here is expanded like the user's own code.
#include "host/interpret/interpreter.hpp"

namespace sheath::host {
namespace {

const llvm::StringMap<space> spaces{{"device", space::device}, {"host", space::pinned}, {"shared", space::managed}};

const llvm::StringSet<> inert{"take_last_error", "peek_last_error",       "require", "destroy_marker", "seal",
                              "let_go",          "require_shared_atomics"};

/// Classes that change when and where things happen, but not what happens.
const llvm::StringSet<> inert_classes{"recording", "kept_storage", "kept_pin", "source_place"};

/// What the model does not follow, because it keeps its arguments or runs code later. Only the rest of `textures` is plain.
const llvm::StringSet<> opaque_spaces{"graphs", "nodes", "captured", "graph_memory", "arrays"};
const llvm::StringSet<> opaque{"enqueue",      "kernel_value",  "launch_kernel", "launch_through",
                               "call_on_host", "add_callback",  "thread_stream", "copy_rows_async",
                               "create",       "create_array",  "destroy_array", "copy_to_array",
                               "mark",         "barrier_after", "note_symbol",   "find_symbol"};

/// These only write their results.
const llvm::StringSet<> queries{
    "chosen_device",   "default_device",       "describe",  "error_name", "stream_flags",     "stream_priority",
    "priority_range",  "memory_left",          "get_limit", "set_limit",  "get_device_flags", "set_device_flags",
    "resident_groups", "get_kernel_properties"};

bool is_opaque(const invocation &call) {
  const clang::DeclContext *outer = call.callee->getDeclContext();
  if (const auto *closure = llvm::dyn_cast<clang::CXXRecordDecl>(outer); closure != nullptr && closure->isLambda())
    return plain_name(llvm::dyn_cast<clang::FunctionDecl>(closure->getDeclContext())) == "launch_through";
  const auto *space = llvm::dyn_cast<clang::NamespaceDecl>(outer);
  return space != nullptr && !call.name().starts_with("make_") &&
         (opaque_spaces.contains(space->getName()) || opaque.contains(call.name()));
}

bool is_stream(clang::QualType type) {
  return !type.isNull() && type->isPointerType() && plain_name(type->getPointeeCXXRecordDecl()) == "queue";
}

} // namespace

/// Unknown code that may call what it is given. A marker shows that it may leave work on a queue of its own choice.
value interpreter::call_opaque(const invocation &call) {
  bool has_stream = call.self.has_value();
  for (std::size_t index = 0; index < call.arguments.size(); ++index) {
    has_stream |= is_stream(call.type_of(index));
    for (const clang::FunctionDecl *member : callable_members(call.type_of(index)))
      unfollow(*member, call.node);
  }
  invocation outside = call; // a stream keeps its identity
  for (std::size_t index = 0; index < call.arguments.size(); ++index)
    if (is_stream(call.type_of(index)))
      outside.arguments[index] = {};
  const value result = call_unknown(outside);
  if (has_stream)
    emit_for(action::marker, call).queue = {.unknown = true};
  return result;
}

std::optional<value> interpreter::call_portable(const invocation &call) {
  if (library_of(*call.callee) != "sheath")
    return std::nullopt;
  if (call.class_name() == "upload_flag" && call.self) {
    if (llvm::isa<clang::CXXConversionDecl>(call.callee))
      return load(*call.self, context().BoolTy, call.node);
    store(*call.self, context().BoolTy,
          converted(call.arguments.empty() ? value{terms_.constant(0)} : call.arguments[0], context().BoolTy, nullptr),
          call.node);
    return value{.address = call.self};
  }
  if (is_opaque(call))
    return call_opaque(call);
  if (!call.class_name().empty())
    return inert_classes.contains(call.class_name()) ? std::optional(value{}) : std::nullopt;
  const llvm::StringRef name = call.name();
  const clang::QualType size_type = context().getSizeType();

  // A variable that holds the default queue, or the queue of a stream. A stream points to such a variable.
  const auto new_queue = [&](const void *maker, storage kind, llvm::StringRef queue_name) {
    object &queue = object_for(static_cast<const char *>(maker) + 2, kind, queue_name);
    object &holder = object_for(static_cast<const char *>(maker) + 3, kind, "");
    queue.in_order = holder.read_only = true;
    queue.kind = holder.kind = storage::handle;
    if (kind == storage::handle) {
      create(queue, nullptr, call.node);
      create(holder, nullptr, nullptr);
    }
    now_.edit({&holder}).cells[0] = {8, {.address = start_of(queue)}};
    return start_of(holder);
  };
  const auto queue_of = [&](pointer stream) {
    const bool maybe_default = std::exchange(stream.maybe_null, false) || stream.is_null();
    return maybe_default ? join(stream, new_queue(&model_, storage::global, "the default queue")) : stream;
  };

  if (name == "default_queue" || name == "queue_of")
    return value{.address = queue_of(call.address(0))};
  if (name == "create_stream") {
    emit_for(action::library, call);
    return deliver(call, new_queue(call.node, storage::handle, ""));
  }
  if (name == "create_marker")
    return deliver(call, create_handle(call.node, ""));
  if (name == "geometry") {
    for (std::int64_t axis = 0; axis < 3; ++axis) {
      const auto extent = [&](std::size_t index) {
        return converted(peek(moved(call.address(index), 4 * axis), context().UnsignedIntTy), size_type, nullptr);
      };
      poke(moved(call.result, 8 * (2 - axis)), 8, {terms_.apply(op::multiply, extent(0).number, extent(1).number)});
      poke(moved(call.result, 8 * (5 - axis)), 8, extent(1));
      poke(moved(call.result, 8 * (8 - axis)), 8, {terms_.constant(0, {64, false})});
    }
    return value{.address = call.result};
  }
  if (std::optional<value> result = call_portable_memory(call, queue_of))
    return result;
  return call_portable_command(call, queue_of);
}

/// What allocates, releases or finds memory.
std::optional<value> interpreter::call_portable_memory(const invocation &call,
                                                       llvm::function_ref<pointer(pointer)> queue_of) {
  const llvm::StringRef name = call.name();
  const auto [head, tail] = name.split('_');
  const clang::QualType size_type = context().getSizeType();
  const auto fill_buffer = [&](const pointer &buffer, clang::QualType type, space where, const term *count) {
    const clang::QualType element_type = llvm::cast<clang::ClassTemplateSpecializationDecl>(type->getAsCXXRecordDecl())
                                             ->getTemplateArgs()[0]
                                             .getAsType();
    const pointer memory =
        allocate(call, where, count ? terms_.apply(op::multiply, as_size(count), size_of(element_type)) : nullptr);
    store(buffer, context().VoidPtrTy, {.address = memory}, call.node);
    store(moved(buffer, 8), size_type, converted({count}, size_type, call.node), call.node);
    return memory;
  };

  if (head == "borrow" && spaces.contains(tail) && call.type_of(0)->isPointerType()) { // it takes that by reference
    const pointer memory = allocate(call, spaces.lookup(tail), call.arguments[1].number);
    store(pointer_at(call.address(0)), context().VoidPtrTy, {.address = memory}, call.node);
    return status(call);
  }
  if (head == "malloc" && spaces.contains(tail))
    return deliver(call, allocate(call, spaces.lookup(tail), call.arguments[1].number));
  if (name == "free" || name == "release")
    return release_allocation(call, name == "free" ? call.address(0) : pointer_at(call.address(0)), true);
  if (name == "hand_back") {
    const pointer memory = call.type_of(0)->isPointerType() ? call.address(0) : pointer_at(call.address(0));
    const pointer queue = pointer_at(call.arguments.size() > 1 ? call.address(1) : queue_of({.maybe_null = true}));
    value result = release_allocation(call, memory, false);
    if (now_.live && !memory.is_null())
      steps_->back().queue = queue;
    return result;
  }
  if (name == "device_pointer" || name == "address_of")
    return deliver(call, call.address(1));
  if (spaces.contains(head) && (tail == "buffer" || tail == "loan" || tail == "copy")) {
    const clang::QualType type = call.callee->getReturnType();
    const pointer memory = fill_buffer(call.result, type, spaces.lookup(head),
                                       tail == "copy" ? terms_.constant(1) : call.arguments[0].number);
    if (tail == "copy") {
      const pointer queue = pointer_at(queue_of({.maybe_null = true}));
      step &copy = emit_for(action::copy, call);
      copy.queue = queue;
      copy.blocking = true;
      finish_copy(copy, span(memory, size_of(call.type_of(0))), span(call.address(0), size_of(call.type_of(0))));
    }
    return value{.address = call.result};
  }
  if ((head == "allocate" || head == "borrow") && spaces.contains(tail)) {
    fill_buffer(call.address(0), call.type_of(0), spaces.lookup(tail), call.arguments[1].number);
    return status(call);
  }
  return std::nullopt;
}

/// What gives a queue work, waits for it or asks about it. `queue_of` leads from a stream to the holder of its queue.
std::optional<value> interpreter::call_portable_command(const invocation &call,
                                                        llvm::function_ref<pointer(pointer)> queue_of) {
  const llvm::StringRef name = call.name();
  if (name == "copy_async") {
    const pointer queue = pointer_at(queue_of(call.address(3)));
    const term *size = call.arguments[2].number;
    step &copy = emit_for(action::copy, call);
    copy.queue = queue;
    finish_copy(copy, span(call.address(0), size, call.written[0]), span(call.address(1), size, call.written[1]));
  } else if (name == "copy_rows") {
    const pointer queue = pointer_at(queue_of(call.address(6)));
    const term *width = as_size(call.arguments[4].number), *rows = as_size(call.arguments[5].number);
    const auto side = [&](std::size_t index) {
      const bool has_no_gaps =
          width != nullptr && rows != nullptr && as_size(call.arguments[index + 1].number) == width;
      return span(call.address(index), has_no_gaps ? terms_.apply(op::multiply, width, rows) : nullptr,
                  call.written[index]);
    };
    step &copy = emit_for(action::copy, call);
    copy.queue = queue;
    copy.blocking = true;
    copy.to = side(0);
    copy.from = side(2);
    copy_bytes(span(copy.to.start, nullptr), span(copy.from.start, nullptr));
  } else if (name == "fail") {
    emit_for(action::stop, call);
  } else if (name == "wait_all") {
    emit_for(action::wait, call).all_queues = true;
  } else if (name == "destroy_stream") {
    const pointer queue = pointer_at(queue_of(call.address(0)));
    emit_for(action::wait, call).queue = queue;
  } else if (name == "record" || name == "follow") {
    const pointer queue = pointer_at(queue_of(call.address(name == "record" ? 1 : 0)));
    const pointer event = call.address(name == "record" ? 0 : 1);
    step &marker = emit_for(action::marker, call);
    marker.queue = queue;
    if (name == "follow")
      marker.after = {event};
    else if (event.only() != nullptr)
      marker.event = event.only()->base;
    emit_for(action::clock, call); // so no work moves past it, and no wait before it is put off
  } else if (name == "reached") {
    emit_for(action::wait, call).after = {call.address(0)};
  } else if (name == "marker_progress" || name == "stream_progress") {
    emit_for(action::clock, call);
    return unknown_value(call.callee->getReturnType(), call.node);
  } else if (name == "elapsed_ms") {
    store(call.address(0), context().FloatTy, {}, call.node);
  } else if (name == "pin" || name == "keep_pinned") {
    emit_for(action::pin, call).to = span(call.address(0), call.arguments[1].number, call.written[0]);
  } else if (name == "unpin") {
    step &unpin = emit_for(action::unpin, call);
    unpin.to = span(call.address(0), nullptr, call.written[0]);
    unpin.blocking = true;
  } else if (queries.contains(name)) {
    return call_harmless(call);
  } else if (!inert.contains(name)) {
    return std::nullopt;
  }
  return status(call);
}

} // namespace sheath::host
