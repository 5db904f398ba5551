#pragma once

#include "sim/driver/graph_plan.h"
#include "sim/runtime/call.h"

namespace weft {

/// Launches a graph through a Driver, or what stands for one. `submit_node(node, queue)` submits a
/// node's commands, if it has any.
template <class AnyDriver, class SubmitNode>
void submit_graph(AnyDriver& driver, StreamId stream, const GraphPlan& plan,
                  SubmitNode submit_node) {
  const std::vector<StreamId> queues = driver.queues_for(plan.lanes(), stream);
  const QueuePosition start = driver.end_of(stream);
  driver.perform(call::Graph{call::Graph::Step::Launch});
  std::vector<QueuePosition> ends;
  for (const GraphPlan::Step& step : plan.steps()) {
    const StreamId queue = queues[step.lane];
    if (step.is_root && queue != stream) {
      driver.submit(queue, WaitCommand{start}, true);
    }
    driver.take_role(step.is_chained ? GraphRole::Chained : GraphRole::Piece);
    try {
      for (const std::size_t earlier : step.waits) {
        driver.submit(queue, WaitCommand{ends[earlier]}, !step.is_chained);
      }
      submit_node(ends.size(), queue);
    } catch (...) {
      driver.take_role(GraphRole::None);
      throw;
    }
    driver.take_role(GraphRole::None);
    ends.push_back(driver.end_of(queue));
  }
  for (const GraphPlan::Lane& lane : plan.lanes()) {
    if (!plan.steps()[lane.last].is_followed && ends[lane.last].queue != stream) {
      driver.submit(stream, WaitCommand{ends[lane.last]}, true);
    }
  }
}

}  // namespace weft
