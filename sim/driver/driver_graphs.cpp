// The driver's graphs.
#include "sim/driver/driver.h"
#include "sim/driver/graph_submission.h"

namespace weft {
namespace {

/// Gives a variable a value for a while.
template <class T>
class Meanwhile {
 public:
  Meanwhile(T& variable, T value) : variable_(variable), before_(std::exchange(variable, value)) {}
  ~Meanwhile() { variable_ = before_; }
  Meanwhile(const Meanwhile&) = delete;
  Meanwhile& operator=(const Meanwhile&) = delete;

 private:
  T& variable_;
  T before_;
};

}  // namespace

GraphId Driver::capture(std::span<const StreamId> streams, const std::function<void()>& submit) {
  if (capture_ != nullptr) {
    throw InputError("a capture cannot begin within another");
  }
  if (streams.empty()) {
    throw InputError("a capture needs a stream");
  }
  CapturedGraph graph(streams);
  {
    const Meanwhile capturing(capture_, &graph);
    submit();
  }
  const auto nodes = static_cast<std::uint32_t>(graph.nodes().size());
  perform(call::Graph{call::Graph::Step::Instantiate, nodes});
  const auto on_sms = std::ranges::count(graph.nodes(), GraphNode::Kind::OnSms, &GraphNode::kind);
  perform(call::Graph{call::Graph::Step::Upload, static_cast<std::uint32_t>(on_sms)});
  GraphPlan plan(graph.nodes());
  queues_for(plan.lanes(), streams.front());  // So that a launch there has none to make.
  graphs_.emplace_back(std::move(graph), std::move(plan));
  return static_cast<GraphId>(graphs_.size() - 1);
}

void Driver::launch_graph(StreamId stream, GraphId graph) {
  if (capture_ != nullptr) {
    throw InputError("a graph cannot be launched within a capture");
  }
  const auto& known = graphs_.at(index_of(graph));
  submit_graph(*this, stream, known.second,
               [&](std::size_t node, StreamId queue) { known.first.submit(node, queue); });
}

GraphNode::Kind Driver::kind_of_copy(GpuId gpu, Address to, Address from) {
  return allocated_on(to) == gpu && allocated_on(from) == gpu ? GraphNode::Kind::OnSms
                                                              : GraphNode::Kind::Other;
}

// A stream runs one graph at a time, so all its graphs can have the same queues.
std::vector<StreamId> Driver::queues_for(std::span<const GraphPlan::Lane> lanes, StreamId stream) {
  std::vector<StreamId> queues;
  for (const GraphPlan::Lane& lane : lanes) {
    std::vector<StreamId>& own = lanes_[{stream, lane.gpu}];
    if (lane.number == own.size()) {
      const bool is_the_stream = own.empty() && streams_.at(index_of(stream)).gpu == lane.gpu;
      own.push_back(is_the_stream ? stream : create_stream(lane.gpu));
    }
    queues.push_back(own[lane.number]);
  }
  return queues;
}

}  // namespace weft
