#include "commands.hpp"

#include "../common/arguments.hpp"
#include "../common/messages.hpp"
#include "on_device.hpp"

#include <cstdio>
#include <tuple>

namespace h2rg {
namespace {

constexpr app::option options[] = {
    {"--size", "N|WxH", "Of a frame (2048)"},
    {"--groups", "N", "In an integration (5)"},
    {"--frames", "N", "In a group (1)"},
};

constexpr app::command syntax{
    "h2rg tune",
    "Usage: h2rg tune [OPTION...]\n\n"
    "Times a simulated integration, from the host's memory back to it, for several numbers of "
    "frames in flight and\ngroup sizes, and prints the best as options of h2rg process. "
    "SHEATH_DEVICE picks the device.\n",
    options};

constexpr std::uint32_t group_sizes[] = {64, 128, 256, 512};
constexpr double most_bytes = 4.0 * (1 << 30);

/// Batches of 1, 2, 4 and so on, up to a whole integration.
std::vector<trial> trials_for(std::uint32_t length) {
  std::vector<trial> trials;
  const std::uint32_t longest = std::min(length, most_in_flight / 2);
  for (std::uint32_t frames = 1; frames < 2 * longest; frames *= 2)
    for (const std::uint32_t size : group_sizes)
      trials.push_back({{2 * std::min(frames, longest), size}});
  return trials;
}

/// The quickest, unless one with fewer frames in flight, which takes less memory, is as good as that.
trial best_of(const std::vector<trial> &trials) {
  trial best = trials.front();
  for (const trial &each : trials)
    if (each.seconds < best.seconds * (each.tuned.in_flight > best.tuned.in_flight ? 0.98 : 1))
      best = each;
  return best;
}

} // namespace

void tune(std::span<char *const> words) {
  const app::arguments given(syntax, words);
  given.files({});
  scene made;
  std::tie(made.width, made.height) = given.size("--size", made.width, longest_side);
  made.groups = given.whole("--groups", made.groups, 1, most_groups);
  made.frames = given.whole("--frames", made.frames, 1, most_frames_in_group);
  if (2.0 * made.width * made.height * made.groups * made.frames > most_bytes)
    given.refuse("the integration is held in memory, and must fit in 4 GiB; give fewer groups");

  std::printf("Milliseconds for an integration on %s\n\n%10s", device_name().c_str(), "Group size");
  for (const std::uint32_t size : group_sizes)
    std::printf(" %9u", size);
  std::printf("\n%10s", "In flight");
  std::fflush(stdout);
  simulator sky(made);
  std::vector<trial> trials = trials_for(sky.reads().length());
  time_on_device(sky, trials.back().tuned.in_flight, trials);
  for (const trial &each : trials) {
    if (each.tuned.group_size == group_sizes[0])
      std::printf("\n%10u", each.tuned.in_flight);
    std::printf(" %9.3f", 1000 * each.seconds);
  }
  const tuning best = best_of(trials).tuned;
  std::printf("\n\nBest: --in-flight %u --group-size %u\n", best.in_flight, best.group_size);
}

} // namespace h2rg
