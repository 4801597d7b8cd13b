#include "frontend/contract/marked_files.hpp"

#include "ir/location.hpp"

#include <llvm/IR/InstIterator.h>

namespace sheath::frontend::contract {

marked_files::marked_files(const outline &plain, const insertions &marks, overlay in_memory)
    : texts(std::move(in_memory)), plain_(plain) {
  for (const file &source : plain.files) {
    const unsigned end = source.base + source.text.size();
    const auto own = llvm::make_range(marks.lower_bound(source.base), marks.upper_bound(end));
    if (own.empty()) // it may be part of a precompiled header
      continue;
    std::string text;
    layout &made = layouts_[source.name];
    unsigned done = source.base;
    const auto copy_until = [&](unsigned offset) {
      made.pieces[text.size()] = {done, false};
      text += source.text.substr(done - source.base, offset - done);
      done = offset;
    };
    for (const auto &[offset, inserted] : own) {
      copy_until(offset);
      for (const word &each : inserted) {
        made.pieces[text.size()] = {each.offset, true};
        text += ' ' + each.text + ' ';
      }
    }
    copy_until(end);
    made.lines = line_starts(text);
    texts[source.absolute_path] = std::move(text);
  }
}

report::location marked_files::original(const report::location &place) const {
  const auto known = layouts_.find(place.file);
  if (known == layouts_.end() || place.column == 0 || place.line == 0 || place.line > known->second.lines.size())
    return place;
  const std::size_t offset = known->second.lines[place.line - 1] + place.column - 1;
  const auto &[start, found] = *std::prev(known->second.pieces.upper_bound(offset));
  return plain_.locate(found.origin + (found.is_inserted ? 0 : offset - start));
}

void marked_files::restore_places(ir::program &compiled) const {
  for (ir::kernel &each : llvm::concat<ir::kernel>(compiled.kernels, compiled.uninstantiated))
    each.where = original(each.where);
  for (const ir::kernel &each : compiled.kernels) {
    for (llvm::Instruction &instruction : llvm::instructions(*each.function)) {
      const llvm::DILocation *old = instruction.getDebugLoc();
      const report::location before = ir::location_of(old), after = original(before);
      if (after != before && after.file == before.file)
        instruction.setDebugLoc(
            llvm::DILocation::get(old->getContext(), after.line, after.column, old->getScope(), old->getInlinedAt()));
    }
  }
}

} // namespace sheath::frontend::contract
