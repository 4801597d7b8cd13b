// Capturing graphs and running them. A graph runs its commands one after another, in an order that its edges allow.
// Provides: graphs
#ifndef SHEATH_GRAPHS_HPP
#define SHEATH_GRAPHS_HPP

#include "capture.hpp"

#include <algorithm>
#include <map>
#ifdef __SHEATH__
#include <sheath/sequence.hpp>
#endif

namespace sheath::graphs {

enum capture_status { not_capturing, capturing, capture_invalid };

struct step {
  const node_state *origin; ///< only compared, since the graph may be gone
  node_kind kind;
  command run;
  bool is_enabled;
};

struct executable_state {
  std::vector<step> steps;
  std::mutex lock;
#ifdef __SHEATH__
  recorded_sequence batch; ///< sends the commands to a GPU as one
#endif
};
using executable = executable_state *;

struct update_report {
  int result;
  node errorNode, errorFromNode;
};

inline error_code create(graph *made, unsigned /*flags*/ = 0) {
  *made = new graph_state;
  return success;
}

template <class State>
error_code destroy(State *old) {
  delete old;
  return old == nullptr ? portable::failed(invalid_value) : success;
}

inline error_code begin_capture(stream queue) {
  static unsigned long long captures = 0;
  const std::lock_guard<std::mutex> guard(portable::all_queues().lock);
  portable::stream_queue *const found = portable::find_stream(queue);
  if (found == nullptr)
    fail("only a stream that the program has created can be captured");
  if (found->capture != nullptr)
    return portable::failed(illegal_state);
  found->capture = new graph_state{{}, ++captures, queue};
  return success;
}

/// Ends it for the streams that have joined it too.
inline error_code end_capture(stream queue, graph *made) {
  const std::lock_guard<std::mutex> guard(portable::all_queues().lock);
  graph open = capture_of(queue);
  *made = open != nullptr && open->origin == queue ? open : nullptr;
  for (portable::stream_queue &each : portable::all_queues().streams)
    if (each.capture == *made)
      each.capture = nullptr;
  return *made == nullptr ? portable::failed(illegal_state) : success;
}

inline error_code capture_state(stream queue, capture_status *status, unsigned long long *number = nullptr) {
  const std::lock_guard<std::mutex> guard(portable::all_queues().lock);
  const graph_state *const open = capture_of(queue);
  *status = open == nullptr ? not_capturing : capturing;
  if (open != nullptr && number != nullptr)
    *number = open->capture;
  return success;
}

/// Each node after those that it depends on. Those in a cycle are left out.
inline std::vector<step> steps_of(const graph_state &whole) {
  std::map<const node_state *, std::size_t> awaited;
  std::multimap<const node_state *, const node_state *> followers;
  std::vector<step> steps;
  const auto add_if_ready = [&](const node_state *each) {
    if (awaited[each] == 0)
      steps.push_back({each, each->kind, each->run, true});
  };
  for (const node_state &each : whole.nodes) {
    awaited[&each] = each.after.size();
    for (const node_state *earlier : each.after)
      followers.emplace(earlier, &each);
    add_if_ready(&each);
  }
  for (std::size_t done = 0; done < steps.size(); ++done)
    for (auto [edge, end] = followers.equal_range(steps[done].origin); edge != end; ++edge) {
      --awaited[edge->second];
      add_if_ready(edge->second);
    }
  return steps;
}

inline command all_of(std::vector<step> steps) {
  return [steps = std::move(steps)](sycl::queue &queue) {
    for (const step &each : steps)
      if (each.is_enabled)
        each.run(queue);
  };
}

inline error_code instantiate(executable *made, graph whole) {
  std::vector<step> steps = whole == nullptr ? std::vector<step>() : steps_of(*whole);
  if (whole == nullptr || steps.size() != whole->nodes.size())
    return portable::failed(invalid_value);
  *made = new executable_state;
  (*made)->steps = std::move(steps);
  return success;
}

inline error_code run(executable ready, stream queue) {
  if (ready == nullptr)
    return portable::failed(invalid_value);
  const std::lock_guard<std::mutex> guard(ready->lock);
  capture_status status = not_capturing;
  if (capture_state(queue, &status); status == capturing)
    return run_or_capture(queue, child_node, all_of(ready->steps)), success;
  sycl::queue &native = queue_of(queue);
#ifdef __SHEATH__
  const recorded_sequence::scope batched(native, ready->batch);
#endif
  for (const step &each : ready->steps)
    if (each.is_enabled)
      each.run(native);
  return success;
}

/// Takes the commands of a graph of the same form. `result` becomes 0, or 2 if the form differs.
inline error_code update(executable ready, graph whole, node *offender, int *result) {
  const std::lock_guard<std::mutex> guard(ready->lock);
  const std::vector<step> steps = steps_of(*whole);
  const bool is_alike = std::equal(steps.begin(), steps.end(), ready->steps.begin(), ready->steps.end(),
                                   [](const step &a, const step &b) { return a.kind == b.kind; });
  for (std::size_t i = 0; is_alike && i < steps.size(); ++i)
    ready->steps[i].run = steps[i].run;
  if (offender != nullptr)
    *offender = nullptr;
  if (result != nullptr)
    *result = is_alike ? 0 : 2;
  return is_alike ? success : portable::failed(update_failure);
}

inline error_code update(executable ready, graph whole, update_report *report) {
  update_report found{};
  const error_code code = update(ready, whole, nullptr, &found.result);
  if (report != nullptr)
    *report = found;
  return code;
}

inline error_code clone(graph *made, graph whole) {
  *made = new graph_state;
  std::map<node, node> copies;
  for (node_state &each : whole->nodes)
    copies[&each] = &(*made)->nodes.emplace_back(each);
  for (node_state &each : (*made)->nodes)
    for (node &earlier : each.after)
      earlier = copies[earlier];
  return success;
}

/// Without `found` it only counts.
inline error_code list_nodes(graph whole, node *found, std::size_t *count) {
  auto next = whole->nodes.begin();
  for (std::size_t i = 0; found != nullptr && i < *count; ++i)
    found[i] = next == whole->nodes.end() ? nullptr : &*next++;
  *count = found == nullptr ? whole->nodes.size() : std::min(*count, whole->nodes.size());
  return success;
}

inline error_code kind_of(node one, node_kind *kind) {
  *kind = one->kind;
  return success;
}

} // namespace sheath::graphs

#endif
