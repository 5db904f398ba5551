#include "sim/trace/accel_sim/text/text_source.h"

#include <fmt/format.h>
#include <lzma.h>

#include <array>

#include "sim/core/error.h"
#include "sim/trace/accel_sim/text/tracez.h"

namespace weft::accel_sim {
namespace {

/// Four times what `xz -9` asks of its reader.
constexpr Bytes kMostXzMemory = 256_MiB;

class PlainText final : public TextSource {
 public:
  explicit PlainText(const InputFile& file) : file_(file) {}

  std::size_t read(std::span<char> room) override {
    room = room.first(std::min(room.size(), file_.size().count() - offset_));
    file_.read(offset_, std::as_writable_bytes(room));
    offset_ += room.size();
    return room.size();
  }

 private:
  const InputFile& file_;
  std::uint64_t offset_ = 0;
};

class XzText final : public TextSource {
 public:
  explicit XzText(const InputFile& file) : source_(file) {
    if (lzma_stream_decoder(&stream_, kMostXzMemory.count(), LZMA_CONCATENATED) != LZMA_OK) {
      throw std::bad_alloc();
    }
  }
  ~XzText() override { lzma_end(&stream_); }
  XzText(const XzText&) = delete;
  XzText& operator=(const XzText&) = delete;

  std::size_t read(std::span<char> room) override {
    stream_.next_out = reinterpret_cast<std::uint8_t*>(room.data());
    stream_.avail_out = room.size();
    while (status_ == LZMA_OK && stream_.avail_out == room.size()) {
      if (stream_.avail_in == 0) {
        stream_.next_in = reinterpret_cast<const std::uint8_t*>(stored_.data());
        stream_.avail_in = source_.read(stored_);
      }
      status_ = lzma_code(&stream_, stream_.avail_in == 0 ? LZMA_FINISH : LZMA_RUN);
    }
    if (status_ == LZMA_MEMLIMIT_ERROR) {
      throw InputError("its xz dictionary is too large; compress it with xz -9 or less");
    }
    if (status_ != LZMA_OK && status_ != LZMA_STREAM_END) {
      throw InputError(fmt::format("its xz stream is {} at byte {}; copy it again",
                                   status_ == LZMA_BUF_ERROR ? "cut short" : "damaged",
                                   stream_.total_in));
    }
    return room.size() - stream_.avail_out;
  }

 private:
  PlainText source_;
  lzma_stream stream_{};
  lzma_ret status_ = LZMA_OK;
  std::array<char, (16_KiB).count()> stored_{};
};

}  // namespace

std::unique_ptr<TextSource> text_of(const InputFile& file) {
  if (file.path().extension() == kTracezExtension) {
    return unpack_tracez(file);
  }
  const std::string start = start_of(file);
  if (start.starts_with(kXzMagic)) {
    return std::make_unique<XzText>(file);
  }
  if (const std::size_t zero = start.find('\0'); zero != std::string::npos) {
    throw InputError(
        fmt::format("{}: byte {} is zero, so it is neither UTF-8 text nor xz; convert it",
                    file.path().string(), zero));
  }
  return std::make_unique<PlainText>(file);
}

std::string start_of(const InputFile& file) {
  std::string start(std::min(file.size(), 64_B).count(), '\0');
  file.read(0, std::as_writable_bytes(std::span{start}));
  return start;
}

}  // namespace weft::accel_sim
