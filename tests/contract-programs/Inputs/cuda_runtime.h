// Just enough of CUDA to run the examples on the host, for mutants.py. Work-items take turns between barriers, and a
// command runs as late as it may. The program ends with status 7 when a run shows a fault.
#pragma once
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

#define __global__
#define __device__
#define __shared__ static

struct dim3 {
  unsigned x, y, z;
  dim3(unsigned a = 1, unsigned b = 1) : x(a), y(b), z(1) {}
  unsigned long count() const { return 1UL * x * y; }
  dim3 at(unsigned index) const {
    dim3 id(index % x, index / x);
    id.z = 0;
    return id;
  }
};
static dim3 threadIdx, blockIdx, blockDim, gridDim;

template <class A, class B> auto min(A a, B b) { return a < b ? a : b; }
template <class A, class B> auto max(A a, B b) { return a < b ? b : a; }

namespace run {

inline void expect(bool holds) {
  if (!holds)
    exit(7);
}

inline int gtid() { return (blockIdx.y * gridDim.x + blockIdx.x) * blockDim.count() + threadIdx.y * blockDim.x + threadIdx.x; }

template <class Test> bool for_all(long low, long high, Test holds) {
  for (; low < high; ++low)
    if (!holds(low))
      return false;
  return true;
}

template <class Test> bool in_each_item(dim3 grid, dim3 block, Test holds) {
  gridDim = grid;
  blockDim = block;
  return for_all(0, grid.count() * block.count(), [&](long index) {
    blockIdx = grid.at(index / block.count());
    threadIdx = block.at(index % block.count());
    return holds();
  });
}

struct job {
  virtual void operator()() = 0;
};
template <class Work> struct job_for : job {
  Work work;
  job_for(Work given) : work(given) {}
  void operator()() override { work(); }
};

static ucontext_t scheduler, items[1024];
static char stacks[1024][1 << 14];
static int barrier_of[1024]; // the line that each work-item waits at, or 0 once it has ended
static unsigned current;
static job *body;
static bool is_reversed;

inline void barrier(int line) {
  barrier_of[current] = line;
  swapcontext(&items[current], &scheduler);
}

inline void run_group() {
  const unsigned count = blockDim.count();
  for (unsigned index = 0; index < count; ++index) {
    getcontext(&items[index]);
    items[index].uc_stack = {stacks[index], 0, sizeof stacks[index]};
    makecontext(&items[index], [] { (*body)(), barrier(0); }, 0);
  }
  do {
    for (unsigned turn = 0; turn < count; ++turn) {
      threadIdx = blockDim.at(current = is_reversed ? count - 1 - turn : turn);
      swapcontext(&scheduler, &items[current]);
    }
    expect(for_all(1, count, [](long index) { return barrier_of[index] == barrier_of[0]; }));
  } while (barrier_of[0] != 0);
}

template <class Work> void kernel(dim3 grid, dim3 block, Work work) {
  job_for<Work> own(work);
  body = &own;
  gridDim = grid;
  blockDim = block;
  for (unsigned group = 0; group < grid.count(); ++group) {
    blockIdx = grid.at(group);
    run_group();
  }
}

struct stream {
  job *jobs[64];
  int done, given;

  template <class Work> void add(Work work) { jobs[given++] = new job_for<Work>(work); }
  void run_until(int end) {
    while (done < end)
      (*jobs[done++])();
  }
};
struct event {
  stream *of;
  int position;
};
static stream streams[8];
static int stream_count;

inline void finish_all() {
  for (int index = stream_count; index-- > 0;)
    streams[index].run_until(streams[index].given);
}

inline bool is_launchable(dim3 grid, dim3 block) { return grid.count() > 0 && block.count() > 0 && block.count() <= 1024; }

template <class Element, int Count> Element pick(const Element (&choices)[Count]) { return choices[rand() % Count]; }

/// A size that is likely to be at the edge of what a launch covers.
inline int size_for(dim3 grid, dim3 block) {
  const int x = grid.x * block.x, y = grid.y * block.y;
  return max(0, pick({x, x, y, x - 1, x + 1, y - 1, y + 1, x - 2, 0, 1, 2, 5, 37, rand() % (2 * x)}));
}

constexpr int room = 1 << 14;

/// With room on both sides, since a proof assumes that buffers are long enough. A copy follows, for `old`.
template <class Element> Element *buffer(int low, int high) {
  Element *start = static_cast<Element *>(malloc(4 * room * sizeof(Element)));
  for (int index = 0; index < 2 * room; ++index)
    start[index] = start[index + 2 * room] = low + rand() % (high - low + 1);
  return start + room / 4;
}

/// What an element of a buffer held when that was made.
template <class Element> Element old(const Element &now) { return (&now)[2 * room]; }

} // namespace run

inline void atomicAdd(int *to, int amount) { *to += amount; }

#define __syncthreads() run::barrier(__LINE__)

using cudaStream_t = run::stream *;
using cudaEvent_t = run::event *;
enum cudaMemcpyKind { cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost };

inline void cudaMalloc(int **made, size_t) { *made = run::buffer<int>(-99, 99); }
inline void cudaFree(void *) { run::finish_all(); }
inline void cudaStreamCreate(cudaStream_t *made) { *(*made = &run::streams[run::stream_count++]) = {}; }
inline void cudaStreamDestroy(cudaStream_t) {}
inline void cudaStreamSynchronize(cudaStream_t waited) { waited->run_until(waited->given); }
inline void cudaEventCreate(cudaEvent_t *made) { *made = new run::event{}; }
inline void cudaEventDestroy(cudaEvent_t) {}
inline void cudaEventRecord(cudaEvent_t marked, cudaStream_t on) { *marked = {on, on->given}; }
inline void cudaStreamWaitEvent(cudaStream_t waiting, cudaEvent_t awaited, int) {
  if (const run::event now = *awaited; now.of != nullptr)
    waiting->add([=] { now.of->run_until(now.position); });
}
inline void cudaMemcpyAsync(void *to, const void *from, size_t bytes, cudaMemcpyKind, cudaStream_t on) {
  on->add([=] { memmove(to, from, bytes); });
}
