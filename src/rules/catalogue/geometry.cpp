// Each launch has a shape that the device takes.
#include "host/shapes.hpp"
#include "rules/catalogue.hpp"
#include "rules/model/analyses.hpp"
#include "rules/syntax/library.hpp"
#include "rules/syntax/treatment.hpp"
#include "verify/host_claims.hpp"

namespace sheath::rules {
namespace {

using host::most_groups;

constexpr verify::wide most_local_bytes = 48 << 10;

/// A launch of SYCL's fails by itself. A shape from `sheath::geometry`, like CUDA's, only sets the last error.
bool fails_loudly(const code &program, const step &launch) {
  return launch.launch->closure != nullptr &&
         !code::reaches(program.routine_of(launch.function),
                        [](const clang::Stmt &node) { return name_in("sheath", callee_of(node)) == "geometry"; });
}

void check_launch(const subject &program, const step &at, const ir::kernel &kernel, bool is_checked, findings &out) {
  const host::kernel_launch &given = *at.launch;
  const bool counts_groups = given.groups[0] != nullptr;
  std::vector<const host::term *> numbers(given.group_size.begin(), given.group_size.end());
  llvm::append_range(numbers, counts_groups ? given.groups : given.items);
  numbers.push_back(local_bytes_of(program, at, kernel));
  verify::host_claims claims(numbers, program.ways.to(at).conditions, at);

  const auto require = [&](verify::term claim, const llvm::Twine &what) {
    const verify::host_claims::judgement found = claims.judge(claim, is_checked);
    if (found.is == verify::verdict::violated)
      out.violated(program.place_of(at), "this launch fails" + found.example + ": " + what);
    else if (found.is == verify::verdict::unknown && !is_checked)
      out.undecided(program.place_of(at),
                    "cannot tell whether this launch fits the device, and nothing asks for the last error: " + what);
  };
  require(claims[0] * claims[1] * claims[2] <= kernel.max_items,
          "a group has at most " + llvm::Twine(kernel.max_items) + " work-items");
  require(claims[6] <= most_local_bytes, "a group has at most 48 KiB of local memory");
  for (unsigned axis = 0; axis < 3; ++axis) {
    const verify::term size = claims[axis], extent = claims[3 + axis];
    const std::string along = " along " + std::string(1, "xyz"[axis]);
    const verify::interval sizes =
        kernel.required_items ? verify::interval{(*kernel.required_items)[axis], (*kernel.required_items)[axis]}
                              : verify::interval{1, host::most_items[axis]};
    require(within(size, sizes), "a group has " + verify::to_string(sizes.low) + " to " +
                                     verify::to_string(sizes.high) + " work-items" + along);
    require(counts_groups ? within(extent, {1, most_groups[axis]}) : extent <= size * most_groups[axis],
            "there are 1 to " + verify::to_string(most_groups[axis]) + " groups" + along);
    if (!counts_groups)
      require(modulo(extent, size) <= 0, "the global range must be a multiple of the local one" + along);
  }
}

} // namespace

void check_geometry(const subject &program, findings &out) {
  const bool sees_last_error = asks_for_last_error(program.code);
  for (const examined_kernel &each : program.kernels) {
    out.about(each.kernel);
    for (const step *launch : llvm::make_first_range(each.conduct_of))
      if (launch->launch->group_size[0] != nullptr)
        check_launch(program, *launch, *each.kernel, sees_last_error || fails_loudly(program.code, *launch), out);
  }
  program.add_blind_spots(out);
}

} // namespace sheath::rules
