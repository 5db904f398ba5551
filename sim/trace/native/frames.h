// The container of a trace: compressed frames that refer to each other by file offset, so that a
// replay reads only what it is about to run. docs/reference/formats.md has the layout.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "sim/core/files.h"
#include "sim/trace/native/wire.h"

struct ZSTD_CCtx_s;
struct ZSTD_DCtx_s;

namespace weft::trace {

constexpr std::uint32_t kTraceVersion = 1;

enum class Framing : std::uint8_t {
  Compressed,
  Bare,  ///< Next to no compression, and no checksums: a fuzzer's changes reach what reads a frame.
};

class FrameWriter {
 public:
  FrameWriter(Path path, Framing framing);

  /// A frame that has no place in the file yet.
  struct Packed {
    std::string bytes;
  };

  /// Several threads may pack at once.
  [[nodiscard]] Packed pack(const Encoder& contents);
  FrameOffset write(const Packed& frame);
  FrameOffset write(const Encoder& contents) { return write(pack(contents)); }
  /// Writes the frame from which all others are found, and gives the file its name.
  void finish(const Encoder& root);

 private:
  using Compressor = std::shared_ptr<ZSTD_CCtx_s>;

  Compressor borrow_compressor();

  OutputFile file_;
  Framing framing_;
  /// They are not the threads' own, since a CUDA program's trace ends after those are destroyed.
  std::vector<Compressor> idle_compressors_;
  std::mutex compressors_mutex_;
};

class FrameReader {
 public:
  /// Throws InputError if the file is no trace, is cut short, or has another version.
  explicit FrameReader(Path path);

  /// Several threads may read at once. Throws Damaged.
  [[nodiscard]] Decoder read(FrameOffset offset) const;
  [[nodiscard]] Decoder root() const { return read(root_); }

  [[nodiscard]] InputError error(std::string_view problem) const;

 private:
  friend class FrameStream;

  /// The length of the frame's compressed bytes. Throws Damaged.
  [[nodiscard]] std::uint32_t length_of(FrameOffset offset) const;

  InputFile file_;
  FrameOffset root_ = 0;
};

/// Reads a frame piece by piece, in memory that does not depend on its size.
class FrameStream {
 public:
  /// `frames` must outlive it. Throws Damaged.
  FrameStream(const FrameReader& frames, FrameOffset offset);

  /// A decoder that holds the next number, unless the frame has ended. Throws Damaged.
  Decoder& ahead();

 private:
  const InputFile& file_;
  std::uint64_t position_;
  std::uint64_t end_;
  std::shared_ptr<ZSTD_DCtx_s> decompressor_;
  bool has_ended_ = false;
  Decoder in_;
};

}  // namespace weft::trace
