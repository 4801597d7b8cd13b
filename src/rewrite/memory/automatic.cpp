#include "rewrite/memory/automatic.hpp"

#include "rewrite/memory/waits.hpp"

namespace sheath::rewrite::memory {
namespace {

/// Up to this size, a kernel's writes across the bus cost less than a copy after it.
constexpr std::int64_t small_result = 16 * 1024;

/// Up to this size, the driver takes an upload from pageable memory without waiting for the device.
constexpr std::int64_t small_upload = 64 * 1024;

bool is_at_most(const host::term *size, std::int64_t limit) {
  return host::constant_of(size) > 0 && size->value <= limit;
}

bool is_in_bounds(const host::target &place, const host::term *size) {
  const auto offset = host::constant_of(place.offset), bytes = host::constant_of(size),
             extent = host::constant_of(place.extent);
  return offset >= 0 && bytes >= 0 && extent && *bytes <= *extent - *offset;
}

/// The sites that change when kernels write a small result straight into the host's memory.
struct result_buffer {
  const site *allocation = nullptr;
  llvm::SetVector<const site *> downloads{}, frees{};
};

bool is_only_written(const survey &program, const object &buffer) {
  return program.touching(buffer, action::fill).empty() &&
         llvm::all_of(program.touching(buffer, action::launch), [&](const step *launch) {
           return llvm::all_of(launch->launch->arguments, [&](const host::argument &passed) {
             const verify::buffer_use use = program.permissions.through(*launch, passed);
             return !host::may_touch({passed.address}, buffer) || (!use.may.reads && !use.is_atomic);
           });
         });
}

bool can_become_wait(const survey &program, const site &download) {
  const auto whole = download.name() == "cudaMemcpy" ? statement_around(download, program.files) : std::nullopt;
  return whole && !whole->keeps_result && download.context().getLangOpts().CUDA && has_right_direction(download) &&
         llvm::all_of(download.call().arguments(), [](const clang::Expr *each) { return is_pure(*each); });
}

std::optional<result_buffer> as_result_buffer(const survey &program, const site &allocation) {
  result_buffer found{&allocation};
  llvm::DenseSet<const object *> buffers;
  bool repeats = false;
  for (const step *made : allocation.steps) {
    const object &buffer = made_by(*made);
    if (buffer.exposed || !is_at_most(buffer.size, small_result) || !is_only_written(program, buffer))
      return std::nullopt;
    buffers.insert(&buffer);
    for (const step *copy : program.touching(buffer, action::copy)) {
      found.downloads.insert(program.site_of(*copy));
      repeats |= program.repeats_after(*copy, *made);
    }
    for (const step *end : program.touching(buffer, action::release))
      found.frees.insert(program.site_of(*end));
  }
  const auto is_download = [&](const step *copy) {
    const auto ends = transfer_of(*copy);
    return ends && !ends->is_upload && buffers.contains(ends->on_device->base) &&
           is_in_bounds(*ends->on_device, copy->from.size);
  };
  const auto frees_only_these = [&](const step *end) {
    return !end->to.start.unknown &&
           llvm::all_of(end->to.start.targets, [&](const host::target &each) { return buffers.contains(each.base); });
  };
  const bool fits =
      llvm::all_of(found.downloads,
                   [&](const site *each) {
                     return each != nullptr && llvm::all_of(each->steps, is_download) &&
                            can_become_wait(program, *each);
                   }) &&
      llvm::all_of(found.frees, [&](const site *each) {
        return each != nullptr && each->name() == "cudaFree" && llvm::all_of(each->steps, frees_only_these);
      });
  return fits && repeats ? std::optional(found) : std::nullopt;
}

void make_zero_copy(const survey &program, const result_buffer &buffer, editor &edits) {
  const std::string name = quoted(made_by(*buffer.allocation->steps.front()));
  const std::string reason =
      name + " is a small result that kernels only write, so they write it straight into mapped host memory";
  edits.replace(buffer.allocation->name_span(), {"cudaHostAlloc"}, reason);
  edits.replace(buffer.allocation->argument(1).back(), {", cudaHostAllocMapped"}, reason);
  edits.note("zero-copy", *buffer.allocation, reason);
  for (const site *each : buffer.frees)
    edits.replace(each->name_span(), {"cudaFreeHost"}, reason);
  for (const site *each : buffer.downloads) {
    const std::string why = name + " is in host memory now, so this download is a wait and a plain copy";
    edits.replace(each->where, {"cudaStreamSynchronize(0)"}, why);
    edits.add_after(*statement_around(*each, program.files),
                    {"memcpy(", each->argument(0), ", ", each->argument(1), ", ", each->argument(2), ");"}, why);
    edits.note("dropped-copy", *each, why);
  }
}

/// Why a blocking copy gains nothing from not blocking, or cannot be changed. Empty if neither.
std::string obstacle_to_async(const survey &program, const site &copy, const llvm::DenseSet<const object *> &pinned) {
  if (program.has_streams)
    return "the program orders its work with streams of its own";
  const bool names_symbol =
      copy.name() == "cudaMemcpyToSymbol" && copy.call().getDirectCallee()->isTemplateInstantiation();
  if (copy.name() != "cudaMemcpy" && !names_symbol)
    return "only cudaMemcpy and cudaMemcpyToSymbol are changed";
  for (const step *each : copy.steps) {
    const auto ends = transfer_of(*each);
    if (!ends)
      return "it is not known to go between one host object and one device object";
    const object &base = *ends->on_host->base;
    if (!pinned.contains(&base) && base.where != host::space::pinned &&
        (!ends->is_upload || (!base.read_only && !is_at_most(each->from.size, small_upload))))
      return quoted(base) + " is pageable, and is not pinned because " +
             (host::loop_around(*each) == nullptr ? "it is copied only once" : "its life is too short or not known");
  }
  return "";
}

} // namespace

llvm::DenseSet<const step *> choose_for_each_buffer(const survey &program, editor &edits) {
  llvm::DenseSet<const step *> listed;
  for (const site *each : program.sites(action::allocate)) {
    const auto buffer =
        each->name() == "cudaMalloc" && !program.has_streams ? as_result_buffer(program, *each) : std::nullopt;
    if (!buffer)
      continue;
    make_zero_copy(program, *buffer, edits);
    for (const site *download : buffer->downloads)
      listed.insert_range(download->steps);
  }

  std::vector<const step *> copies;
  llvm::copy_if(program.steps, std::back_inserter(copies),
                [&](const step *each) { return each->kind == action::copy && !listed.contains(each); });
  const llvm::DenseSet<const object *> pinned = pin_in_place(program, copies, edits);

  schedule plan{.waits = listed};
  for (const site *copy : program.sites(action::copy)) {
    if (listed.contains(copy->steps.front()))
      continue;
    listed.insert_range(copy->steps);
    std::string obstacle =
        copy->steps.front()->blocking ? obstacle_to_async(program, *copy, pinned) : "it does not block";
    if (obstacle.empty()) {
      schedule tried = plan;
      tried.relaxed.insert_range(copy->steps);
      if (const auto found = find_hazard(program, tried))
        obstacle = "the host must wait here: " + describe(*found, *copy->steps.front()) + " before the next wait";
      else
        plan = std::move(tried);
    }
    if (!obstacle.empty()) {
      edits.note("kept-copy", *copy, "this copy stays as it is: " + obstacle);
      continue;
    }
    const std::string reason = "this copy no longer blocks: a later wait comes before the host next needs " +
                               quoted(*transfer_of(*copy->steps.front())->on_host);
    edits.replace(copy->name_span(), {copy->name().str() + "Async"}, reason);
    edits.note("async-copy", *copy, reason);
  }
  return listed;
}

} // namespace sheath::rewrite::memory
