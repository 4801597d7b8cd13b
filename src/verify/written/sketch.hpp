// A kernel's accesses, barriers and loops in the words of its source. Arithmetic is taken not to wrap, and a loop's
// variables keep their names. So it is only a proposal, which the verifier has to check.
#pragma once

#include "ir/kernel.hpp"
#include "verify/term/term.hpp"

namespace sheath::verify::written {

struct buffer {
  std::string name{};
  wide element_size = 1;
  std::vector<wide> rows{}; ///< for an array of arrays, the elements in each of its parts, the largest first
  bool is_local = false;
};

struct event {
  enum class kind { read, write, barrier, loop };

  struct variable {
    term name, first, next;
  };

  kind is = kind::read;
  term guard{};
  report::location where{};
  const buffer *target = nullptr;
  term index{}; ///< null if it cannot be written down
  std::vector<variable> variables{};
  std::vector<event> body{};

  bool has_barrier() const;
};

struct sketch {
  std::unique_ptr<term_store> terms = std::make_unique<term_store>();
  std::deque<buffer> buffers{};
  std::vector<event> events{};
};

sketch sketch_of(const ir::kernel &kernel);

} // namespace sheath::verify::written
