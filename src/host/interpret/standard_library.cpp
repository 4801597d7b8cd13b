// The C and C++ libraries. Most of their functions use what they are given and keep no pointer to it.
#include "host/interpret/interpreter.hpp"

#include <clang/AST/Attr.h>
#include <clang/AST/ParentMap.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>

#include <cmath>

namespace sheath::host {
namespace {

using names = llvm::StringSet<>;

const names quiet_headers{"string.h", "strings.h", "math.h",           "mathcalls.h",       "ctype.h",
                          "errno.h",  "stdlib.h",  "math_functions.h", "math_functions.hpp"};
const names other_headers{"stdio.h", "time.h",  "unistd.h",      "assert.h",
                          "stat.h",  "fcntl.h", "getopt_core.h", "resource.h"};
const names clocks{"now", "clock", "clock_gettime", "gettimeofday", "time", "timespec_get", "getrusage"};
const names inputs{"atoi",     "atol", "atoll", "strtol", "strtoll", "strtoul",
                   "strtoull", "stoi", "stol",  "stoll",  "stoul",   "stoull"};

/// These keep a pointer, hand one over, or call back later.
const names not_harmless{"setvbuf",       "setbuf",         "putenv",     "strtok", "atexit",
                         "at_quick_exit", "on_exit",        "realloc",    "fork",   "fmemopen",
                         "longjmp",       "open_memstream", "launder",    "invoke", "apply",
                         "call_once",     "construct_at",   "destroy_at", "qsort",  "bsearch"};

/// These write through none of their arguments, whatever the types say.
const names only_read{"printf",      "fprintf",     "accumulate",     "reduce",    "inner_product", "equal", "mismatch",
                      "max_element", "min_element", "minmax_element", "count",     "count_if",      "find",  "find_if",
                      "all_of",      "any_of",      "none_of",        "is_sorted", "distance",      "next",  "prev"};

llvm::StringRef header_of(const clang::FunctionDecl &function) {
  const clang::SourceManager &sources = function.getASTContext().getSourceManager();
  for (const clang::FunctionDecl *each : function.redecls()) {
    const llvm::StringRef name =
        llvm::sys::path::filename(sources.getFilename(sources.getExpansionLoc(each->getLocation())));
    if (quiet_headers.contains(name) || other_headers.contains(name))
      return name;
  }
  return "";
}

llvm::StringRef record_name(clang::QualType type) {
  if (type.isNull())
    return "";
  return plain_name((type->isPointerType() ? type->getPointeeType() : type)->getAsRecordDecl());
}

bool is_stream(llvm::StringRef name) {
  return name.ends_with("stream") || name == "basic_ios" || name == "ios_base" || name == "_IO_FILE";
}

/// Whether a function can do nothing with a `type` but read and write it, or its elements.
bool is_plain_operand(clang::QualType type) {
  const clang::CXXRecordDecl *record =
      type->isPointerType() ? type->getPointeeCXXRecordDecl() : type->getAsCXXRecordDecl();
  if (record == nullptr || !record->hasDefinition() || record->isLambda() || is_self_contained(*record))
    return true;
  return callable_members(type).empty() &&
         (record->isCLike() || record->isEmpty() || !is_system(*record) || plain_name(record) == "__normal_iterator");
}

/// Whether the reference that a call in `function` gives may outlast its statement.
bool may_be_kept(const clang::Stmt &call, const clang::FunctionDecl &function) {
  const clang::ParentMap parents(function.getBody());
  const clang::Stmt *user = parents.getParentIgnoreParens(&call);
  while (llvm::isa_and_present<clang::ConditionalOperator>(user))
    user = parents.getParentIgnoreParens(user);
  return user != nullptr && !llvm::isa<clang::ImplicitCastExpr, clang::CallExpr, clang::CXXConstructExpr>(user);
}

/// Whether `printf` may store through an argument, as its format `%n` asks.
bool counts_output(const invocation &call) {
  static const llvm::Regex conversion("%[0-9$]*[hljzt]*n");
  if (!call.name().ends_with("printf") || call.written.empty())
    return false;
  const clang::Expr *given = call.written[call.callee->getNumParams() - 1];
  const auto *format = llvm::dyn_cast<clang::StringLiteral>(given->IgnoreParenImpCasts());
  return format == nullptr || conversion.match(format->getBytes());
}

} // namespace

bool is_self_contained(const clang::CXXRecordDecl &record) {
  static const names classes{"basic_string", "duration",      "time_point", "allocator", "complex",
                             "exception",    "random_device", "fpos",       "_Setw",     "_Setprecision",
                             "_Setfill",     "ratio",         "nothrow_t"};
  const llvm::StringRef name = plain_name(&record);
  return is_system(record) && (classes.contains(name) || is_stream(name) || name.ends_with("_clock") ||
                               name.ends_with("_engine") || name.ends_with("_distribution") ||
                               name.ends_with("_error") || name == "invalid_argument" || name == "out_of_range");
}

std::optional<value> interpreter::call_c_memory(const invocation &call) {
  llvm::StringRef name = call.name();
  name.consume_front("__builtin_");
  const auto size = [&](std::size_t index) { return as_size(call.arguments[index].number); };
  const auto allocate_heap = [&](const term *bytes) {
    pointer block = create(object_for(call.node, storage::heap, ""), bytes, call.node);
    block.may_fail = true;
    return block;
  };
  const std::size_t count = call.arguments.size();
  if ((name == "malloc" && count == 1) || ((name == "aligned_alloc" || name == "memalign") && count == 2))
    return value{.address = allocate_heap(size(count - 1))};
  if (name == "calloc" && count == 2) {
    const term *bytes = size(0) && size(1) ? terms_.apply(op::multiply, size(0), size(1)) : nullptr;
    const pointer block = allocate_heap(bytes);
    zero(block, bytes, call.node);
    return value{.address = block};
  }
  if (name == "posix_memalign" && count == 3)
    return deliver(call, allocate_heap(size(2)));
  if (name == "free" && count == 1) {
    release(call.address(0), call.node);
    return value{};
  }
  if (count != 3 || (name != "memcpy" && name != "memmove" && name != "memset"))
    return std::nullopt;
  if (name != "memset") {
    const region source = emit(action::read, call.node).from = span(call.address(1), size(2));
    copy_bytes(emit(action::write, call.node).to = span(call.address(0), size(2)), source);
  } else if (constant_of(call.arguments[1].number) == 0) {
    zero(call.address(0), size(2), call.node);
  } else {
    forget(emit(action::write, call.node).to = span(call.address(0), size(2)), {});
  }
  return call.arguments[0];
}

/// Functions whose result matters to sizes.
std::optional<value> interpreter::call_utility(const invocation &call) {
  static const names identities{"move", "forward", "addressof", "__addressof", "as_const", "move_if_noexcept"};
  static const llvm::StringMap<double (*)(double)> roundings{
      {"ceil", std::ceil}, {"ceilf", std::ceil}, {"floor", std::floor}, {"floorf", std::floor}, {"sqrt", std::sqrt}};
  const llvm::StringRef name = call.name();
  const clang::QualType returned = call.callee->getReturnType();
  if ((identities.contains(name) && call.arguments.size() == 1) || name == "__builtin_expect")
    return call.arguments[0];
  if (const auto rounding = roundings.lookup(name);
      rounding != nullptr && call.arguments.size() == 1 && type_for(returned))
    if (const auto known = real_of(call.arguments[0].number))
      return value{terms_.real(rounding(*known), *type_for(returned))};
  const clang::QualType type = returned.getNonReferenceType();
  if ((name != "min" && name != "max") || call.arguments.size() != 2 || !type_for(type))
    return std::nullopt;
  const term *first = converted(number_argument(call, 0), type, call.node).number;
  const term *second = converted(number_argument(call, 1), type, call.node).number;
  const term *takes_second =
      name == "min" ? terms_.apply(op::less, second, first) : terms_.apply(op::less, first, second);
  value chosen{terms_.select(takes_second, second, first)};
  if (!returned->isReferenceType())
    return chosen;
  if (here().function != nullptr && may_be_kept(*call.node, *here().function))
    return value{.address = join(call.address(0), call.address(1))};
  // The result is only read, and soon, so a copy does as well as a reference.
  const pointer copy = create_local(call.node, type, call.node);
  store(copy, type, chosen, call.node);
  return value{.address = copy};
}

/// An algorithm calls the functions that it is given any number of times, on the elements that it was given.
void interpreter::run_callbacks(const invocation &call, const pointer &reached) {
  for (std::size_t index = 0; index < call.arguments.size(); ++index) {
    const clang::QualType type = call.type_of(index);
    const clang::CXXRecordDecl *closure = type.isNull() ? nullptr : type->getAsCXXRecordDecl();
    std::vector<const clang::FunctionDecl *> callbacks;
    if (closure != nullptr && closure->isLambda())
      callbacks = callable_members(type);
    for (const target &each : call.address(index).targets)
      if (each.base->kind == storage::function && !is_system(*each.base->function))
        callbacks.push_back(each.base->function);
    for (const clang::FunctionDecl *callback : callbacks)
      call_back(call, *callback, closure != nullptr ? std::optional(call.address(index)) : std::nullopt, reached);
  }
  for (const clang::FunctionDecl *each : found_by(*call.callee))
    call_back(call, *each, std::nullopt, reached);
}

void interpreter::call_back(const invocation &call, const clang::FunctionDecl &callback, std::optional<pointer> self,
                            const pointer &reached) {
  any_number_of_times(call.node, [&] {
    invocation made{.node = call.node, .callee = &callback, .self = self, .result = {.unknown = true}};
    for (const clang::ParmVarDecl *each : callback.parameters())
      made.arguments.push_back(type_for(each->getType()) ? unknown_value(each->getType(), nullptr)
                                                         : value{.address = join(reached, pointer_at(reached))});
    if (const value result = invoke(made); result.address && !result.address->unknown)
      expose(*result.address, call.node);
  });
}

value interpreter::call_harmless(const invocation &call) {
  const bool reads_input =
      call.name().ends_with("scanf") || call.callee->getOverloadedOperator() == clang::OO_GreaterGreater;
  bool uses_stream = is_stream(call.class_name());
  pointer reached;
  const auto use = [&](pointer address, clang::QualType type, bool is_reference) {
    uses_stream |= is_stream(record_name(type));
    const clang::CXXRecordDecl *record = type->getAsCXXRecordDecl();
    if (is_stream(record_name(type)) || type->isFunctionPointerType() || type->isFunctionType() ||
        (record && record->isLambda()))
      return;
    if (record_name(type) == "__normal_iterator") {
      if (is_reference && !type.isConstQualified()) // as `advance` moves it
        poke(address, 8, {.address = anywhere_in(pointer_at(address))});
      address = pointer_at(address);
      type = llvm::cast<clang::ClassTemplateSpecializationDecl>(record)->getTemplateArgs()[0].getAsType();
      is_reference = false;
    }
    const bool is_single =
        is_reference || !type->isPointerType() || (reads_input && !type->getPointeeType()->isCharType());
    if (!is_reference && type->isPointerType())
      type = type->getPointeeType();
    const region bytes = emit(action::read, call.node).from = span(address, is_single ? size_of(type) : nullptr);
    reached = join(reached, anywhere_in(address));
    // Pointers among the elements may be copied anywhere.
    if (!type->isArithmeticType())
      expose(pointer_at(anywhere_in(address)), call.node);
    if (type->isCharType() || type->isStdByteType())
      for (const target &each : address.targets)
        if (const contents *held = now_.find(instance_of(each)))
          expose_as_bytes(held->pointers_in(each.window), call.node);
    if (type->isVoidType() && is_stream(call.class_name())) // what is printed can be read back
      expose(address, call.node);
    if (type.isConstQualified() || (only_read.contains(call.name()) && !counts_output(call)))
      return;
    if (reads_input && is_single && type_for(type))
      store(address, type,
            {terms_.symbol(address.only() ? name_of(*address.only()) : "input", *type_for(type), origin::input)},
            call.node);
    else
      forget(emit(action::write, call.node).to = bytes,
             type->isPointerType() ? join(reached, {.unknown = true}) : pointer{.unknown = !type->isArithmeticType()});
  };
  const auto *method = llvm::dyn_cast<clang::CXXMethodDecl>(call.callee);
  if (call.self && method != nullptr && method->isInstance())
    use(*call.self, method->getFunctionObjectParameterType(), true);
  for (const auto [index, each] : llvm::enumerate(call.arguments))
    if (each.address && !call.type_of(index).isNull())
      use(*each.address, call.type_of(index), index < call.written.size() && call.written[index]->isGLValue());
  run_callbacks(call, reached);

  if (clocks.contains(call.name()))
    emit_for(action::clock, call);
  else if (uses_stream || other_headers.contains(header_of(*call.callee)))
    emit_for(action::library, call);

  const clang::QualType returned = call.callee->getReturnType();
  if (record_name(returned) == "__normal_iterator")
    poke(call.result, 8, {.address = reached});
  else if (!call.result.is_null())
    forget(span(call.result, size_of(returned)));
  if (type_for(returned))
    return unknown_value(returned, call.node, inputs.contains(call.name()) ? origin::input : origin::opaque,
                         call.arguments);
  if (returned->isPointerType() && returned->getPointeeType()->isCharType() &&
      (call.name() == "getenv" || (reached.is_null() && !call.self)))
    return {.address = join(some_text(), {.maybe_null = true})};
  // What a string or a stream hands out is its own storage, for which the object itself stands.
  reached = join(reached, call.self ? anywhere_in(*call.self)
                                    : pointer{.unknown = !is_stream(record_name(returned.getNonReferenceType()))});
  reached.maybe_null = !returned->isReferenceType();
  reached.unknown |= reached.targets.empty();
  return {.address = call.result.is_null() ? reached : call.result};
}

std::optional<value> interpreter::call_standard(const invocation &call) {
  const llvm::StringRef library = library_of(*call.callee);
  const bool is_c = library.empty() && (call.callee->getBuiltinID() != 0 || !header_of(*call.callee).empty() ||
                                        call.name() == "min" || call.name() == "max");
  if ((!is_c && library != "std") || not_harmless.contains(call.name()) || call.name().starts_with("__sync") ||
      call.name().contains("atomic") || call.callee->isReplaceableGlobalAllocationFunction())
    return std::nullopt;
  const auto *method = llvm::dyn_cast<clang::CXXMethodDecl>(call.callee);
  if (method == nullptr) {
    if (const auto result = call_c_memory(call))
      return result;
    if (const auto result = call_utility(call))
      return result;
  }
  const clang::CXXRecordDecl *made = call.callee->getReturnType()->getAsCXXRecordDecl();
  const bool fills_numbers =
      call.class_name() == "array" && call.name() == "fill" && call.type_of(0)->isArithmeticType();
  if ((method != nullptr && !is_self_contained(*method->getParent()) && !fills_numbers) ||
      (made != nullptr && !made->isLambda() && !is_self_contained(*made) && !made->isCLike() &&
       plain_name(made) != "__normal_iterator"))
    return std::nullopt;
  for (std::size_t index = 0; index < call.arguments.size(); ++index)
    if (!call.type_of(index).isNull() && !is_plain_operand(call.type_of(index)))
      return std::nullopt;
  if (llvm::any_of(found_by(*call.callee), llvm::IsaPred<clang::CXXMethodDecl>))
    return std::nullopt;
  return call_harmless(call);
}

} // namespace sheath::host
