// The memory model `auto`. It merges no objects, so it only has to keep the waits that the host needs.
#pragma once

#include "rewrite/memory/editor.hpp"

namespace sheath::rewrite::memory {

/// Pins in place the host objects that `copies` use again and again. Returns those objects.
llvm::DenseSet<const object *> pin_in_place(const survey &program, llvm::ArrayRef<const step *> copies, editor &edits);

/// Returns the copies that it has listed in a note.
llvm::DenseSet<const step *> choose_for_each_buffer(const survey &program, editor &edits);

/// Whether a host object can go into pinned or managed memory with nothing else changed. An asynchronous copy of
/// pageable memory is done with it on return, and the program may count on that.
bool can_be_pinned(const survey &program, const object &base, const llvm::DenseSet<const step *> &dropped = {});

} // namespace sheath::rewrite::memory
