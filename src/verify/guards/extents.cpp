#include "verify/guards/extents.hpp"

namespace sheath::verify {
namespace {

unsigned value_of(const ir::parameter &source, formula_list &formulas) {
  return formulas.argument(source.closure_offset, source.size, false);
}

/// How many elements of its buffer lie before an accessor's first. `get_multi_ptr` leads to those as well.
unsigned elements_before(const ir::kernel &kernel, unsigned parameter, formula_list &formulas) {
  const ir::parameter &pointer = kernel.parameters[parameter];
  const auto member = [&](const char *name, std::size_t dimension) -> unsigned {
    const std::string wanted = pointer.name + "." + name + "[" + std::to_string(dimension) + "]";
    for (const ir::parameter &each : llvm::drop_begin(kernel.parameters, parameter))
      if (each.name == wanted)
        return value_of(each, formulas);
    return abi::formula_zero;
  };
  unsigned count = member("offset", 0);
  for (std::size_t dimension = 1; dimension < pointer.extent.size() && count != abi::formula_zero; ++dimension) {
    count = formulas.product(count, member("whole", dimension));
    count = formulas.sum(count, member("offset", dimension));
  }
  return count;
}

} // namespace

abi::guarded_pointer describe_pointer(const ir::kernel &kernel, unsigned parameter, formula_list &formulas) {
  abi::guarded_pointer made{};
  made.argument = parameter;
  made.extent_before = made.extent_after = abi::formula_unknown;
  const ir::parameter &pointer = kernel.parameters[parameter];
  if (pointer.extent.empty())
    return made;
  unsigned count = abi::formula_one;
  for (const unsigned factor : pointer.extent)
    count = formulas.product(count, value_of(kernel.parameters[factor], formulas));
  made.extent_after = formulas.sum(abi::formula_zero, count, pointer.element_size);
  made.extent_before =
      formulas.sum(abi::formula_zero, elements_before(kernel, parameter, formulas), pointer.element_size);
  return made;
}

} // namespace sheath::verify
