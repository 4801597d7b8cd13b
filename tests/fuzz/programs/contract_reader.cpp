#include "contract_reader.hpp"

#include "frontend/contract/placement.hpp"
#include "frontend/contract/statements.hpp"
#include "frontend/device_unit.hpp"
#include "frontend/extension.hpp"

namespace {

namespace frontend = sheath::frontend;
namespace contract = frontend::contract;

contract::outline outline_of(const std::string &path) {
  const llvm::ExitOnError checked;
  contract::outliner reader;
  contract::outline found;
  const frontend::pass_extension outlining{
      .watch = std::bind_front(&contract::outliner::watch, &reader),
      .extend = [&](const frontend::device_unit &unit, auto &kernels) { found = reader.read(unit, kernels); }};
  checked(frontend::compile_extended(checked(frontend::sources_from_files({path}, {})).front(), {}, false, outlining));
  return found;
}

/// An annotation without content, in the first white space between tokens that ends after `offset`.
contract::annotation gap_after(contract::words tokens, unsigned offset) {
  unsigned end = 0;
  std::size_t next = 0;
  for (; next < tokens.size() && (tokens[next].offset <= offset || tokens[next].offset == end); ++next)
    end = tokens[next].offset + tokens[next].text.size();
  return {.next_token = next, .comments = {end}};
}

} // namespace

llvm::Error read_contracts(llvm::StringRef records) {
  static contract::outline program = outline_of("base.cu");
  std::map<std::size_t, contract::annotation> by_place;
  for (llvm::StringRef record : llvm::split(records, '\f')) {
    unsigned offset = 0;
    if (record.consumeInteger(10, offset) || !(record.starts_with("//") || record.starts_with("/*")) ||
        !contract::is_contract(record))
      continue;
    contract::annotation made = gap_after(program.files.front().tokens, offset);
    contract::read_comment(record, made.comments.front(), made.content);
    std::ignore = contract::is_complete(made.content);
    by_place[made.next_token] = made;
  }
  program.annotations.clear();
  llvm::append_range(program.annotations, llvm::make_second_range(by_place));
  contract::specification unused;
  return contract::place_marks(program, sheath::ir::language::cuda, unused).takeError();
}
