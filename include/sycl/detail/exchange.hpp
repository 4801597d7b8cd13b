// Passing values of any trivially copyable type between work-items.
#pragma once

#include <sheath/abi/builtins.hpp>
#include <sheath/abi/conventions.hpp>
#include <sycl/detail/config.hpp>

namespace sycl::detail {

inline constexpr unsigned all_lanes = ~0U;

template <class Word, class T, class Function, std::size_t... Index>
T map_words(T value, const Function &function, std::index_sequence<Index...> /*words*/) {
  Word words[sizeof...(Index)] = {};
  __builtin_memcpy(words, &value, sizeof value);
  ((words[Index] = function(words[Index])), ...);
  __builtin_memcpy(static_cast<void *>(&value), words, sizeof value);
  return value;
}

/// Replaces each word of a value. The last one is padded with zeros.
template <class Word, class T, class Function>
T map_words(const T &value, const Function &function) {
  static_assert(is_device_copyable_v<T>, "only a device-copyable value can pass between work-items");
  if constexpr (sizeof(T) == sizeof(Word) && std::is_trivially_copyable_v<T>)
    return bit_cast<T>(function(bit_cast<Word>(value)));
  else
    return map_words<Word>(value, function, std::make_index_sequence<(sizeof(T) + sizeof(Word) - 1) / sizeof(Word)>());
}

/// The value of lane `source % 32`.
template <class T>
T shuffle(unsigned mask, const T &value, unsigned source) {
  return map_words<unsigned>(value, [&](unsigned word) { return __sheath_shuffle(mask, word, source); });
}

/// The word that a value of this type travels in.
template <class T>
using group_word = std::conditional_t<sizeof(T) <= 4, std::uint32_t, std::uint64_t>;

template <class Word>
struct [[gnu::may_alias]] alignas(8) group_slot {
  Word word;
};

template <class Word>
group_slot<Word> *group_slots() {
  return static_cast<group_slot<Word> *>(__sheath_group_words());
}

/// Gives all work-items of the group the value of the one for which `is_source` holds.
template <class T>
T share(const T &value, bool is_source) {
  using word_type = group_word<T>;
  return map_words<word_type>(value, [&](word_type word) {
    if (is_source)
      group_slots<word_type>()->word = word;
    __sheath_barrier(sheath::abi::fence_local);
    word = group_slots<word_type>()->word;
    __sheath_barrier(sheath::abi::fence_local);
    return word;
  });
}

/// One work-item of each sub-group offers its value. Gives the combination of the offers of the sub-groups before
/// number `end`, in order, or the work-item's own value if there is none.
template <class T, class Operation>
T combine_offers(const T &value, bool offers, unsigned own_number, unsigned sub_groups, unsigned end,
                 const Operation &combine) {
  if constexpr (sizeof(T) <= 8) {
    using word_type = group_word<T>;
    constexpr unsigned sums = sheath::abi::max_group_size / sheath::abi::sub_group_size; // follow the offers
    const auto read = [&](unsigned slot) {
      return map_words<word_type>(value, [&](word_type) { return group_slots<word_type>()[slot].word; });
    };
    const auto write = [](unsigned slot, const T &what) {
      map_words<word_type>(what, [&](word_type word) { return group_slots<word_type>()[slot].word = word; });
    };
    if (offers)
      write(own_number, value);
    __sheath_barrier(sheath::abi::fence_local);
    if (own_number == 0 && __sheath_lane() == 0) {
      T sum = read(0);
      write(sums, sum);
      for (unsigned number = 1; number < sub_groups; ++number)
        write(sums + number, sum = T(combine(sum, read(number))));
    }
    __sheath_barrier(sheath::abi::fence_local);
    return end == 0 ? value : read(sums + end - 1);
  } else {
    T sum = value;
    for (unsigned number = 0; number < sub_groups; ++number)
      if (const T offer = share(value, offers && number == own_number); number < end)
        sum = number == 0 ? offer : T(combine(sum, offer));
    return sum;
  }
}

} // namespace sycl::detail
