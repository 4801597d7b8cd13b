// Launches with reductions or an offset, whose kernel is the user's function object with fields of the library after it.
// Each is a step of unknown code, so no rewrite touches it, and that step holds the facts of the launch for proofs.
#include "host/interpret/sycl_types.hpp"
#include "host/kernels.hpp"

#include <sheath/abi/conventions.hpp>

namespace sheath::host {
namespace {

constexpr std::int64_t word = 8;
constexpr number_type size_type{64, false};

void add_field(kernel_launch &launch, library_field field, unsigned dimension, const term *number) {
  launch.arguments.push_back({static_cast<unsigned>(field), dimension, word, number});
}

} // namespace

bool has_nd_offsets(clang::QualType nd_range) {
  const clang::CXXRecordDecl &record = *nd_range->getAsCXXRecordDecl();
  clang::IdentifierTable &names = record.getASTContext().Idents;
  const auto *detail = record.getDeclContext()->lookup(&names.get("detail")).find_first<clang::NamespaceDecl>();
  const auto *maker =
      detail == nullptr ? nullptr : detail->lookup(&names.get("offset_maker")).find_first<clang::ClassTemplateDecl>();
  return maker != nullptr && !maker->specializations().empty();
}

void interpreter::launch_wrapped(const invocation &call, kernel_launch launch) {
  const int dimensions = std::exchange(launch.range_dimensions, 0);
  const auto add_index = [&](library_field field, const std::array<const term *, 3> &fastest_first, int count) {
    for (int axis = 0; axis < count; ++axis)
      add_field(launch, field, count - 1 - axis, fastest_first[axis]);
  };
  add_index(library_field::extent, launch.items, dimensions);
  if (dimensions == 0) {
    const int count = dimensions_of(call.type_of(0));
    add_index(library_field::offset, extents_at(moved(call.address(0), 2 * word * count), count), count);
  } else if (sycl_class(call.type_of(1)) == "id") {
    add_index(library_field::offset, extents_at(call.address(1), dimensions), dimensions);
  } else {
    // The runtime gives each work-item a share of the range. What holds for shares of one item holds for any.
    const term *one = terms_.constant(1, size_type), *size = terms_.constant(abi::sub_group_size, size_type),
               *all = one;
    for (const term *extent : std::exchange(launch.items, {}))
      all = terms_.apply(op::multiply, all, extent);
    launch.groups = {terms_.apply(op::add, terms_.apply(op::divide, all, size), one), one, one};
    launch.group_size = {size, one, one};
    for (const library_field field : {library_field::spacing, library_field::step, library_field::reach})
      add_field(launch, field, 0, size);
  }

  finish_launch(emit_for(action::unknown, call), std::move(launch));
  invocation rest = call; // the function object runs nowhere else
  expose(call.address(call.arguments.size() - 1), call.node);
  rest.arguments.pop_back();
  call_unknown(rest);
}

} // namespace sheath::host
