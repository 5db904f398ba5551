#include "tools/cuda/core/calls/capture.h"

namespace weft::cuda {
namespace {

/// Spends the host's time on a call that changes it.
Capture& edited_capture(Context& cuda, const Stream& stream) {
  require(!stream.captured.capture->is_invalidated, Status::StreamCaptureInvalidated);
  cuda.driver().perform(call::Graph{call::Graph::Step::Edit});
  return *stream.captured.capture;
}

/// A card lets a node pass once any other follows it, be that joined or not.
bool is_joined(const Capture& capture) {
  return std::ranges::none_of(capture.unjoined,
                              [](const Node* node) { return node->after.empty(); });
}

Status verdict_on(const Capture& capture) {
  if (capture.mode != CaptureMode::Relaxed && capture.thread != this_thread().number) {
    return Status::StreamCaptureWrongThread;
  }
  if (capture.is_invalidated) {
    return Status::StreamCaptureInvalidated;
  }
  return is_joined(capture) ? Status::Success : Status::StreamCaptureUnjoined;
}

}  // namespace

void begin_capture(Context& cuda, Stream* handle, CaptureMode mode, Graph* graph,
                   const Nodes& after) {
  Stream& stream = cuda.streams().resolve(handle);
  require(mode <= CaptureMode::Relaxed);
  require(!cuda.streams().is_legacy(stream), Status::StreamCaptureUnsupported);
  require(!stream.is_capturing(), Status::IllegalState);
  if (graph != nullptr && !cuda.graphs().graphs.contains(graph)) {
    cuda.unsupported("a capture into the graph of a child node");
  }
  Graph& into = graph != nullptr ? *graph : cuda.graphs().keep(std::make_shared<Graph>());
  require(!into.is_being_captured(), Status::IllegalState);
  into.require_own(after);
  into.capture = std::make_shared<Capture>(Capture{&into, graph == nullptr, mode});
  cuda.streams().captures().begin(stream, {into.capture, after});
  edited_capture(cuda, stream);
}

Graph& end_capture(Context& cuda, Stream* handle) {
  const Stream& stream = cuda.streams().resolve(handle);
  require(stream.is_capturing(), Status::IllegalState);
  const std::shared_ptr<Capture> capture = stream.captured.capture;
  if (capture->streams.front() != &stream) {
    capture->fail(Status::StreamCaptureUnmatched);
  }
  const Status verdict = verdict_on(*capture);
  cuda.streams().captures().end(*capture);
  if (verdict != Status::Success && capture->has_own_graph) {
    cuda.graphs().graphs.erase(capture->graph);
    cuda.graphs().memory.collect();
  }
  require(verdict == Status::Success, verdict);
  cuda.driver().perform(call::Graph{call::Graph::Step::Edit});
  return *capture->graph;
}

CaptureStatus capture_status(Context& cuda, const Stream& stream) {
  require(!cuda.streams().is_legacy(stream) ||
              !cuda.streams().captures().holds_legacy_stream(stream.gpu),
          Status::StreamCaptureImplicit);
  if (!stream.is_capturing()) {
    return CaptureStatus::None;
  }
  return stream.captured.capture->is_invalidated ? CaptureStatus::Invalidated
                                                 : CaptureStatus::Active;
}

void change_tail(Context& cuda, Stream* handle, const Nodes& nodes, unsigned flags) {
  constexpr unsigned kReplaces = 1;
  Stream& stream = cuda.streams().resolve(handle);
  require(flags <= kReplaces);
  require(stream.is_capturing(), Status::IllegalState);
  edited_capture(cuda, stream).graph->require_own(nodes);
  if (flags == kReplaces) {
    for (const Node* dropped : std::exchange(stream.captured.tail, {})) {
      if (std::ranges::count(nodes, dropped) == 0) {
        stream.captured.capture->unjoined.erase(dropped);
      }
    }
  }
  Captures::join(stream, {stream.captured.capture, nodes});
}

CaptureMode exchange_capture_mode(CaptureMode mode) {
  require(mode <= CaptureMode::Relaxed);
  return std::exchange(this_thread().capture_mode, mode);
}

Node& capture_with(Context& cuda, Stream& stream,
                   const std::function<Node&(Graph&, const Nodes&)>& add) {
  Node& node = add(*edited_capture(cuda, stream).graph, stream.captured.tail);
  stream.captured.tail = {&node};
  if (Capture& capture = *stream.captured.capture; capture.streams.front() != &stream) {
    capture.unjoined.insert(&node);
  }
  return node;
}

void capture_node(Context& cuda, Stream& stream, NodeWork work) {
  capture_with(cuda, stream, [&](Graph& graph, const Nodes& after) -> Node& {
    return graph.add(stream.gpu, std::move(work), after);
  });
}

void capture_record(Context& cuda, Event& event, Stream& stream) {
  require(event.gpu == stream.gpu, Status::InvalidResourceHandle);
  edited_capture(cuda, stream);
  event.captured = stream.captured;
}

void capture_wait(Context& cuda, const Event& event, Stream& stream) {
  const std::shared_ptr<Capture> own = stream.captured.capture;
  const std::shared_ptr<Capture> other = event.captured.capture;
  if (own) {
    edited_capture(cuda, stream);
  }
  if (!other) {
    // As ever, an event that was never recorded holds nothing up.
    if (event.recorded) {
      own->fail(Status::StreamCaptureIsolation);
    }
    return;
  }
  if (other->is_over() || other->is_invalidated) {
    (own ? own : other)->fail(Status::InvalidValue);
  }
  if (cuda.streams().is_legacy(stream)) {
    other->fail(Status::StreamCaptureImplicit);
  }
  if (own && own != other) {
    other->is_invalidated = true;
    own->fail(Status::StreamCaptureMerge);
  }
  Captures::join(stream, event.captured);
  if (!own) {
    edited_capture(cuda, stream);
  }
}

}  // namespace weft::cuda
