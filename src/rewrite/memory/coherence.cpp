// Runs the program with one merged object in place of two, and follows which of the two values that object holds.
#include "rewrite/memory/pairs.hpp"

namespace sheath::rewrite::memory {
namespace {

/// Each step is one after which the statement beside it may be true, and null if it is not.
struct versions {
  const step *host_lost = nullptr;   ///< the merged bytes are not the host object's
  const step *device_lost = nullptr; ///< the merged bytes are not the device object's
  const step *defined = nullptr;     ///< the device object has a value at all
  const step *bound = nullptr;       ///< the device object exists
  const step *detached = nullptr;    ///< it does, but the host object that it was made for is gone

  bool join(const versions &other) {
    bool changed = false;
    for (const auto field :
         {&versions::host_lost, &versions::device_lost, &versions::defined, &versions::bound, &versions::detached}) {
      changed |= this->*field == nullptr && other.*field != nullptr;
      this->*field = this->*field == nullptr ? other.*field : this->*field;
    }
    return changed;
  }
};

class coherence {
public:
  coherence(const survey &program, const pair &candidate)
      : program_(program), pair_(candidate), host_(*candidate.place().base), device_(candidate.device()),
        range_(host::bounds_of(candidate.place(), candidate.on_host.size)) {}

  std::string check() {
    const auto concerns = [&](const step &at) {
      return host::is_command(at) && (touches(at, device_, {}) || touches(at, host_, range_));
    };
    host::run_flow(program_.model(), host::flags_guarding(program_.model(), concerns), versions{},
                   [&](const step &at, versions &now) { apply(at, now); });
    return problem_;
  }

private:
  bool touches(const step &at, const object &base, host::byte_range range) const {
    return llvm::any_of(program_.effects(at),
                        [&](const host::effect &each) { return host::may_touch(each.bytes, base, range); });
  }

  std::string line(const step &at) const { return line_of(at, *pair_.copies.front()); }

  void fail(const std::string &why) {
    if (problem_.empty())
      problem_ = why;
  }

  bool covers_host(const step &at, const host::region &bytes) const {
    const host::target *place = bytes.start.only();
    if (at.kind == action::launch || place == nullptr || !host::constant_of(place->offset) || place->base != &host_)
      return false;
    return host::is_whole_object(bytes) ||
           (host::constant_of(bytes.size) && host::bounds_of(*place, bytes.size).contains(range_));
  }

  void apply_dropped_copy(const step &at, versions &now) const {
    const bool is_upload = transfer_of(at)->is_upload;
    const bool is_whole = host::is_whole_object(is_upload ? at.to : at.from);
    const step *&written = is_upload ? now.device_lost : now.host_lost;
    const step *source = is_upload ? now.host_lost : now.device_lost;
    written = is_whole || written == nullptr ? source : written;
    now.defined = is_upload ? &at : now.defined;
  }

  void apply_lifetime(const step &at, versions &now) {
    const bool is_certain = at.to.start.only() != nullptr && !at.to.start.maybe_null;
    if (host::may_touch(at.to, device_)) {
      if (at.kind == action::allocate)
        now = {.host_lost = now.host_lost, .bound = &at};
      else if (is_certain)
        now.bound = now.detached = nullptr;
    } else if (host::may_touch(at.to, host_)) {
      if (now.bound != nullptr && pair_.how == sharing::registered)
        fail("the life of " + quoted(pair_.place()) + " may end before " + quoted(device_) + " is freed");
      now.detached = now.bound == nullptr ? now.detached : &at;
      // A vector that is resized keeps its values, and has just been read.
      now.host_lost = at.kind == action::allocate && is_certain ? nullptr : now.host_lost;
    }
  }

  void apply_effect(const step &at, const host::effect &one, versions &now) {
    const bool on_host = host::may_touch(one.bytes, host_, range_), on_device = host::may_touch(one.bytes, device_);
    if (on_host && one.may.reads && now.host_lost != nullptr)
      fail(line(at) + " reads " + quoted(pair_.place()) + ", whose own value would be lost when " +
           line(*now.host_lost) + " writes " + (touches(*now.host_lost, device_, {}) ? quoted(device_) : "it"));
    if (on_device && one.may.reads && now.device_lost != nullptr)
      fail(line(at) + " reads " + quoted(device_) + ", whose own value would be lost when " + line(*now.device_lost) +
           " writes " + (touches(*now.device_lost, host_, range_) ? quoted(pair_.place()) : "it"));
    if (on_host && one.may.writes) {
      now.device_lost = now.defined != nullptr ? &at : now.device_lost;
      now.host_lost = covers_host(at, one.bytes) ? nullptr : now.host_lost;
    }
    if (on_device && one.may.writes) {
      now.host_lost = now.defined = &at;
      now.device_lost = at.kind != action::launch && host::is_whole_object(one.bytes) ? nullptr : now.device_lost;
    }
  }

  void apply(const step &at, versions &now) {
    if (at.kind == action::allocate || at.kind == action::release)
      return apply_lifetime(at, now);
    if (now.detached != nullptr && touches(at, device_, {}))
      fail(quoted(device_) + " is used at " + line(at) + " after the life of " + quoted(pair_.place()) +
           " may have ended");
    if (llvm::is_contained(pair_.copies, &at))
      return apply_dropped_copy(at, now);
    if (at.kind == action::copy && touches(at, device_, {}) && touches(at, host_, range_))
      fail(line(at) + " copies between " + quoted(pair_.place()) + " and " + quoted(device_) +
           " with a shift, so its two ends would overlap");
    // All of a step's reads come before its writes.
    for (const bool writes : {false, true})
      for (const host::effect &each : program_.effects(at))
        apply_effect(at, {each.bytes, {each.may.reads && !writes, each.may.writes && writes}}, now);
  }

  const survey &program_;
  const pair &pair_;
  const object &host_, &device_;
  host::byte_range range_;
  std::string problem_;
};

} // namespace

std::string why_incoherent(const survey &program, const pair &candidate) {
  return coherence(program, candidate).check();
}

} // namespace sheath::rewrite::memory
