// The kernels of one step. They run at the same time, joined by blocking static pipes:
//
//     read ─┬─ to YCbCr ─ Sobel (forwards colour) ─┬─ difference ─ paint ─ to RGB ─ write
//           └─ to YCbCr ─ Sobel (previous frame) ──┘
//
// An element of a pipe is a run of pixels, so that each stage works on vectors.
#pragma once

#include "pixels.hpp"

#include <sheath/portable/usm_buffer.hpp>
#include <sycl/pipe.hpp>

#include <cstring>

namespace motion {

using sheath::USMBuffer;

struct rgb_run {
  rgb pixels[run_length];
};

struct ycbcr_run {
  std::uint8_t y[run_length], cb[run_length], cr[run_length];
};

/// 1 for an edge, or for a pixel that moves.
struct mark_run {
  std::uint8_t marks[run_length];
};

struct marked_run {
  ycbcr_run colours;
  mark_run marked;
};

inline rgb_run run_at(const rgb *first) {
  rgb_run made;
  std::memcpy(made.pixels, first, sizeof made.pixels);
  return made;
}

inline ycbcr_run convert(const rgb_run &given) {
  ycbcr_run made;
  for (std::uint32_t x = 0; x < run_length; ++x) {
    const ycbcr colour = to_ycbcr(given.pixels[x]);
    made.y[x] = colour.y;
    made.cb[x] = colour.cb;
    made.cr[x] = colour.cr;
  }
  return made;
}

inline rgb_run convert(const ycbcr_run &given) {
  rgb_run made;
  for (std::uint32_t x = 0; x < run_length; ++x)
    made.pixels[x] = to_rgb({given.y[x], given.cb[x], given.cr[x]});
  return made;
}

inline ycbcr_run painted(const marked_run &given) {
  ycbcr_run made;
  for (std::uint32_t x = 0; x < run_length; ++x) {
    const bool moves = given.marked.marks[x] != 0;
    const ycbcr own{given.colours.y[x], given.colours.cb[x], given.colours.cr[x]};
    made.y[x] = moves ? paint.y : own.y;
    made.cb[x] = moves ? paint.cb : own.cb;
    made.cr[x] = moves ? paint.cr : own.cr;
  }
  return made;
}

inline marked_run difference(marked_run current, const mark_run &previous) {
  for (std::uint32_t x = 0; x < run_length; ++x)
    current.marked.marks[x] ^= previous.marks[x];
  return current;
}

/// The brightness round a run: three rows, and one more column on each side.
class sobel_window {
public:
  /// Moves on to the next run. Its right neighbour is not known yet.
  void shift(const ycbcr_run &above, const ycbcr_run &level, const ycbcr_run &below) {
    set(0, at(run_length));
    for (std::uint32_t x = 0; x < run_length; ++x)
      set(x + 1, {above.y[x], level.y[x], below.y[x]});
  }

  /// For a run that begins at column `first`, given the column after its last.
  mark_run edges(column next, std::uint32_t first, std::uint32_t width, int threshold) {
    set(run_length + 1, next);
    mark_run made;
    for (std::uint32_t x = 0; x < run_length; ++x) {
      const bool is_inside = first + x - 1 < width - 2; // column 0 wraps round
      made.marks[x] = is_edge(at(x), at(x + 1), at(x + 2), threshold) && is_inside ? 1 : 0;
    }
    return made;
  }

private:
  column at(std::uint32_t x) const { return {above_[x], level_[x], below_[x]}; }
  void set(std::uint32_t x, column to) {
    above_[x] = to.above;
    level_[x] = to.level;
    below_[x] = to.below;
  }

