#include "rewrite/restrict/buffers/types.hpp"

#include <clang/AST/DeclTemplate.h>
#include <clang/AST/TypeLoc.h>

namespace sheath::rewrite::restricting::buffers {
namespace {

enum template_argument : unsigned { element, dimensions, mode_or_allocator, target };

const clang::ClassTemplateSpecializationDecl *instance_of(clang::QualType type) {
  return type.isNull() ? nullptr
                       : llvm::dyn_cast_if_present<clang::ClassTemplateSpecializationDecl>(
                             type.getNonReferenceType()->getAsCXXRecordDecl());
}

llvm::StringRef enumerator(clang::QualType type, template_argument which) {
  const clang::TemplateArgumentList &arguments = instance_of(type)->getTemplateArgs();
  if (which >= arguments.size() || arguments[which].getKind() != clang::TemplateArgument::Integral)
    return "";
  for (const clang::EnumConstantDecl *each : arguments[which].getIntegralType()->getAsEnumDecl()->enumerators())
    if (llvm::APSInt::isSameValue(each->getInitVal(), arguments[which].getAsIntegral()))
      return each->getName();
  return "";
}

class speller {
public:
  speller(kind what, member family, families &all, const clang::ASTContext &context)
      : what_(what), family_(family), all_(all), context_(context) {}

  void respell(const clang::TypeSourceInfo *written) {
    if (written == nullptr)
      return;
    clang::TypeLoc place = written->getTypeLoc().getUnqualifiedLoc();
    if (const auto reference = place.getAs<clang::ReferenceTypeLoc>())
      place = reference.getPointeeLoc().getUnqualifiedLoc();
    if (const auto alias = place.getAs<clang::TypedefTypeLoc>())
      return respell_alias(*alias.getDecl(), place);
    if (const auto deduced = place.getAs<clang::DeducedTemplateSpecializationTypeLoc>())
      return rename({place.getBeginLoc(), deduced.getTemplateNameLoc()});
    const auto instance = place.getAs<clang::TemplateSpecializationTypeLoc>();
    if (!instance) // `auto`, `decltype` and template parameters follow by themselves
      return;
    if (const auto *alias = llvm::dyn_cast_if_present<clang::TypeAliasTemplateDecl>(
            instance.getTypePtr()->getTemplateName().getAsTemplateDecl()))
      return respell_alias(*alias->getTemplatedDecl(), place);
    rename({place.getBeginLoc(), instance.getTemplateNameLoc()});
    const unsigned kept = what_ == kind::buffer ? mode_or_allocator : target;
    if (instance.getNumArgs() <= kept)
      return;
    const std::optional<span> last = written_span(instance.getArgLoc(kept - 1).getSourceRange(), context_);
    const std::optional<span> end =
        written_span(instance.getArgLoc(instance.getNumArgs() - 1).getSourceRange(), context_);
    if (last && end && last->file == end->file && last->end < end->end)
      all_.add(family_, {{last->file, last->end, end->end}, {}, reason});
    else
      all_.block(family_, place.getBeginLoc(), context_, "a macro holds part of this type");
  }

private:
  void respell_alias(const clang::TypedefNameDecl &alias, clang::TypeLoc place) {
    if (is_users(alias.getLocation(), context_))
      respell(alias.getTypeSourceInfo());
    else
      all_.block(family_, place.getBeginLoc(), context_, "a library names this type");
  }

  void rename(clang::SourceRange name) {
    const std::optional<span> text = written_span(name, context_);
    if (!text)
      return all_.block(family_, name.getBegin(), context_, "a macro holds part of this type");
    all_.join(family_, all_.at(name.getEnd(), context_));
    const char *fresh = what_ == kind::buffer ? "USMArray" : what_ == kind::view ? "USMView" : "USMHostView";
    all_.add(family_, {*text, {std::string("sheath::") + fresh}, reason});
  }

  kind what_;
  member family_;
  families &all_;
  const clang::ASTContext &context_;
};

} // namespace

kind kind_of(clang::QualType type) {
  const clang::ClassTemplateSpecializationDecl *instance = instance_of(type);
  if (is_sycl(instance, "buffer"))
    return kind::buffer;
  if (is_sycl(instance, "host_accessor"))
    return kind::host_view;
  if (!is_sycl(instance, "accessor") ||
      llvm::is_contained({"local", "pipe", "blocking_pipe"}, enumerator(type, target)))
    return kind::other;
  return enumerator(type, target) == "host_buffer" ? kind::host_view : kind::view;
}

llvm::StringRef mode_of(clang::QualType accessor) { return enumerator(accessor, mode_or_allocator); }

int dimensions_of(clang::QualType type) {
  return static_cast<int>(instance_of(type)->getTemplateArgs()[dimensions].getAsIntegral().getExtValue());
}

bool is_for_host(clang::QualType accessor) {
  return kind_of(accessor) == kind::host_view || enumerator(accessor, target) == "host_task";
}

llvm::StringRef obstacle_in(clang::QualType type) {
  if (kind_of(type) == kind::buffer) {
    const clang::CXXRecordDecl *allocator =
        instance_of(type)->getTemplateArgs()[mode_or_allocator].getAsType()->getAsCXXRecordDecl();
    return is_users(allocator->getLocation(), allocator->getASTContext()) ? "it has an allocator of its own" : "";
  }
  if (dimensions_of(type) == 0)
    return "this accessor has no dimensions";
  return mode_of(type) == "atomic" ? "this accessor has the mode atomic; use an atomic_ref" : "";
}

void respell(const clang::TypeSourceInfo *written, clang::QualType type, member family, families &all,
             const clang::ASTContext &context) {
  speller(kind_of(type), family, all, context).respell(written);
}

} // namespace sheath::rewrite::restricting::buffers
