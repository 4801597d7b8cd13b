// Only the file behind this header needs sheath++.
#pragma once

#include "video.hpp"

namespace motion {

/// Gives `out` a frame for each of `in`. Returns the name of the device.
std::string mark_on_device(video_reader &in, int threshold, video_writer &out);

/// The loop of every way to do so. The first frame is compared with itself. `step(current, previous)` fills `result`.
template <class Step>
void for_each_step(video_reader &in, rgb *current, rgb *previous, const rgb *result, video_writer &out,
                   const Step &step) {
  for (bool is_first = true; in.read(current); is_first = false) {
    step(current, is_first ? current : previous);
    out.write(result, in.time());
    std::swap(current, previous);
  }
}

} // namespace motion
