#include "tools/cuda/core/streams/captures.h"

#include <algorithm>

namespace weft::cuda {
namespace {

bool has_stream_on(const Capture& capture, GpuId gpu, bool must_block) {
  return std::ranges::any_of(capture.streams, [&](const Stream* stream) {
    return stream->gpu == gpu && (!must_block || stream->blocks());
  });
}

}  // namespace

void Capture::fail(Status status) {
  is_invalidated = true;
  throw CallFailure(status);
}

void Captures::begin(Stream& stream, const CapturePoint& point) {
  point.capture->id = ++begun_;
  open_.push_back(point.capture);
  join(stream, point);
}

void Captures::join(Stream& stream, const CapturePoint& point) {
  if (!stream.is_capturing()) {
    stream.captured.capture = point.capture;
    point.capture->streams.push_back(&stream);
  }
  for (Node* node : point.tail) {
    if (std::ranges::count(stream.captured.tail, node) == 0) {
      stream.captured.tail.push_back(node);
    }
    if (point.capture->streams.front() == &stream) {
      point.capture->unjoined.erase(node);
    }
  }
}

void Captures::end(Capture& capture) {
  for (Stream* stream : std::exchange(capture.streams, {})) {
    stream->captured = {};
  }
  std::erase_if(open_, [](const auto& one) { return one->is_over(); });
}

void Captures::drop(Stream& stream) {
  if (const auto capture = std::exchange(stream.captured, {}).capture) {
    if (capture->streams.front() == &stream) {
      end(*capture);
    }
    std::erase(capture->streams, &stream);
  }
}

bool Captures::holds_legacy_stream(GpuId gpu) const {
  return std::ranges::any_of(open_,
                             [&](const auto& one) { return has_stream_on(*one, gpu, true); });
}

void Captures::forbid(const Stream& stream, bool is_legacy) {
  if (stream.is_capturing()) {
    stream.captured.capture->fail(Status::StreamCaptureUnsupported);
  }
  if (is_legacy) {
    fail_if(Status::StreamCaptureImplicit,
            [&](const Capture& capture) { return has_stream_on(capture, stream.gpu, true); });
  }
}

void Captures::forbid_on(GpuId gpu) {
  fail_if(Status::StreamCaptureUnsupported,
          [&](const Capture& capture) { return has_stream_on(capture, gpu, false); });
}

void Captures::forbid_unsafe_call() {
  const ThreadState& thread = this_thread();
  fail_if(Status::StreamCaptureUnsupported, [&](const Capture& capture) {
    const CaptureMode mildest = std::max(capture.mode, thread.capture_mode);
    return mildest == CaptureMode::Global ||
           (mildest == CaptureMode::ThreadLocal && capture.thread == thread.number);
  });
}

void Captures::fail_if(Status status, const std::function<bool(const Capture&)>& is_hit) {
  bool has_hit = false;
  for (const auto& capture : open_) {
    if (is_hit(*capture)) {
      has_hit = capture->is_invalidated = true;
    }
  }
  require(!has_hit, status);
}

}  // namespace weft::cuda
