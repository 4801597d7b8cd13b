// The options of `harden`'s back-to-back test.
#pragma once

#include "command.hpp"

#include "harden/test/test.hpp"

namespace sheath::tool {

class test_options {
public:
  explicit test_options(command &owner) : owner_(owner.options) {}

  [[nodiscard]] harden::test_options read() const {
    return {{lines_.begin(), lines_.end()},
            {inputs_.begin(), inputs_.end()},
            {ignored_.begin(), ignored_.end()},
            {arrays_.begin(), arrays_.end()},
            relative_,
            absolute_,
            seconds_};
  }

private:
  using desc = llvm::cl::desc;
  using value = llvm::cl::value_desc;
  using words = llvm::cl::list<std::string>;

  llvm::cl::sub owner_;
  words lines_{"test", owner_, value("'ARGUMENTS'"),
               desc("Run the original and the hardened program so, and compare them")};
  words inputs_{"test-input", owner_, value("PATH"),
                desc("A file or folder that they read, beside those in the arguments")};
  words ignored_{"test-ignore", owner_, value("REGEX"), desc("Do not compare lines that match, such as times")};
  words arrays_{"test-array", owner_, value("GLOB=TYPE[@HEADER]"),
                desc("Compare these files as arrays of numbers, such as f32")};
  llvm::cl::opt<double> relative_{"test-tolerance", owner_, desc("The relative error by which numbers may differ")};
  llvm::cl::opt<double> absolute_{"test-absolute-tolerance", owner_,
                                  desc("The absolute error by which numbers may differ")};
  llvm::cl::opt<unsigned> seconds_{"test-timeout", owner_, value("SECONDS"), desc("For each run (default 600)"),
                                   llvm::cl::init(harden::test_options{}.seconds)};
};

} // namespace sheath::tool
