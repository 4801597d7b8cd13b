#include "frontend/sycl/attributes.hpp"

#include <clang/Basic/ParsedAttrInfo.h>

namespace sheath::frontend {
namespace {

struct kernel_attributes : clang::ParsedAttrInfo {
  kernel_attributes() {
    constexpr auto syntax = clang::AttributeCommonInfo::AS_CXX11;
    // Clang reads an attribute's arguments only if it also knows the name without its namespace.
    static constexpr Spelling names[] = {{syntax, "sycl::reqd_sub_group_size"},  {syntax, "sycl::reqd_work_group_size"},
                                         {syntax, "sycl::work_group_size_hint"}, {syntax, "sycl::vec_type_hint"},
                                         {syntax, "sycl::device_has"},           {syntax, "reqd_sub_group_size"}};
    Spellings = names;
    AttrKind = clang::AttributeCommonInfo::IgnoredAttribute; // the only kind that may follow a lambda's parameters
  }
};

} // namespace

void register_sycl_attributes() {
  static const clang::ParsedAttrInfoRegistry::Add<kernel_attributes> entry("sycl", "SYCL's kernel attributes");
}

} // namespace sheath::frontend
