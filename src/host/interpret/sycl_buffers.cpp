// Buffers and accessors, for the facts of launches. When their data moves is not modelled: each use of a buffer is a
// step of unknown code too, and its storage and the host's data are exposed.
//
// A buffer holds a pointer into its storage and then its range. An accessor has its real fields, since a kernel gets it.
#include "host/interpret/sycl_types.hpp"

namespace sheath::host {
namespace {

constexpr std::int64_t word = 8;

int rank_of(clang::QualType type) {
  return std::max(static_cast<int>(class_arguments(type)[1].getAsIntegral().getExtValue()), 1);
}

clang::QualType element_of(clang::QualType type) { return class_arguments(type)[0].getAsType(); }

/// The offset of a field of an accessor's state, with which its base class starts.
std::int64_t offset_in(clang::QualType accessor, llvm::StringRef wanted) {
  const clang::CXXRecordDecl *view = base_named(accessor, "buffer_view");
  for (const clang::FieldDecl *field : view->field_begin()->getType()->getAsCXXRecordDecl()->fields())
    if (field->getName() == wanted)
      return static_cast<std::int64_t>(view->getASTContext().getFieldOffset(field) / 8);
  llvm_unreachable("the host model must follow the fields of an accessor");
}

} // namespace

/// The offset in bytes of the element at `corner`, in an array of the range `whole`.
const term *interpreter::place_in(const pointer &corner, const pointer &whole, clang::QualType type) {
  const auto at = extents_at(corner, rank_of(type)), extents = extents_at(whole, rank_of(type));
  const term *place = terms_.constant(0);
  for (int axis = rank_of(type); axis-- > 0;)
    place = terms_.apply(op::add, terms_.apply(op::multiply, place, as_size(extents[axis])), as_size(at[axis]));
  return terms_.apply(op::multiply, place, size_of(element_of(type)));
}

void interpreter::give_to_buffer(const pointer &data, const clang::Stmt *node) {
  expose(data, node);
  for (const target &each : data.targets)
    exposures_ += volatile_.insert(each.base).second ? 1 : 0;
}

/// The number of elements of a vector, of an array, or between two iterators; null if it is not known.
const term *interpreter::count_of_elements(const invocation &call, clang::QualType element_type) {
  const clang::QualType source = call.type_of(0);
  const llvm::StringRef name = plain_name(source->getAsRecordDecl());
  if (name == "vector") {
    give_to_buffer(pointer_at(call.address(0)), call.node);
    return peek(moved(call.address(0), word), context().getSizeType()).number;
  }
  if (call.arguments.size() < 2 || !context().hasSameType(source, call.type_of(1))) {
    give_to_buffer(call.address(0), call.node);
    return name == "array" || source->isArrayType() ? terms_.apply(op::divide, size_of(source), size_of(element_type))
                                                    : nullptr;
  }
  if (!source->isPointerType() && name != "__normal_iterator")
    return expose_operands({.node = call.node, .arguments = call.arguments}), nullptr;
  const auto position = [&](std::size_t index) {
    return name.empty() ? call.address(index) : pointer_at(call.address(index));
  };
  const pointer first = position(0), last = position(1);
  expose(first, call.node);
  const clang::QualType step = (name.empty() ? source : class_arguments(source)[0].getAsType())->getPointeeType();
  if (first.only() == nullptr || last.only() == nullptr || first.only()->base != last.only()->base ||
      first.only()->offset == nullptr || last.only()->offset == nullptr)
    return nullptr;
  return terms_.apply(op::divide, terms_.apply(op::subtract, last.only()->offset, first.only()->offset), size_of(step));
}

void interpreter::construct_buffer(const invocation &call, clang::QualType type) {
  const pointer own_range = moved(*call.self, word);
  const term *range_bytes = terms_.constant(word * rank_of(type));
  if (sycl_class(call.type_of(0)) == "buffer") {
    const pointer whole = call.address(0);
    poke(*call.self, word, {.address = moved(pointer_at(whole), place_in(call.address(1), moved(whole, word), type))});
    return copy_bytes({own_range, range_bytes}, {call.address(2), range_bytes});
  }
  const std::size_t given = sycl_class(call.type_of(0)) == "range" ? 0 : 1;
  if (given < call.arguments.size() && sycl_class(call.type_of(given)) == "range") {
    copy_bytes({own_range, range_bytes}, {call.address(given), range_bytes});
    if (given == 1)
      give_to_buffer(call.address(0), call.node);
  } else {
    const term *count = count_of_elements(call, element_of(type));
    poke(own_range, word, converted({count}, context().getSizeType(), call.node));
  }
  object &storage = object_for(call.node, storage::handle, call.self->only() ? name_of(*call.self->only()) : "");
  storage.where = space::unknown;
  const pointer start = create(
      storage, terms_.apply(op::multiply, product_at(own_range, rank_of(type)), size_of(element_of(type))), call.node);
  expose(start, call.node);
  poke(*call.self, word, {.address = start});
}

/// The arguments from `first` on may hold a range and an offset.
void interpreter::construct_accessor(const invocation &call, const pointer &made, clang::QualType type,
                                     const pointer &buffer, std::size_t first) {
  const term *range_bytes = terms_.constant(word * rank_of(type));
  const auto field = [&](llvm::StringRef name) { return moved(made, offset_in(type, name)); };
  const pointer whole = moved(buffer, word);
  zero(made, size_of(type), call.node);
  copy_bytes({field("whole"), range_bytes}, {whole, range_bytes});
  if (class_arguments(type)[1].getAsIntegral().isZero())
    poke(field("box"), word, {terms_.constant(1, {64, false})});
  else
    copy_bytes({field("box"), range_bytes}, {whole, range_bytes});
  for (int axis = 0; axis < rank_of(type); ++axis)
    poke(moved(field("offset"), word * axis), word, {terms_.constant(0, {64, false})});
  bool is_known = true;
  for (std::size_t index = first; index < call.arguments.size(); ++index) {
    const llvm::StringRef name = sycl_class(call.type_of(index));
    if (name == "range" || name == "id")
      copy_bytes({field(name == "range" ? "box" : "offset"), range_bytes}, {call.address(index), range_bytes});
    else
      is_known &= !name.empty(); // a number that only becomes a range inside `get_access`
  }
  if (!is_known)
    for (const char *name : {"box", "offset"})
      forget({field(name), range_bytes}, {});
  const bool is_for_host = base_named(type, "host_accessor") != nullptr;
  poke(field("corner"), word,
       {.address = is_for_host ? pointer{.unknown = true}
                               : moved(pointer_at(buffer), place_in(field("offset"), whole, type))});
}

/// `range` is where a buffer or an accessor keeps its own.
std::optional<value> interpreter::ask_size(const invocation &call, const pointer &range, clang::QualType type) {
  const llvm::StringRef name = call.name();
  const term *count = nullptr;
  if (name == "get_range") {
    const term *bytes = terms_.constant(word * rank_of(type));
    copy_bytes({call.result, bytes}, {range, bytes});
    return value{.address = call.result};
  }
  if (name == "size" || name == "get_count")
    count = product_at(range, rank_of(type));
  else if (name == "byte_size" || name == "get_size")
    count = terms_.apply(op::multiply, product_at(range, rank_of(type)), size_of(element_of(type)));
  else
    return std::nullopt;
  return converted({count}, context().getSizeType(), call.node);
}

std::optional<value> interpreter::call_buffer(const invocation &call, clang::QualType type) {
  const auto *method = llvm::cast<clang::CXXMethodDecl>(call.callee);
  const auto *constructor = llvm::dyn_cast<clang::CXXConstructorDecl>(method);
  const llvm::StringRef name = call.name();
  const clang::QualType returned = method->getReturnType();
  if (const auto size = ask_size(call, moved(*call.self, word), type))
    return size;
  run_unknown_code(call.node, call.callee);
  if (constructor != nullptr ? constructor->isCopyOrMoveConstructor()
                             : method->getOverloadedOperator() == clang::OO_Equal) {
    copy_object(*call.self, call.address(0), type, call.node);
  } else if (constructor != nullptr) {
    construct_buffer(call, type);
  } else if (name == "get_access" || name == "get_host_access") {
    construct_accessor(call, call.result, returned, *call.self, 0);
  } else if (name == "reinterpret") {
    const term *bytes = terms_.constant(word * rank_of(returned));
    const term *all =
        terms_.apply(op::multiply, product_at(moved(*call.self, word), rank_of(type)), size_of(element_of(type)));
    poke(call.result, word, {.address = pointer_at(*call.self)});
    if (call.arguments.empty() && rank_of(returned) == 1)
      poke(moved(call.result, word), word,
           converted({terms_.apply(op::divide, all, size_of(element_of(returned)))}, context().getSizeType(),
                     call.node));
    else
      copy_bytes({moved(call.result, word), bytes},
                 {call.arguments.empty() ? moved(*call.self, word) : call.address(0), bytes});
  } else if (name == "set_final_data") {
    expose_operands({.node = call.node, .callee = nullptr, .arguments = call.arguments});
  } else if (name != "set_write_back" && !llvm::isa<clang::CXXDestructorDecl>(method)) {
    return std::nullopt;
  }
  return value{.address = call.result.is_null() ? *call.self : call.result};
}

std::optional<value> interpreter::call_sycl_buffers(const invocation &call) {
  const auto *method = llvm::dyn_cast<clang::CXXMethodDecl>(call.callee);
  if (method == nullptr || !call.self)
    return std::nullopt;
  const clang::QualType own = method->getFunctionObjectParameterType();
  const llvm::StringRef owner = sycl_class(own);
  if (owner == "buffer")
    return call_buffer(call, own);
  if (owner == "pipe_interface" || owner == "pipe_access") // the kernels at its ends must stay as they are
    return call_unknown(call);
  if (owner == "handler" && call.name() == "require") {
    run_unknown_code(call.node, call.callee);
    return value{};
  }
  if (base_named(own, "buffer_view") == nullptr)
    return std::nullopt;
  if (!llvm::isa<clang::CXXConstructorDecl>(method))
    return ask_size(call, moved(*call.self, offset_in(own, "box")), own);
  if (!call.arguments.empty() && base_named(call.type_of(0), "buffer_view") != nullptr) {
    copy_object(*call.self, call.address(0), own, call.node);
  } else if (!call.arguments.empty() && sycl_class(call.type_of(0)) == "buffer") {
    run_unknown_code(call.node, call.callee);
    construct_accessor(call, *call.self, own, call.address(0), 1);
  } else {
    return std::nullopt;
  }
  return value{.address = call.self};
}

} // namespace sheath::host
