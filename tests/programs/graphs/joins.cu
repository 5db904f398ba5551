// Which work of a second stream the first must have waited for, when its capture ends. NCCL leaves
// some behind.
#include <functional>

#include "tests/programs/checks.h"

__global__ void nothing() {}

namespace {

struct Capture {
  cudaStream_t first = new_stream();
  cudaStream_t second = new_stream();
  cudaGraph_t graph = nullptr;
};

void wait_for(cudaStream_t other, cudaStream_t stream) {
  cudaEvent_t event = nullptr;
  check(cudaEventCreate(&event));
  check(cudaEventRecord(event, other));
  check(cudaStreamWaitEvent(stream, event));
}

void launch(cudaStream_t stream) { nothing<<<1, 1, 0, stream>>>(); }

/// A node that follows what the stream has captured.
cudaGraphNode_t add_behind(const Capture& capture, cudaStream_t stream) {
  cudaStreamCaptureStatus status{};
  const cudaGraphNode_t* tail = nullptr;
  std::size_t count = 0;
  check(cudaStreamGetCaptureInfo(stream, &status, nullptr, nullptr, &tail, nullptr, &count));
  cudaGraphNode_t node = nullptr;
  check(cudaGraphAddEmptyNode(&node, capture.graph, tail, count));
  return node;
}

void set_tail(cudaStream_t stream, cudaGraphNode_t node) {
  check(cudaStreamUpdateCaptureDependencies(stream, &node, nullptr, node != nullptr ? 1 : 0,
                                            cudaStreamSetCaptureDependencies));
}

void show(const char* name, const std::function<void(Capture&)>& steps) {
  Capture capture;
  check(cudaStreamBeginCapture(capture.first, cudaStreamCaptureModeRelaxed));
  cudaStreamCaptureStatus status{};
  check(cudaStreamGetCaptureInfo(capture.first, &status, nullptr, &capture.graph));
  launch(capture.first);
  wait_for(capture.first, capture.second);
  steps(capture);
  std::printf("%s: %s\n", name,
              cudaGetErrorName(cudaStreamEndCapture(capture.first, &capture.graph)));
  cudaGetLastError();
}

}  // namespace

int main() {
  show("a kernel", [](Capture& c) { launch(c.second); });
  show("an added node as the tail",
       [](Capture& c) { set_tail(c.second, add_behind(c, c.second)); });
  show("a kernel, and no tail", [](Capture& c) {
    launch(c.second);
    set_tail(c.second, nullptr);
  });
  show("a kernel with an added node behind it", [](Capture& c) {
    launch(c.second);
    add_behind(c, c.second);
  });
  show("a kernel with an added tail", [](Capture& c) {
    launch(c.second);
    set_tail(c.second, add_behind(c, c.second));
  });
  show("a kernel behind an added tail", [](Capture& c) {
    set_tail(c.second, add_behind(c, c.second));
    launch(c.second);
  });
  show("a kernel whose added follower is joined", [](Capture& c) {
    launch(c.second);
    set_tail(c.first, add_behind(c, c.second));
  });
  show("a kernel of a destroyed stream", [](Capture& c) {
    launch(c.second);
    check(cudaStreamDestroy(c.second));
  });
  show("the first drops its kernel", [](Capture& c) { set_tail(c.first, nullptr); });
  show("both drop it", [](Capture& c) {
    set_tail(c.first, nullptr);
    set_tail(c.second, nullptr);
  });
  show("the first drops a later kernel", [](Capture& c) {
    launch(c.first);
    set_tail(c.first, nullptr);
  });
  show("the first drops a joined kernel", [](Capture& c) {
    launch(c.second);
    wait_for(c.second, c.first);
    set_tail(c.first, nullptr);
  });
}
