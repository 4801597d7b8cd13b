#include "rewrite/migrate/facts.hpp"

namespace sheath::rewrite::migrate {

bool facts::is_active(const place &token) const {
  const auto found = skipped.find(token.first);
  return found != skipped.end() && llvm::any_of(found->second, [&](const auto &ranges) {
           return llvm::none_of(ranges,
                                [&](auto range) { return range.first <= token.second && token.second < range.second; });
         });
}

std::string facts::leader(std::string key) const {
  for (auto next = same_function.find(key); next != same_function.end(); next = same_function.find(key))
    key = next->second;
  return key;
}

void facts::unite(const std::string &one, const std::string &other) {
  if (const std::string first = leader(one), second = leader(other); first != second)
    same_function[first] = second;
}

} // namespace sheath::rewrite::migrate
