#include "rewrite/restrict/buffers/operations.hpp"

#include "host/syntax.hpp"
#include "rewrite/restrict/buffers/types.hpp"

#include <llvm/ADT/StringSet.h>

namespace sheath::rewrite::restricting::buffers {
namespace {

using llvm::dyn_cast;

/// The members that an array or a view has too, with their names there.
const llvm::StringMap<llvm::StringRef> queries{{"size", "size"},
                                               {"get_count", "size"},
                                               {"byte_size", "byte_size"},
                                               {"get_size", "byte_size"},
                                               {"get_range", "get_range"}};
const llvm::StringSet<> view_members{"get_offset", "empty", "get_pointer", "get_multi_ptr", "begin", "end"};

bool has_type(const clang::Expr *value, llvm::StringRef name) {
  return is_sycl(value->getType()->getAsCXXRecordDecl(), name);
}

} // namespace

llvm::ArrayRef<const clang::Expr *> written(const clang::Expr *const *arguments, unsigned count) {
  return llvm::ArrayRef(arguments, count).take_until([](const clang::Expr *each) { return each->isDefaultArgument(); });
}

const clang::Expr *whole_of(const clang::Expr *value) {
  value = bare(value);
  if (kind_of(value->getType()) != kind::buffer)
    return nullptr;
  if (const auto *call = dyn_cast<clang::CXXMemberCallExpr>(value);
      call && is_sycl(call->getMethodDecl(), "reinterpret"))
    return call->getImplicitObjectArgument();
  const auto *made = dyn_cast<clang::CXXConstructExpr>(value);
  return made != nullptr && made->getNumArgs() > 0 && kind_of(made->getArg(0)->getType()) == kind::buffer
             ? made->getArg(0)
             : nullptr;
}

span operation::text_of(clang::SourceRange range) {
  const std::optional<span> text = written_span(range, found_.context);
  if (!text)
    block("a macro holds part of this");
  return text.value_or(span());
}

void operation::replace(clang::SourceRange range, pieces text) {
  const span where = text_of(range);
  for (const piece &each : text)
    if (const span *quoted = std::get_if<span>(&each);
        quoted != nullptr && (quoted->file != where.file || quoted->begin < where.begin || quoted->end > where.end))
      block("a macro holds part of this");
  all_.add(family_, {where, std::move(text), reason});
}

pieces operation::make_view(const clang::Expr &buffer, expressions arguments, bool keeps_tag) {
  const clang::QualType type = code_.getType();
  const llvm::StringRef mode = mode_of(type);
  const clang::Expr *handler = nullptr;
  pieces kept;
  for (const clang::Expr *each : arguments) {
    if (has_type(each, "handler")) {
      handler = each;
    } else if (has_type(each, "mode_tag_t")) {
      if (keeps_tag)
        kept.emplace_back(mode == "read"    ? ", sycl::read_only"
                          : mode == "write" ? ", sycl::write_only"
                                            : ", sycl::read_write");
    } else if (!has_type(each, "property_list") && !has_type(each, "no_init")) {
      llvm::append_values(kept, ", ", text_of(each->getSourceRange()));
      all_.add(family_, dimensions_of(type) > 1 ? has_gaps : 0U);
    }
  }
  all_.add(family_, (mode != "read" ? is_written : 0U) | (is_for_host(type) ? is_used_by_host : 0U));
  if (handler != nullptr)
    found_.uses.push_back({family_, &buffer, handler});
  else if (kind_of(type) == kind::view)
    block("this accessor is a placeholder");
  return kept;
}

void operation::construct_view(const clang::CXXConstructExpr &made) {
  const expressions arguments = written(made.getArgs(), made.getNumArgs());
  if (arguments.empty() || kind_of(arguments.front()->getType()) != kind::buffer)
    return;
  pieces text = make_view(*arguments.front(), arguments.drop_front(), true);
  text.insert(text.begin(), text_of(arguments.front()->getSourceRange()));
  if (arguments.size() > 1)
    replace({arguments.front()->getBeginLoc(), arguments.back()->getEndLoc()}, std::move(text));
}

void operation::call_buffer(const clang::CXXMemberCallExpr &call, const clang::MemberExpr &name) {
  const llvm::StringRef called = host::plain_name(call.getMethodDecl());
  const expressions arguments = written(call.getArgs(), call.getNumArgs());
  if (called == "get_access" || called == "get_host_access") {
    pieces text = make_view(*name.getBase(), arguments, false);
    if (!text.empty())
      text.erase(text.begin());
    const bool needs_keyword =
        !name.hasTemplateKeyword() && function_ != nullptr && function_->isTemplateInstantiation();
    const clang::Expr *mode = name.getNumTemplateArgs() > 0 ? name.getTemplateArgs()[0].getSourceExpression() : nullptr;
    text.insert(text.begin(),
                {needs_keyword ? "template " : "", kind_of(call.getType()) == kind::view ? "view<" : "host_view<",
                 mode != nullptr ? piece(text_of(mode->getSourceRange()))
                                 : "sycl::access_mode::" + mode_of(call.getType()).str(),
                 ">("});
    text.emplace_back(")");
    replace({name.getMemberLoc(), call.getRParenLoc()}, std::move(text));
  } else if (called == "set_final_data" || called == "set_write_back") {
    found_.for_owners.emplace_back(family_, name.getBase());
    const clang::CXXRecordDecl *target = arguments.empty() ? nullptr : arguments[0]->getType()->getAsCXXRecordDecl();
    if (target != nullptr && target->getName() == "__normal_iterator")
      replace(arguments[0]->getSourceRange(), {"&*(", text_of(arguments[0]->getSourceRange()), ")"});
    else if (target != nullptr)
      block("its final data is not a pointer");
  } else if (called == "reinterpret") {
    all_.add(family_, has_parts);
  } else {
    block("USM has nothing for its member '" + call.getMethodDecl()->getNameAsString() + "'");
  }
}

void operation::call_member(const clang::CXXMemberCallExpr &call) {
  const auto *name = dyn_cast<clang::MemberExpr>(call.getCallee()->IgnoreParens());
  const llvm::StringRef called = host::plain_name(call.getMethodDecl());
  if (name == nullptr)
    return block("it is used through a pointer to a member");
  if (const auto known = queries.find(called); known != queries.end()) {
    if (known->second != called)
      replace(name->getMemberLoc(), {known->second.str()});
  } else if (kind_of(bare(name->getBase())->getType()) == kind::buffer) {
    call_buffer(call, *name);
  } else if (view_members.contains(called)) {
    all_.add(family_, called == "begin" || called == "end" ? is_walked : 0U);
  } else {
    block("USM has nothing for an accessor's member '" + call.getMethodDecl()->getNameAsString() + "'");
  }
}

void operation::reduce(const clang::CallExpr &call) {
  all_.add(family_, is_written);
  found_.uses.push_back({family_, call.getArg(0), call.getArg(1)});
  replace({call.getArg(0)->getBeginLoc(), call.getArg(1)->getEndLoc()},
          {"sheath::USMView(", text_of(call.getArg(0)->getSourceRange()), ").begin()"});
}

void operation::call_with(const clang::CallExpr &call) {
  const clang::FunctionDecl *callee = call.getDirectCallee();
  const expressions arguments = written(call.getArgs(), call.getNumArgs());
  const auto *command = dyn_cast<clang::CXXMemberCallExpr>(&call);
  const auto argument = [&](unsigned index) { return text_of(arguments[index]->getSourceRange()); };
  const auto is_view_or_pointer = [](const clang::Expr *each) {
    return kind_of(each->getType()) == kind::view || !each->getType()->isRecordType();
  };
  if (is_sycl(callee, "reduction") && kind_of(arguments[0]->getType()) == kind::buffer)
    return reduce(call);
  if (host::plain_name(callee) == "swap" && callee->isInStdNamespace() &&
      kind_of(arguments[0]->getType()) == kind::buffer) {
    all_.add(family_, is_swapped);
    for (const clang::Expr *each : arguments)
      found_.for_owners.emplace_back(family_, each);
    return replace(call.getSourceRange(), {argument(0), ".swap(", argument(1), ")"});
  }
  if (command != nullptr && has_type(command->getImplicitObjectArgument(), "handler") &&
      (is_sycl(callee, "fill") || (is_sycl(callee, "copy") && llvm::all_of(arguments, is_view_or_pointer)))) {
    all_.add(family_, is_walked);
    return replace(call.getSourceRange(), {"sheath::" + host::plain_name(callee).str() + "_view(",
                                           text_of(command->getImplicitObjectArgument()->getSourceRange()), ", ",
                                           argument(0), ", ", argument(1), ")"});
  }
  block(callee != nullptr ? "it is given to '" + callee->getNameAsString() + "', whose code is not the program's"
                          : "it is given to a function through a pointer");
}

} // namespace sheath::rewrite::restricting::buffers
