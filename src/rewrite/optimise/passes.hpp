// Each optimisation reads a survey of the program, and adds its edits and notes.
#pragma once

#include "rewrite/optimise/survey.hpp"

namespace sheath::rewrite::optimise {

void hoist_allocations(survey &program, changes &wanted);
void hoist_pins(survey &program, changes &wanted);
void upload_once(survey &program, changes &wanted);
void read_tables_in_place(survey &program, changes &wanted);
void remove_dead_commands(survey &program, changes &wanted);
void remove_waits(survey &program, changes &wanted);
void sink_waits(survey &program, changes &wanted);
void share_storage(survey &program, changes &wanted);
void record_runs(survey &program, changes &wanted);
void seal_runtime(survey &program, changes &wanted);

/// Whether a step is in the block by which `upload_once` guards a copy.
bool is_first_upload(const step &at);

} // namespace sheath::rewrite::optimise
