// Nine kernels, joined by blocking static pipes, paint the edges that differ between two frames.
//
//     read ─┬─ to YCbCr ─ Sobel (current)  ─┬─ difference ─ paint ─ to RGB ─ write
//           └─ to YCbCr ─ Sobel (previous) ─┘
//
// moving_edges [WIDTH HEIGHT FRAMES] moves a rectangle over a plain background, and counts the painted pixels.
#include <CL/sycl.hpp>

#include <iostream>
#include <string>
#include <vector>

using namespace cl::sycl;

namespace {

/// Red, green and blue, or Y, Cb and Cr.
struct pixel {
  std::uint8_t a, b, c, is_marked;
};

using pixels = static_pipe<pixel, 1024>;
using frame = buffer<pixel>;

pixels current_rgb, current_ycc, current_edges, previous_rgb, previous_ycc, previous_edges, moving, painted, result;

auto reader(pixels &from, handler &group) {
  return from.get_access<access::mode::read, access::target::blocking_pipe>(group);
}
auto writer(pixels &to, handler &group) {
  return to.get_access<access::mode::write, access::target::blocking_pipe>(group);
}

std::uint8_t byte(int value) { return sycl::clamp(value, 0, 255); }

constexpr auto to_ycc = [](pixel p) {
  return pixel{byte(16 + ((66 * p.a + 129 * p.b + 25 * p.c + 128) >> 8)),
               byte(128 + ((112 * p.c - 38 * p.a - 74 * p.b + 128) >> 8)),
               byte(128 + ((112 * p.a - 94 * p.b - 18 * p.c + 128) >> 8)), 0};
};
constexpr auto to_rgb = [](pixel p) {
  const int y = 298 * (p.a - 16) + 128, cb = p.b - 128, cr = p.c - 128;
  return pixel{byte((y + 409 * cr) >> 8), byte((y - 100 * cb - 208 * cr) >> 8), byte((y + 516 * cb) >> 8), 0};
};
constexpr auto paint = [](pixel p) { return p.is_marked ? to_ycc({255, 0, 0, 0}) : p; };

template <class Function>
void map(queue &work, int count, pixels &from, pixels &to, Function function) {
  work.submit([&](handler &group) {
    group.single_task([=, in = reader(from, group), out = writer(to, group)] {
      for (int i = 0; i < count; ++i)
        out << function(in.read());
    });
  });
}

/// A pixel leaves once the one below and to the right of it has come. `two_rows` holds what came before.
void sobel(queue &work, int width, int count, pixels &from, pixels &to, frame &two_rows) {
  work.submit([&](handler &group) {
    auto rows = two_rows.get_access<access::mode::read_write>(group);
    group.single_task<class find_edges>([=, in = reader(from, group), out = writer(to, group)] {
      constexpr int threshold = 96;
      pixel centre{};
      int left[3] = {}, middle[3] = {};
      for (int i = 0, x = 0; i <= count + width; ++i, x = x + 1 < width ? x + 1 : 0) {
        const pixel above = rows[x], level = rows[width + x], below = i < count ? in.read() : pixel{};
        rows[x] = level;
        rows[width + x] = below;
        const int right[3] = {above.a, level.a, below.a};
        const int across = right[0] + 2 * right[1] + right[2] - left[0] - 2 * left[1] - left[2];
        const int down = left[2] + 2 * middle[2] + right[2] - left[0] - 2 * middle[0] - right[0];
        centre.is_marked = x >= 2 && i >= 2 * width && i < count && sycl::abs(across) + sycl::abs(down) >= threshold;
        if (i > width)
          out << centre;
        centre = level;
        for (int row = 0; row < 3; ++row)
          left[row] = std::exchange(middle[row], right[row]);
      }
    });
  });
}

void detect(queue &work, int width, frame &current, frame &previous, frame &marked, frame (&rows)[2]) {
  const int count = static_cast<int>(current.size());
  work.submit([&](handler &group) {
    auto now = current.get_access<access::mode::read>(group);
    auto before = previous.get_access<access::mode::read>(group);
    group.single_task<class read_frames>([=, first = writer(current_rgb, group), second = writer(previous_rgb, group)] {
      for (int i = 0; i < count; ++i) {
        first << now[i];
        second << before[i];
      }
    });
  });
  map(work, count, current_rgb, current_ycc, to_ycc);
  map(work, count, previous_rgb, previous_ycc, to_ycc);
  sobel(work, width, count, current_ycc, current_edges, rows[0]);
  sobel(work, width, count, previous_ycc, previous_edges, rows[1]);
  work.submit([&](handler &group) {
    group.single_task<class difference>(
        [=, now = reader(current_edges, group), before = reader(previous_edges, group), out = writer(moving, group)] {
          for (int i = 0; i < count; ++i) {
            pixel next = now.read();
            next.is_marked ^= before.read().is_marked;
            out << next;
          }
        });
  });
  map(work, count, moving, painted, paint);
  map(work, count, painted, result, to_rgb);
  work.submit([&](handler &group) {
    auto out = marked.get_access<access::mode::discard_write>(group);
    group.single_task<class write_frame>([=, in = reader(result, group)] {
      for (int i = 0; i < count; ++i)
        in >> out[i];
    });
  });
}

/// A bright square of ten pixels on grey.
void draw(frame &picture, int width, int left) {
  const host_accessor all(picture, write_only);
  std::fill(all.begin(), all.end(), pixel{60, 60, 60, 0});
  for (int y = 5; y < 15; ++y)
    std::fill_n(all.begin() + y * width + left, 10, pixel{220, 220, 220, 0});
}

} // namespace

int main(int argc, char **argv) {
  const int width = argc == 4 ? std::max(std::stoi(argv[1]), 40) : 64;
  const int height = argc == 4 ? std::max(std::stoi(argv[2]), 20) : 48;
  const int frames = argc == 4 ? std::stoi(argv[3]) : 3;
  queue work{cpu_selector_v};
  frame current(width * height), previous(width * height), marked(width * height);
  std::vector<pixel> zeros(2 * width);
  frame rows[2] = {{zeros.begin(), zeros.end()}, {zeros.begin(), zeros.end()}};

  draw(current, width, 5);
  for (int step = 0; step < frames; ++step) {
    std::swap(current, previous);
    draw(current, width, step % 2 == 0 && step > 0 ? 25 : 5);
    detect(work, width, current, previous, marked, rows);
    const host_accessor seen(marked, read_only);
    std::cout << ' ' << std::count_if(seen.begin(), seen.end(), [](pixel p) { return p.a > 240 && p.b < 16; });
  }
  std::cout << '\n';
}