  std::uint8_t above_[run_length + 2]{}, level_[run_length + 2]{}, below_[run_length + 2]{};
};

/// A run leaves once the run below its right neighbour has come. Until then `two_rows` holds it.
template <class Reader, class Give>
void find_edges(frame_size size, int threshold, USMBuffer<ycbcr_run> two_rows, const Reader &in, const Give &give) {
  const std::size_t runs = size.runs_in_row();
  for (std::size_t run = 0; run < runs; ++run)
    two_rows.ptr[runs + run] = in.read();
  for (std::uint32_t y = 0; y < size.height; ++y) {
    const int least = y == 0 || y + 1 == size.height ? highest_gradient + 1 : threshold;
    sobel_window window;
    const auto give_run = [&](std::size_t run, column next) {
      give(two_rows.ptr[run], window.edges(next, run * run_length, size.width, least));
    };
    for (std::size_t run = 0; run < runs; ++run) {
      ycbcr_run &above = two_rows.ptr[run], &level = two_rows.ptr[runs + run];
      const ycbcr_run below = y + 1 < size.height ? in.read() : level;
      if (run > 0)
        give_run(run - 1, {above.y[0], level.y[0], below.y[0]});
      window.shift(above, level, below);
      above = level;
      level = below;
    }
    if (runs > 0)
      give_run(runs - 1, {});
  }
}

/// The pipes and the launches. It is large, so it should not be on a stack.
class stage_graph {
public:
  /// `queue` must not be in order. Each buffer of rows has room for two.
  void submit(sycl::queue &queue, frame_size size, int threshold, const rgb *current, const rgb *previous, rgb *result,
              USMBuffer<ycbcr_run> current_rows, USMBuffer<ycbcr_run> previous_rows) {
    const std::size_t runs = size.pixels() / run_length;
    stage<class read_frames>(queue, runs, [&](sycl::handler &group) {
      return [=, now = writer(current_rgb_, group), before = writer(previous_rgb_, group)](std::size_t run) {
        now << run_at(current + run * run_length);
        before << run_at(previous + run * run_length);
      };
    });
    convert_colours<class current_to_ycbcr>(queue, runs, current_rgb_, current_ycbcr_);
    convert_colours<class previous_to_ycbcr>(queue, runs, previous_rgb_, previous_ycbcr_);
    queue.submit([&](sycl::handler &group) {
      group.single_task<class current_sobel>(
          [=, in = reader(current_ycbcr_, group), out = writer(current_edges_, group)] {
            find_edges(size, threshold, current_rows, in,
                       [&](const ycbcr_run &colours, const mark_run &edges) { out << marked_run{colours, edges}; });
          });
    });
    queue.submit([&](sycl::handler &group) {
      group.single_task<class previous_sobel>([=, in = reader(previous_ycbcr_, group),
                                               out = writer(previous_edges_, group)] {
        find_edges(size, threshold, previous_rows, in, [&](const ycbcr_run &, const mark_run &edges) { out << edges; });
      });
    });
    stage<class find_difference>(queue, runs, [&](sycl::handler &group) {
      return [now = reader(current_edges_, group), before = reader(previous_edges_, group),
              out = writer(moving_, group)](std::size_t) { out << difference(now.read(), before.read()); };
    });
    stage<class paint_red>(queue, runs, [&](sycl::handler &group) {
      return [in = reader(moving_, group), out = writer(painted_, group)](std::size_t) { out << painted(in.read()); };
    });
    convert_colours<class result_to_rgb>(queue, runs, painted_, result_);
    stage<class write_frame>(queue, runs, [&](sycl::handler &group) {
      return [=, in = reader(result_, group)](std::size_t run) {
        const rgb_run next = in.read();
        std::memcpy(result + run * run_length, next.pixels, sizeof next.pixels);
      };
    });
  }

private:
  template <class T>
  using pipe_of = sycl::static_pipe<T, 128>;

  template <class T, sycl::access_mode Mode>
  using pipe_end = sycl::accessor<T, 1, Mode, sycl::target::blocking_pipe>;

  template <class T>
  static pipe_end<T, sycl::access_mode::read> reader(pipe_of<T> &from, sycl::handler &group) {
    return {from, group};
  }

  template <class T>
  static pipe_end<T, sycl::access_mode::write> writer(pipe_of<T> &to, sycl::handler &group) {
    return {to, group};
  }

  /// A kernel that does the same for each run. `connect` opens its pipes, and returns what it does.
  template <class Name, class Connect>
  static void stage(sycl::queue &queue, std::size_t runs, const Connect &connect) {
    queue.submit([&](sycl::handler &group) {
      group.single_task<Name>([runs, step = connect(group)] {
        for (std::size_t run = 0; run < runs; ++run)
          step(run);
      });
    });
  }

  template <class Name, class From, class To>
  static void convert_colours(sycl::queue &queue, std::size_t runs, pipe_of<From> &from, pipe_of<To> &to) {
    stage<Name>(queue, runs, [&](sycl::handler &group) {
      return [in = reader(from, group), out = writer(to, group)](std::size_t) { out << convert(in.read()); };
    });
  }

  pipe_of<rgb_run> current_rgb_, previous_rgb_, result_;
  pipe_of<ycbcr_run> current_ycbcr_, previous_ycbcr_, painted_;
  pipe_of<marked_run> current_edges_, moving_;
  pipe_of<mark_run> previous_edges_;
};

} // namespace motion
