// Passing values of any trivially copyable type between work-items.
#pragma once

#include <sheath/abi/builtins.hpp>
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

/// Calls `visit(number, value)` in all work-items, for the value that one work-item of each sub-group offers.
template <class T, class Visit>
void for_each_offer(const T &value, bool offers, unsigned own_number, unsigned sub_groups, const Visit &visit) {
  if constexpr (sizeof(T) <= 8) {
    using word_type = group_word<T>;
    if (offers)
      map_words<word_type>(value, [&](word_type word) { return group_slots<word_type>()[own_number].word = word; });
    __sheath_barrier(sheath::abi::fence_local);
    for (unsigned number = 0; number < sub_groups; ++number)
      visit(number, map_words<word_type>(value, [&](word_type) { return group_slots<word_type>()[number].word; }));
    __sheath_barrier(sheath::abi::fence_local);
  } else {
    for (unsigned number = 0; number < sub_groups; ++number)
      visit(number, share(value, offers && number == own_number));
  }
}

} // namespace sycl::detail
