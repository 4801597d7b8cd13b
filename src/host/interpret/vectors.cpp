// `std::vector` of plain elements or of SYCL's buffers. The model keeps a pointer to the elements at its start, and their
// count after that.
#include "host/interpret/sycl_types.hpp"

namespace sheath::host {
namespace {

constexpr std::int64_t count_offset = 8;
constexpr number_type count_type{64, false};

bool takes_count(const invocation &call) { return !call.arguments.empty() && call.type_of(0)->isIntegerType(); }

bool takes_vector(const invocation &call) {
  return !call.arguments.empty() && plain_name(call.type_of(0)->getAsRecordDecl()) == "vector";
}

bool takes_temporary(const invocation &call) {
  return takes_vector(call) && call.callee->getParamDecl(0)->getType()->isRValueReferenceType();
}

/// Whether to copy a `type` runs none of the user's code.
bool is_copied_plainly(clang::QualType type, const clang::ASTContext &context) {
  return type.isTriviallyCopyableType(context) &&
         llvm::none_of(callable_members(type), [](const clang::FunctionDecl *each) {
           return each->getPrimaryTemplate() != nullptr && each->getNumParams() == 1 &&
                  each->getParamDecl(0)->getType().getNonReferenceType()->isRecordType() &&
                  (llvm::isa<clang::CXXConstructorDecl>(each) || each->getOverloadedOperator() == clang::OO_Equal);
         });
}

/// The one constructor of an element that the numbers of an `emplace_back` can go to, or null.
const clang::CXXConstructorDecl *maker_for(const invocation &call, const clang::CXXRecordDecl *element) {
  const auto is_number = [](const clang::ParmVarDecl *each) {
    return each->getType().getNonReferenceType()->isArithmeticType();
  };
  if (element == nullptr || call.name() != "emplace_back" || !llvm::all_of(call.callee->parameters(), is_number))
    return nullptr;
  llvm::SmallVector<const clang::CXXConstructorDecl *> fitting;
  for (const clang::Decl *each : element->decls()) {
    const auto *maker = llvm::dyn_cast_or_null<clang::CXXConstructorDecl>(each->getAsFunction());
    if (llvm::isa<clang::UsingDecl>(each) || (maker != nullptr && maker != each)) // inherited, or a template
      return nullptr;
    if (maker != nullptr && !maker->isCopyOrMoveConstructor() && maker->getNumParams() >= call.arguments.size() &&
        maker->getMinRequiredArguments() <= call.arguments.size())
      fitting.push_back(maker);
  }
  const auto takes_number = [](const clang::ParmVarDecl *each) { return each->getType()->isArithmeticType(); };
  return fitting.size() == 1 && fitting[0]->getNumParams() == call.arguments.size() &&
                 llvm::all_of(fitting[0]->parameters(), takes_number)
             ? fitting[0]
             : nullptr;
}

/// Whether an argument is a range of another type, which a constructor of the elements converts.
bool is_other_range(clang::QualType given, clang::QualType element_type, const clang::ASTContext &context) {
  if (const auto *iterator = llvm::dyn_cast_or_null<clang::ClassTemplateSpecializationDecl>(given->getAsRecordDecl());
      plain_name(iterator) == "__normal_iterator")
    given = iterator->getTemplateArgs()[0].getAsType();
  return given->isPointerType() && !context.hasSameUnqualifiedType(given->getPointeeType(), element_type) &&
         (element_type->isRecordType() || (given->getPointeeType()->isRecordType() && !element_type->isPointerType()));
}

} // namespace

/// Each pointer to a vector's elements, but its own, may now point to where they were.
void interpreter::outdate_pointers(const pointer &vector) {
  const pointer elements = pointer_at(vector);
  if (vector.only() == nullptr || elements.only() == nullptr)
    return;
  const auto is_element = [&](const target &place) { return instance_of(place) == instance_of(*elements.only()); };
  llvm::SmallVector<slot> holders;
  for (const auto &[which, bytes] : now_.memory)
    for (const auto &[offset, each] : bytes->cells)
      if (each.held.address && llvm::any_of(each.held.address->targets, is_element) &&
          (which != instance_of(*vector.only()) || constant_of(vector.only()->offset).value_or(offset) != offset))
        holders.emplace_back(which, offset);
  for (const auto &[which, offset] : holders) {
    pointer &held = *now_.edit(which).cells[offset].held.address;
    held = join(held, {{{.base = elements.only()->base, .earlier = true}}});
  }
}

/// The elements stay one object, because pointers to them may stay valid, but it is released and allocated again.
void interpreter::resize_vector(const invocation &call, const term *count, clang::QualType element_type) {
  const pointer elements = pointer_at(*call.self);
  const term *size = count == nullptr ? nullptr : terms_.apply(op::multiply, as_size(count), size_of(element_type));
  const bool is_new = llvm::isa<clang::CXXConstructorDecl>(call.callee);
  if (!is_new) {
    const region old = emit(action::read, call.node).from = span(elements, nullptr);
    release(elements, call.node);
    const term *room = old.start.only() != nullptr ? old.start.only()->extent : nullptr;
    const bool fits =
        size != nullptr && (size == room || (constant_of(size) && constant_of(size) <= constant_of(room)));
    if (call.name() == "reserve" || call.name() == "shrink_to_fit" ||
        !(fits || llvm::is_contained({"clear", "pop_back", "erase"}, call.name())))
      outdate_pointers(*call.self);
  }
  for (const target &each : elements.targets) {
    now_.edit(instance_of(each)).extent = elements.only() != nullptr ? size : nullptr;
    model_.objects[each.base->id].size = size;
  }
  if (!elements.targets.empty())
    emit(action::allocate, call.node).to = span(elements, size);
  poke(moved(*call.self, count_offset), 8, {count == nullptr ? nullptr : terms_.convert(count, count_type)});

  // The new elements come from the arguments: values, other vectors, lists or iterators.
  pointer held{.maybe_null = true};
  for (std::size_t index = 0; index < call.arguments.size(); ++index) {
    if (!call.arguments[index].address || plain_name(call.type_of(index)->getAsRecordDecl()) == "allocator")
      continue;
    pointer source = call.address(index);
    if (call.type_of(index)->isRecordType() && !context().hasSameUnqualifiedType(call.type_of(index), element_type))
      source = pointer_at(source);
    emit(action::read, call.node).from = span(source, nullptr);
    if (!element_type->isArithmeticType())
      held = join(held, pointer_at(anywhere_in(source)));
  }
  const region all = emit(action::write, call.node).to = span(elements, size);
  if (call.name().ends_with("_back") || call.name() == "reserve")
    return; // the elements stay as they are
  forget(all, held);
  if (is_new && !call.arguments.empty() && plain_name(call.type_of(0)->getAsRecordDecl()) == "initializer_list" &&
      constant_of(count))
    copy_bytes(all, span(pointer_at(call.address(0)), size));
}

/// `count` is the number of elements so far.
void interpreter::append_to_vector(const invocation &call, const term *count, clang::QualType element_type) {
  invocation making = call;
  making.self = element(pointer_at(*call.self), count, element_type);
  if (sycl_class(call.type_of(0)) == "range")
    construct_buffer(making, element_type);
  else
    copy_bytes(span(*making.self, size_of(element_type)), span(call.address(0), size_of(element_type)));
  resize_vector(call, terms_.apply(op::add, count, terms_.constant(1, count_type)), element_type);
}

void interpreter::emplace_in_vector(const invocation &call, const term *count, const clang::CXXConstructorDecl &maker) {
  const clang::QualType element_type = maker.getFunctionObjectParameterType();
  invocation making{.node = call.node, .callee = &maker};
  for (std::size_t index = 0; index < call.arguments.size(); ++index)
    making.arguments.push_back(number_argument(call, index));
  resize_vector(call, terms_.apply(op::add, count, terms_.constant(1, count_type)), element_type);
  making.self = element(pointer_at(*call.self), count, element_type);
  invoke(making);
}

/// For a call that gives a count and no value.
void interpreter::make_default_elements(const invocation &call, clang::QualType element_type) {
  const clang::CXXRecordDecl *record = element_type->getAsCXXRecordDecl();
  if (record == nullptr || record->hasTrivialDefaultConstructor() || is_self_contained(*record) || !takes_count(call) ||
      (call.arguments.size() > 1 && context().hasSameUnqualifiedType(call.type_of(1), element_type)))
    return;
  const pointer any = anywhere_in(pointer_at(*call.self));
  const auto maker = llvm::find_if(record->ctors(), [](const clang::CXXConstructorDecl *each) {
    return each->isDefaultConstructor() && !each->isIneligibleOrNotSelected();
  });
  any_number_of_times(call.node, [&] {
    invocation making{.node = call.node, .callee = maker == record->ctor_end() ? call.callee : *maker, .self = any};
    if (maker == record->ctor_end()) {
      call_unknown(making);
      return;
    }
    for (const clang::ParmVarDecl *each : maker->parameters())
      making.arguments.push_back(evaluate(each->getInit()));
    invoke(making);
  });
}

/// `==` and its kin only read vectors of numbers.
std::optional<value> interpreter::compare_vectors(const invocation &call) {
  if (call.self || call.arguments.size() != 2 || !call.callee->isOverloadedOperator() || !takes_vector(call) ||
      !call.callee->getReturnType()->isBooleanType())
    return std::nullopt;
  const auto *vector = llvm::dyn_cast<clang::ClassTemplateSpecializationDecl>(call.type_of(0)->getAsRecordDecl());
  if (vector == nullptr || !vector->getTemplateArgs()[0].getAsType()->isArithmeticType() ||
      vector->getTemplateArgs()[0].getAsType()->isBooleanType() ||
      plain_name(vector->getTemplateArgs()[1].getAsType()->getAsRecordDecl()) != "allocator")
    return std::nullopt;
  for (const std::size_t side : {0, 1})
    emit(action::read, call.node).from = span(pointer_at(call.address(side)), nullptr);
  return unknown_value(context().BoolTy, call.node);
}

void interpreter::construct_vector(const invocation &call, clang::QualType element_type) {
  const target *owner = call.self->only();
  object &elements = object_for(call.node, storage::vector, owner == nullptr ? "" : name_of(*owner));
  if (owner != nullptr && owner->base->variable != nullptr &&
      plain_name(owner->base->variable->getType()->getAsRecordDecl()) == "vector")
    elements.variable = owner->base->variable;
  elements.made_by = call.node;
  now_.retire(elements);
  now_.memory[{&elements}] = std::make_shared<contents>();
  poke(*call.self, 8, {.address = start_of(elements)});

  const term *count = takes_count(call) ? call.arguments[0].number : nullptr;
  const llvm::StringRef source = call.arguments.empty() ? "allocator" : plain_name(call.type_of(0)->getAsRecordDecl());
  if (source == "allocator" || takes_temporary(call))
    count = terms_.constant(0);
  else if (source == "vector" || source == "initializer_list")
    count = peek(moved(call.address(0), count_offset), context().getSizeType()).number;
  resize_vector(call, count, element_type);
}

std::optional<value> interpreter::call_vector(const invocation &call) {
  if (library_of(*call.callee) != "std")
    return std::nullopt;
  if (call.class_name() != "vector" || !call.self)
    return compare_vectors(call);
  const auto &given = llvm::cast<clang::ClassTemplateSpecializationDecl>(call.callee->getParent())->getTemplateArgs();
  const clang::QualType type = given[0].getAsType();
  const bool holds_buffers = sycl_class(type) == "buffer";
  if (type->isBooleanType() || !(holds_buffers ? callable_members(type).empty() : is_copied_plainly(type, context())) ||
      plain_name(given[1].getAsType()->getAsRecordDecl()) != "allocator")
    return std::nullopt;
  const llvm::StringRef name = call.name();
  const bool emplaces_one = name == "emplace_back" && call.arguments.size() == 1;
  const bool makes_buffer = holds_buffers && emplaces_one && sycl_class(call.type_of(0)) == "range";
  for (std::size_t index = 0; index < call.arguments.size(); ++index) {
    const clang::RecordDecl *record = call.type_of(index)->getAsRecordDecl();
    if (record != nullptr && !context().hasSameUnqualifiedType(call.type_of(index), type) && !makes_buffer &&
        !llvm::is_contained({"vector", "allocator", "initializer_list", "__normal_iterator"}, plain_name(record)))
      return std::nullopt;
    if (is_other_range(call.type_of(index), type, context()))
      return std::nullopt;
  }
  if (holds_buffers) // as for each use of a buffer by itself
    run_unknown_code(call.node, call.callee);
  const bool constructs = llvm::isa<clang::CXXConstructorDecl>(call.callee);
  const bool assigns = call.callee->getOverloadedOperator() == clang::OO_Equal;
  if (constructs)
    construct_vector(call, type);
  const pointer elements = pointer_at(*call.self);
  const auto count_of = [&](const pointer &vector) {
    return peek(moved(vector, count_offset), context().getSizeType(), llvm::dyn_cast_or_null<clang::Expr>(call.node))
        .number;
  };

  if (name == "swap" || ((constructs || assigns) && takes_temporary(call))) {
    const value ours{count_of(*call.self)}, theirs{count_of(call.address(0))};
    poke(*call.self, 8, {.address = pointer_at(call.address(0))});
    poke(moved(*call.self, count_offset), 8, theirs);
    poke(call.address(0), 8, {.address = elements});
    poke(moved(call.address(0), count_offset), 8, assigns ? value{} : ours);
    if (assigns)
      release(elements, call.node);
  } else if (llvm::isa<clang::CXXDestructorDecl>(call.callee)) {
    release(elements, call.node);
  } else if (assigns || name == "resize" || name == "assign") {
    resize_vector(call,
                  takes_count(call) ? call.arguments[0].number
                  : assigns         ? count_of(call.address(0))
                                    : nullptr,
                  type);
  } else if (name == "reserve" || name == "shrink_to_fit" || name == "clear") {
    resize_vector(call, name == "clear" ? terms_.constant(0) : count_of(*call.self), type);
  } else if (name == "push_back" || makes_buffer ||
             (emplaces_one && context().hasSameUnqualifiedType(call.type_of(0), type))) {
    const term *count = count_of(*call.self);
    append_to_vector(call, count, type);
    return value{.address = element(elements, count, type)};
  } else if (const clang::CXXConstructorDecl *maker =
                 holds_buffers ? nullptr : maker_for(call, type->getAsCXXRecordDecl())) {
    const term *count = count_of(*call.self);
    emplace_in_vector(call, count, *maker);
    return value{.address = element(elements, count, type)};
  } else if (name == "insert" || name == "erase") {
    const term *count = unknown_value(context().getSizeType(), nullptr).number;
    resize_vector(call, count, type);
    poke(call.result, 8, {.address = anywhere_in(elements)});
  } else if (name == "pop_back") {
    resize_vector(call, terms_.apply(op::add, count_of(*call.self), terms_.constant(-1, count_type)), type);
  } else if (name == "size") {
    return value{count_of(*call.self)};
  } else if (name == "empty") {
    return value{terms_.negation(truth_of({count_of(*call.self)}, call.node))};
  } else if (name == "data" || name == "front") {
    return value{.address = elements};
  } else if (name == "at" || name == "back" || call.callee->getOverloadedOperator() == clang::OO_Subscript) {
    return value{.address = element(elements, name == "back" ? nullptr : call.arguments[0].number, type)};
  } else if (llvm::is_contained({"begin", "cbegin", "end", "cend"}, name)) {
    poke(call.result, 8, {.address = name.ends_with("end") ? element(elements, count_of(*call.self), type) : elements});
  } else if (!constructs) {
    return std::nullopt;
  }
  if (!holds_buffers && (constructs || name == "resize"))
    make_default_elements(call, type);
  return value{.address = call.result.is_null() ? *call.self : call.result};
}

} // namespace sheath::host
