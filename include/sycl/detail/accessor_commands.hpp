// Copies and fills whose operands are accessors.
#pragma once

#include <sycl/accessor.hpp>

namespace sycl::detail {

/// One side of a copy, as equal runs of bytes: a box of a buffer, or plain memory.
struct byte_runs {
  char *first;
  std::size_t length;
  range<2> count{1, 1};
  range<2> stride{0, 0};

  /// The address of the byte with this number, and how many more follow it directly.
  std::pair<char *, std::size_t> at(std::size_t byte) const {
    const id<2> run = index_at(byte / length, count);
    return {first + run[0] * stride[0] + run[1] * stride[1] + byte % length, length - byte % length};
  }
};

template <class Accessor>
struct accessor_commands {
  static void require(handler &owner, const Accessor &used) {
    if (inside::state(used).token != 0 && used.is_placeholder())
      detail::require(inside::state(owner), inside::state(used), Accessor::mode, Accessor::is_for_host);
  }

  static void update_host(handler &owner, const Accessor &used) {
    inside::state(owner).begin(runtime::command_kind::nothing);
    detail::require(inside::state(owner), inside::state(used), access_mode::read, true);
  }

  static byte_runs runs_of(handler &owner, const Accessor &used) {
    require(owner, used);
    const auto &view = inside::state(used);
    constexpr int rank = Accessor::rank;
    constexpr std::size_t size = sizeof(typename Accessor::value_type);
    const void *corner =
        view.token != 0 ? view.corner_on(place_for(inside::state(owner), Accessor::is_for_host)) : nullptr;
    auto *first = static_cast<char *>(const_cast<void *>(corner));
    if constexpr (rank > 1) {
      const std::size_t row = view.whole[rank - 1] * size;
      if (!is_contiguous(view.box, view.whole))
        return {first,
                view.box[rank - 1] * size,
                {rank == 3 ? view.box[0] : 1, view.box[rank - 2]},
                {view.whole[rank - 2] * row, row}};
    }
    return {first, used.byte_size()};
  }

  static void fill(handler &owner, const Accessor &target, const typename Accessor::value_type &value);
};

/// Makes a copy or a fill of the first run the group's command, and follows it with one for each other run.
class further_runs final : public submit_hook {
public:
  further_runs(byte_runs target, byte_runs source, std::size_t bytes)
      : target_(target), source_(source), bytes_(bytes) {}

  void before(command_group &group) override { aim(group.work, 0); }

  void follow(command_group &group, runtime::event &last) override {
    runtime::command work = group.work;
    for (std::size_t done = work.bytes; done < bytes_; done += work.bytes) {
      aim(work, done);
      group.submit_after(work, last);
    }
  }

private:
  void aim(runtime::command &work, std::size_t done) const {
    if (bytes_ == 0)
      return;
    const auto [target, room] = target_.at(done);
    const auto [source, available] = source_.at(done);
    work.target = target;
    work.source = work.kind == runtime::command_kind::copy ? source : nullptr;
    work.bytes = std::min(std::min(room, available), bytes_ - done);
  }

  byte_runs target_;
  byte_runs source_;
  std::size_t bytes_;
};

template <class Accessor>
void accessor_commands<Accessor>::fill(handler &owner, const Accessor &target,
                                       const typename Accessor::value_type &value) {
  const byte_runs runs = runs_of(owner, target);
  owner.fill(runs.first, value, target.size());
  inside::state(owner).add(new further_runs(runs, runs, target.byte_size()));
}

template <class T, class = void>
inline constexpr bool is_accessor = false;
template <class T>
inline constexpr bool is_accessor<T, std::void_t<decltype(T::is_for_host)>> = true;

/// Keeps a shared_ptr until the group's command has finished.
template <class Owner>
struct keep_alive final : submit_hook {
  explicit keep_alive(Owner kept) : owner(std::move(kept)) {}
  void follow(command_group &group, runtime::event &last) override {
    follow_with_host_task(group, last, [kept = std::move(owner)] {});
  }

  Owner owner;
};

template <class Source, class Target>
struct accessor_copy {
  static_assert(is_accessor<Source> || is_accessor<Target>, "a copy between pointers needs a count");

  static void run(handler &owner, const Source &source, const Target &target) {
    std::size_t bytes = 0;
    if constexpr (is_accessor<Target>)
      bytes = target.byte_size();
    if constexpr (is_accessor<Source>) {
      if (is_accessor<Target> && bytes < source.byte_size())
        raise(errc::invalid, "a copy's target is smaller than its source");
      bytes = source.byte_size();
    }
    const byte_runs from = runs_of(owner, source, bytes);
    const byte_runs to = runs_of(owner, target, bytes);
    owner.memcpy(to.first, from.first, bytes);
    inside::state(owner).add(new further_runs(to, from, bytes));
    if constexpr (is_shared_pointer<Source>)
      inside::state(owner).add(new keep_alive<Source>(source));
    if constexpr (is_shared_pointer<Target>)
      inside::state(owner).add(new keep_alive<Target>(target));
  }

  template <class Operand>
  static byte_runs runs_of(handler &owner, const Operand &operand, std::size_t bytes) {
    if constexpr (is_accessor<Operand>)
      return accessor_commands<Operand>::runs_of(owner, operand);
    else if constexpr (is_shared_pointer<Operand>)
      return runs_of(owner, operand.get(), bytes);
    else
      return {static_cast<char *>(const_cast<void *>(static_cast<const void *>(operand))), bytes};
  }
};

} // namespace sycl::detail
