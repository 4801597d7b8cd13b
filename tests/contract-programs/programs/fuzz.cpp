// contract-fuzz FILE SEED QUICK WHOLE: damages the contracts of a file at random. QUICK mutants go through the parser and
// the placing of marks, and WHOLE ones through Clang too. Each must be accepted, or refused at a line and a column.
#include "frontend/contract/placement.hpp"
#include "frontend/device_unit.hpp"
#include "frontend/extension.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/raw_ostream.h>

#include <random>

namespace contract = sheath::frontend::contract;

namespace {

constexpr llvm::StringLiteral pieces =
    "( ) [ ] { } ; , . .. : ? = == ==> <==> < <= ** && || ! & * + - / \\ 0 1 1\\2 1e 0x ' \" # $ $0 @ {: :} // \xff "
    "\\forall "
    "\\forall* \\exists \\let \\old \\result \\gtid \\pointer \\pointer_length \\array Perm PointsTo Value read write "
    "none min "
    "int frac if else requires ensures context context_everywhere loop_invariant kernel_invariant decreases assert "
    "assume "
    "ghost given yields pure resource inline real_arithmetic threadIdx.x get_local_id";

class mutator {
public:
  explicit mutator(unsigned seed) : random_(seed) { pieces.split(pieces_, ' '); }

  std::size_t below(std::size_t limit) { return random_() % std::max<std::size_t>(limit, 1); }

  std::string damaged(contract::words original) {
    std::vector<std::string> words;
    for (const contract::word &each : original)
      words.push_back(each.text);
    for (std::size_t count = 1 + below(3); count-- > 0;)
      damage(words);
    return "/*@ " + llvm::join(words, below(8) == 0 ? "" : " ") + " @*/";
  }

private:
  void damage(std::vector<std::string> &words) {
    const auto at = words.begin() + static_cast<std::ptrdiff_t>(below(words.size()));
    const auto end = at + static_cast<std::ptrdiff_t>(std::min<std::size_t>(1 + below(below(12)), words.end() - at));
    const std::string part = llvm::join(at, end, " "), piece = pieces_[below(pieces_.size())].str();
    std::string text;
    const std::size_t kind = below(5), times = below(4) == 0 ? below(60) : 1;
    if (kind == 0)
      text = piece;
    else if (kind == 1)
      text = piece + ' ' + part;
    for (std::size_t round = 0; round < times && kind == 2; ++round)
      text += part + ' ' + part + ' ';
    for (std::size_t round = 0; round < times && kind == 3; ++round)
      text = piece + " (" + (round == 0 ? part : text) + ", 1)";
    words.insert(words.erase(at, end), text);
  }

  std::mt19937 random_;
  llvm::SmallVector<llvm::StringRef> pieces_;
};

struct tally {
  unsigned accepted = 0, refused = 0, failed = 0;

  void add(llvm::Error error, const std::string &mutant) {
    if (!error) {
      ++accepted;
      return;
    }
    const sheath::report::finding first = sheath::report::findings_of(std::move(error)).front();
    const bool is_proper =
        first.level == sheath::report::severity::refused && first.where.line != 0 && first.where.column != 0;
    ++(is_proper ? refused : failed);
    if (!is_proper)
      llvm::outs() << first.message << ": " << mutant << '\n';
  }
};

} // namespace

int main(int count, char **arguments) {
  if (count != 5)
    return 2;
  const llvm::ExitOnError checked;
  const sheath::frontend::source input = checked(sheath::frontend::sources_from_files({arguments[1]}, {})).front();
  contract::outliner reader;
  contract::outline original;
  checked(sheath::frontend::compile_extended(
      input, {}, false,
      {[&](clang::Preprocessor &tokens) { reader.watch(tokens); },
       [&](const sheath::frontend::device_unit &unit, std::vector<sheath::ir::kernel> &kernels) {
         original = reader.read(unit, kernels);
       }}));

  mutator source(std::stoul(arguments[2]));
  tally all;
  for (unsigned long left = std::stoul(arguments[3]); left > 0; --left) {
    contract::annotation &chosen = original.annotations[source.below(original.annotations.size())];
    const contract::code content = std::exchange(chosen.content, {});
    const std::string mutant = source.damaged(content);
    contract::is_contract(mutant);
    contract::read_comment(mutant, chosen.comments.front(), chosen.content);
    contract::specification unused;
    all.add(contract::place_marks(original, input.language, unused).takeError(), mutant);
    chosen.content = content;
  }
  for (unsigned long left = std::stoul(arguments[4]); left > 0; --left) {
    const contract::annotation &chosen = original.annotations[source.below(original.annotations.size())];
    const contract::file &file = original.files[chosen.file];
    const std::string mutant = source.damaged(chosen.content);
    const unsigned start = chosen.comments.front() - file.base, end = file.tokens[chosen.next_token].offset - file.base;
    const std::string text = file.text.substr(0, start) + mutant + file.text.substr(end);
    all.add(contract::compile(input, {{file.absolute_path, text}}).takeError(), mutant);
  }
  llvm::outs() << all.accepted << " accepted, " << all.refused << " refused, " << all.failed << " failed\n";
  return all.failed == 0 ? 0 : 1;
}
