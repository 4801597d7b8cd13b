// The variables and fields that hold allocations, and all that the program does with them.
#pragma once

#include "rewrite/restrict/steps.hpp"

namespace sheath::rewrite::restricting {

struct pointer_declaration {
  span name{};
  span first_declarator{}; ///< the name that the same declaration declares first
  bool is_deduced = false; ///< declared with `auto`
  bool is_array = false;   ///< of pointers

  auto operator<=>(const pointer_declaration &) const = default;
};

struct allocation {
  span call{};                  ///< with any cast of its result
  std::string kind{};           ///< device, host, shared or pitched
  std::optional<span> target{}; ///< for one that returns an error code, the pointer that it sets
  std::optional<span> queue{};  ///< for one that returns the pointer
  span amount{};
  std::optional<span> shape{}; ///< for one with a pitch, its arguments after the pointer
  std::optional<std::uint64_t> literal_bytes{};
  std::optional<span> count{}; ///< the amount in objects that the pointer points to, where the text has it
};

struct pointer_use {
  enum class kind {
    value,    ///< any read
    whole,    ///< the buffer takes the pointer's place: an allocation's target, or one side of a swap
    address,  ///< a read as `void *` or as a truth value, where the type does not matter
    elements, ///< `*p` as a pointer to the first element, where `p` points to an array
    size,     ///< `sizeof(*p)`, likewise
  } how = kind::value;
  std::optional<span> star{};       ///< the whole of `*p`
  bool is_in_pattern = false;       ///< seen only in a template's own text, which does not say how it is used
  std::set<std::string> pointers{}; ///< the keys of all that this token names, which in a macro may be several
};

struct pointer {
  report::location where{};
  std::string name{};
  std::string pointee{};        ///< as the declaration spells it
  std::uint64_t pointee_size{}; ///< 0 in a template
  std::string element{};        ///< for a pointer to an array, its element
  std::uint64_t element_size{};
  std::set<pointer_declaration> declarations{};
  std::map<span, allocation> allocations{};
  std::set<span> nulls{};               ///< null values that it is given
  std::map<span, span> releases{};      ///< calls of `sheath::free`, with the pointer in each
  std::set<std::string> partners{};     ///< those that it is swapped with, or assigned in one chain with
  std::map<span, std::string> copies{}; ///< where it is assigned another pointer, with the key of that
  bool is_tested = false;               ///< whether the program asks if it is null
  bool is_exported = false;             ///< whether files outside the program could name it
  std::string obstacle{};               ///< why it must stay a raw pointer
};

struct pointer_facts {
  std::map<std::string, pointer> pointers{};
  std::map<span, pointer_use> uses{};
  std::map<span, report::location> other_allocations{}; ///< those whose result goes to no variable or field
  bool has_main = false;
};

pointer_facts find_pointers(const parsed_program &parsed);

} // namespace sheath::rewrite::restricting
