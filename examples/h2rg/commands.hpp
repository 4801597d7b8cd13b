// Each command takes the words after its name, and fails or returns.
#pragma once

#include <span>

namespace h2rg {

void process(std::span<char *const> words);
void simulate(std::span<char *const> words);
void tune(std::span<char *const> words);

} // namespace h2rg
