// All that is known of a program whose memory is to be changed.
#pragma once

#include "host/flow.hpp"
#include "host/kernels.hpp"
#include "rewrite/pass.hpp"
#include "rewrite/site.hpp"
#include "verify/host_permissions.hpp"

namespace sheath::rewrite::memory {

using host::action;
using host::object;
using host::step;

class survey {
public:
  survey(const tree &program, host::parsed_program parsed, std::vector<ir::program> kernels);
  survey(const survey &) = delete;

  /// Null for a step whose source cannot be edited: it is in a macro's definition or a library, or it also runs where
  /// the model does not follow.
  [[nodiscard]] const site *site_of(const step &at) const { return site_by_step_.lookup(&at); }

  /// The sites of the steps of one kind, in the order of the program.
  [[nodiscard]] std::vector<const site *> sites(action kind) const;

  [[nodiscard]] llvm::ArrayRef<host::effect> effects(const step &at) const { return effects_[at.index]; }

  /// The steps of one kind that may touch an object, in the order of the program.
  [[nodiscard]] std::vector<const step *> touching(const object &base, action kind) const;

  /// Whether `setup` runs once and `copy` many times: in a loop, or in another exported function.
  [[nodiscard]] bool repeats_after(const step &copy, const step &setup) const;

  [[nodiscard]] const host::program &model() const { return parsed_.model; }
  [[nodiscard]] llvm::ArrayRef<std::shared_ptr<clang::ASTUnit>> units() const { return parsed_.units; }

  const tree &files;

private:
  host::parsed_program parsed_;
  std::vector<ir::program> kernels_;

public:
  const verify::host_permissions permissions;
  std::vector<const step *> steps{}; ///< all, in order
  std::vector<host::flag> flags{};   ///< those that guard commands
  bool has_streams = false;          ///< anything is sent to a stream other than the default
  bool has_device_output = false;

private:
  std::map<std::pair<span, action>, site> sites_;
  llvm::DenseMap<const step *, const site *> site_by_step_;
  std::vector<std::vector<host::effect>> effects_;
};

/// Null if the program has no CUDA.
llvm::Expected<std::unique_ptr<survey>> survey_of(const tree &program);

/// The two ends of a copy between the host's own memory and CUDA's, if each is one known place.
struct transfer {
  const host::target *on_host = nullptr, *on_device = nullptr;
  bool is_upload = false;
};
std::optional<transfer> transfer_of(const step &copy);

/// The outermost call around a step, or else the step itself.
const step &entry_of(const step &at);

/// The object that an `allocate` step makes.
inline const object &made_by(const step &allocation) { return *allocation.to.start.targets.front().base; }

/// A name in quotes, for messages.
std::string quoted(const host::target &place);
std::string quoted(const object &base);

/// Such as `line 12`, with the file if it is another than that of `from`.
std::string line_of(const step &at, const step &from);

} // namespace sheath::rewrite::memory
