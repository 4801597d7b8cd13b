// Calls: the user's functions are expanded, libraries are modelled, and the rest is unknown.
#include "host/interpret/interpreter.hpp"

#include <clang/AST/Attr.h>
#include <llvm/Support/SaveAndRestore.h>

namespace sheath::host {
namespace {

using llvm::dyn_cast;

constexpr std::size_t deepest_calls = 64;

/// Parts of libraries that are simple enough to be expanded like the user's own code.
bool is_transparent(const invocation &call, bool from_library) {
  static const llvm::StringSet<> classes{"array",      "pair",           "tuple", "initializer_list",
                                         "unique_ptr", "default_delete", "span",  "__normal_iterator",
                                         "dim3",       "numeric_limits"};
  static const llvm::StringSet<> functions{"swap", "begin", "end",      "size",        "data",
                                           "get",  "tie",   "exchange", "make_unique", "make_pair"};
  const llvm::StringRef library = library_of(*call.callee), owner = call.class_name();
  if (library == "sheath")
    return !is_system(*call.callee);
  if (library.empty())
    return owner == "dim3" || (owner.empty() && call.name().starts_with("make_"));
  if (library == "__gnu_cxx")
    return owner == "__normal_iterator" || (owner.empty() && call.callee->isOverloadedOperator());
  if (library != "std")
    return false;
  if (owner.empty())
    return functions.contains(call.name()) || (from_library && call.name().starts_with("__get_helper"));
  return (classes.contains(owner) && call.name() != "fill" && call.name() != "swap") ||
         (from_library && (owner.starts_with("__uniq_ptr") || owner.starts_with("_Tuple") || owner == "_Head_base" ||
                           owner == "__array_traits" || owner == "__extent_storage"));
}

} // namespace

llvm::StringRef invocation::class_name() const {
  const auto *method = llvm::dyn_cast_or_null<clang::CXXMethodDecl>(callee);
  return method == nullptr ? "" : plain_name(method->getParent());
}

clang::QualType invocation::type_of(std::size_t index) const {
  if (callee != nullptr && index < callee->getNumParams())
    return callee->getParamDecl(index)->getType().getNonReferenceType();
  return index < written.size() ? written[index]->getType() : clang::QualType();
}

pointer invocation::address(std::size_t index) const {
  if (index >= arguments.size())
    return {.maybe_null = true};
  return arguments[index].address.value_or(pointer{.maybe_null = true, .unknown = true});
}

/// An argument's value, even if it is passed by reference.
value interpreter::number_argument(const invocation &call, std::size_t index) {
  if (index >= call.arguments.size())
    return {};
  const bool by_reference =
      index < call.callee->getNumParams() && call.callee->getParamDecl(index)->getType()->isReferenceType();
  return by_reference && call.type_of(index)->isScalarType() ? load(call.address(index), call.type_of(index), call.node)
                                                             : call.arguments[index];
}

void interpreter::bind_captures(const clang::CXXRecordDecl &closure) {
  llvm::DenseMap<const clang::ValueDecl *, clang::FieldDecl *> captures;
  clang::FieldDecl *captured_this = nullptr;
  closure.getCaptureFields(captures, captured_this);
  const pointer self = here().self;
  for (const auto &[variable, field] : captures) {
    const pointer address = field_of(self, *field);
    here().variables[variable] = field->getType()->isReferenceType() ? pointer_at(address) : address;
  }
  if (captured_this != nullptr) {
    const pointer address = field_of(self, *captured_this);
    here().self = captured_this->getType()->isPointerType() ? pointer_at(address) : address;
  }
}

/// The bytes of the structs that a call takes, or gives, in registers. The model has each in one place for the caller
/// and the callee, but the compiler may copy it at the call, so a command that uses it must be complete by then.
std::vector<region> interpreter::passed_as_copies(const invocation &call, const clang::FunctionDecl &definition,
                                                  bool with_result) {
  std::vector<region> found;
  const auto add = [&](const pointer &address, clang::QualType type) {
    const clang::CXXRecordDecl *record = type->getAsCXXRecordDecl();
    if (record != nullptr && record->canPassInRegisters() && !record->isEmpty() && !address.is_wild() &&
        !is_system(definition))
      found.push_back(span(address, size_of(type)));
  };
  for (const auto [index, parameter] : llvm::enumerate(definition.parameters().take_front(call.written.size())))
    add(call.address(index), parameter->getType());
  if (with_result)
    add(call.result, definition.getReturnType());
  return found;
}

value interpreter::expand(const invocation &call, const clang::FunctionDecl &definition) {
  const unsigned chain =
      chains_
          .try_emplace({here().chain, call.node,
                        call.self && call.self->only() && llvm::isa<clang::CXXDestructorDecl>(definition)
                            ? static_cast<const void *>(call.self->only()->base)
                            : &definition},
                       chains_.size() + 1)
          .first->second;
  const clang::QualType returned = definition.getReturnType();
  const clang::QualType held = returned->isReferenceType() ? context().VoidPtrTy : returned;
  const bool returns_scalar = !returned->isVoidType() && !returned->isRecordType();
  const bool was_live = now_.live;
  value result{.address = call.result};

  frames_.push_back({&definition, &definition.getASTContext(), chain, call.self.value_or(pointer{}), call.result});
  std::vector<step> body = record([&] {
    if (returns_scalar)
      here().result = create_local(&definition, held, nullptr);
    for (const region &each : passed_as_copies(call, definition, false))
      emit(action::read, definition.getBody()).from = each;
    scope([&] {
      const auto *method = dyn_cast<clang::CXXMethodDecl>(&definition);
      if (method != nullptr && method->getParent()->isLambda() && method->isInstance())
        bind_captures(*method->getParent());
      for (const auto [index, parameter] : llvm::enumerate(definition.parameters())) {
        const clang::QualType type = parameter->getType();
        if (type->isReferenceType() || type->isRecordType()) {
          here().variables[parameter] = call.address(index);
          continue;
        }
        const pointer address = here().variables[parameter] =
            create_local(parameter, type, nullptr, plain_name(parameter));
        model_.objects[address.only()->base->id].variable = parameter;
        store(address, type, converted(index < call.arguments.size() ? call.arguments[index] : value{}, type, nullptr),
              nullptr);
        cleanups_.push_back({address, type, nullptr, &definition});
      }
      here().exit = new_destination();
      if (const auto *constructor = dyn_cast<clang::CXXConstructorDecl>(&definition))
        initialise_members(*constructor);
      execute(definition.getBody());
      land(here().exit, definition.getBody());
      if (llvm::isa<clang::CXXDestructorDecl>(definition))
        destroy_members(pointer(here().self), *method->getParent(), definition.getBody());
    });
    if (returns_scalar && now_.live) {
      result = peek(here().result, held);
      now_.memory.erase(instance_of(*here().result.only()));
    }
    for (const region &each : passed_as_copies(call, definition, true)) {
      emit(action::read, definition.getBody()).from = each;
      emit(action::write, definition.getBody()).to = each;
    }
    emit_exit_claim();
    emit(action::returned, definition.getBody()).callee = &definition;
  });
  frames_.pop_back();

  const llvm::SaveAndRestore live(now_.live, was_live);
  step &expanded = emit(action::call, call.node);
  expanded.callee = &definition;
  expanded.body = std::move(body);
  return result;
}

value interpreter::invoke(const invocation &call) {
  if (!now_.live || exhausted())
    return {};
  if (call.callee == nullptr) {
    const value result = call_unknown(call);
    if (handlers_.size() > 1)
      maybe(call.node, [&] { raise(call.node); });
    return result;
  }
  const clang::FunctionDecl &callee = *call.callee;
  const clang::FunctionDecl *definition = defined_.of(callee);
  const bool is_library =
      is_system(callee) || library_of(callee) == "sheath" || (callee.getBuiltinID() != 0 && !definition);
  const bool from_library = here().function != nullptr && is_system(*here().function);

  std::optional<value> result;
  if (callee.isTrivial() && call.self && call.arguments.size() == 1) {
    copy_object(*call.self, call.address(0), call.type_of(0), call.node);
    result = {.address = call.self};
  } else if (callee.isTrivial()) {
    result = value{};
  } else if (is_library) {
    for (const auto model : {&interpreter::call_claim, &interpreter::call_cuda, &interpreter::call_sycl,
                             &interpreter::call_portable, &interpreter::call_vector})
      if (!result)
        result = (this->*model)(call);
    if (!result && (definition == nullptr || !is_transparent(call, from_library)))
      result = call_standard(call);
  }
  if (!result && definition != nullptr && (!is_library || is_transparent(call, from_library))) {
    const auto [structured, is_new] = structured_.try_emplace(definition);
    if (is_new)
      structured->second = has_structured_control(*definition);
    const bool recurses = llvm::any_of(frames_, [&](const frame &each) { return each.function == definition; });
    if (structured->second && !recurses && frames_.size() < deepest_calls && work_ < most_work / 2 &&
        !(definition->isVariadic() && llvm::any_of(
                                          llvm::drop_begin(call.arguments, definition->getNumParams()),
                                          [](const value &each) { return each.address.has_value(); })))
      return expand(call, *definition);
    unfollow(*definition, call.node);
  }
  const bool may_throw = !result || library_of(callee) == "std";
  if (!result)
    result = call_unknown(call);
  const auto *prototype = callee.getType()->getAs<clang::FunctionProtoType>();
  if (callee.isNoReturn() && callee.isExternC())
    emit(action::stop, call.node);
  else if (callee.isNoReturn())
    raise(call.node);
  else if (may_throw && handlers_.size() > 1 && !callee.isExternC() && prototype != nullptr &&
           (clang::isUnresolvedExceptionSpec(prototype->getExceptionSpecType())
                ? !llvm::isa<clang::CXXDestructorDecl>(callee)
                : !prototype->isNothrow()))
    maybe(call.node, [&] { raise(call.node); });
  return *result;
}

value interpreter::evaluate_call(const clang::CallExpr &call, const pointer &result) {
  if (const auto *launch = dyn_cast<clang::CUDAKernelCallExpr>(&call)) {
    launch_cuda(*launch);
    return {};
  }
  invocation made{.node = &call, .callee = call.getDirectCallee(), .result = result};
  if (made.callee != nullptr && made.callee->isConstexpr() && call.getNumArgs() == 0 && call.isPRValue())
    if (const term *known = constant_value(call))
      return {known};
  llvm::ArrayRef<const clang::Expr *> written(call.getArgs(), call.getNumArgs());
  const auto *method = llvm::dyn_cast_or_null<clang::CXXMethodDecl>(made.callee);
  const auto *member = dyn_cast<clang::MemberExpr>(call.getCallee()->IgnoreParens());
  const clang::Expr *owner = nullptr;
  if (method != nullptr && llvm::isa<clang::CXXOperatorCallExpr>(call) && !method->isExplicitObjectMemberFunction())
    owner = written.consume_front();
  else if (method != nullptr && method->isInstance() && member != nullptr)
    owner = member->getBase();

  if (owner != nullptr) {
    made.self = address_of(owner);
  } else if (made.callee == nullptr && !llvm::isa<clang::CXXPseudoDestructorExpr>(call.getCallee()->IgnoreParens())) {
    const pointer code = address_of(call.getCallee());
    if (code.only() != nullptr && code.only()->base->kind == storage::function &&
        !llvm::isa<clang::CXXMemberCallExpr>(call))
      made.callee = code.only()->base->function;
    else
      expose(code, &call);
  }
  for (const clang::Expr *each : written) {
    made.arguments.push_back(evaluate(each));
    made.written.push_back(each);
  }
  if (owner != nullptr && method->isVirtual() && !is_system(*method) &&
      (member == nullptr || !member->hasQualifier()) && method->getDevirtualizedMethod(owner, false) != method)
    made.callee = nullptr; // every override stopped being followed when its object was made
  return invoke(made);
}

} // namespace sheath::host
