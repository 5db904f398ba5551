// Stream capture.
#include "tools/cuda/libcudart/common_calls.h"

namespace weft::cuda::libcudart {

extern "C" {

Status cudaStreamBeginCapture(Stream* stream, CaptureMode mode) {
  return Context::call([&](Context& cuda) { begin_capture(cuda, stream, mode); });
}
WEFT_PER_THREAD(cudaStreamBeginCapture, ptsz, 2)

Status cudaStreamBeginCaptureToGraph(Stream* stream, Graph* graph, Node* const* after,
                                     const EdgeData* edges, std::size_t count, CaptureMode mode) {
  return Context::call([&](Context& cuda) {
    require_ordinary(cuda, edges, count);
    begin_capture(cuda, stream, mode, &Graph::resolve(graph), list_at(after, count));
  });
}
WEFT_PER_THREAD(cudaStreamBeginCaptureToGraph, ptsz, 6)

Status cudaStreamEndCapture(Stream* stream, Graph** graph) {
  return Context::call([&](Context& cuda) {
    give_if_wanted<Graph*>(graph, nullptr);
    give_if_wanted(graph, &end_capture(cuda, stream));
  });
}
WEFT_PER_THREAD(cudaStreamEndCapture, ptsz, 2)

Status cudaStreamGetCaptureInfo_v3(Stream* stream, CaptureStatus* status, std::uint64_t* id,
                                   Graph** graph, Node* const** tail, const EdgeData** edges,
                                   std::size_t* count) {
  return Context::call([&](Context& cuda) {
    const Stream& asked = cuda.streams().resolve(stream);
    required(status) = capture_status(cuda, asked);
    const auto& [capture, nodes] = asked.captured;
    const bool is_active = *status == CaptureStatus::Active;
    give_if_wanted<std::uint64_t>(id, capture ? capture->id : 0);
    give_if_wanted(graph, is_active ? capture->graph : nullptr);
    give_if_wanted(tail, is_active ? nodes.data() : nullptr);
    give_if_wanted(count, is_active ? nodes.size() : 0);
    if (edges != nullptr) {
      // The program may keep the pointer, so none of these is ever freed.
      static auto* const zeros = new std::map<std::size_t, std::vector<EdgeData>>;
      const std::size_t room = std::bit_ceil(nodes.size());
      *edges = zeros->try_emplace(room, room).first->second.data();
    }
  });
}
WEFT_PER_THREAD(cudaStreamGetCaptureInfo_v3, ptsz, 7)

Status cudaStreamIsCapturing(Stream* stream, CaptureStatus* status) {
  return cudaStreamGetCaptureInfo_v3(stream, status, nullptr, nullptr, nullptr, nullptr, nullptr);
}
WEFT_PER_THREAD(cudaStreamIsCapturing, ptsz, 2)

Status cudaStreamUpdateCaptureDependencies_v2(Stream* stream, Node* const* nodes,
                                              const EdgeData* edges, std::size_t count,
                                              unsigned flags) {
  return Context::call([&](Context& cuda) {
    require_ordinary(cuda, edges, count);
    change_tail(cuda, stream, list_at(nodes, count), flags);
  });
}
WEFT_PER_THREAD(cudaStreamUpdateCaptureDependencies_v2, ptsz, 5)

Status cudaThreadExchangeStreamCaptureMode(CaptureMode* mode) {
  return Context::ask([&](Context&) { *mode = exchange_capture_mode(required(mode)); });
}

}  // extern "C"
}  // namespace weft::cuda::libcudart
