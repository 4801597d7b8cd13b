#include "rewrite/inclusion.hpp"

namespace sheath::rewrite {

std::vector<std::string> files_read_by(const tree &program, const frontend::source &input) {
  std::vector<std::string> read{input.path};
  std::set<std::string> seen{input.path};
  for (std::size_t next = 0; next < read.size(); ++next)
    for (std::string &header : included_files(program, read[next], input))
      if (program.files.contains(header) && seen.insert(header).second)
        read.push_back(std::move(header));
  return read;
}

} // namespace sheath::rewrite
