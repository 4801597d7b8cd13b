#include "report/spelling.hpp"

namespace sheath::report {

llvm::StringRef nearest(llvm::StringRef word, llvm::ArrayRef<llvm::StringRef> known) {
  return *llvm::min_element(known, [&](llvm::StringRef a, llvm::StringRef b) {
    const auto distance = [&](llvm::StringRef to) { // the group may be wrong, or left out
      const unsigned whole = word.edit_distance_insensitive(to);
      const llvm::StringRef name = word.contains('.') ? word.rsplit('.').second : word;
      return std::pair(to.contains('.') ? std::min(whole, name.edit_distance_insensitive(to.split('.').second)) : whole,
                       whole);
    };
    return distance(a) < distance(b);
  });
}

} // namespace sheath::report
