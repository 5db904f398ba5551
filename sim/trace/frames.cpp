#include "sim/trace/frames.h"

#include <fmt/format.h>
#include <zstd.h>

#include <array>
#include <bit>

namespace weft::trace {
namespace {

static_assert(std::endian::native == std::endian::little, "headers are stored as in memory");

using Magic = std::array<char, 8>;
constexpr Magic kTraceMagic{'W', 'E', 'F', 'T', 'R', 'A', 'C', 'E'};
constexpr std::uint64_t kLargestFrame = (1_GiB).count();

struct Header {
  Magic magic = kTraceMagic;
  std::uint32_t version = kTraceVersion;
};

struct Footer {
  FrameOffset root = 0;
  Magic magic = kTraceMagic;
};

template <class T>
void write_value(OutputFile& file, const T& value) {
  file.write(std::as_bytes(std::span{&value, 1}));
}

template <class T>
T read_value(const InputFile& file, std::uint64_t offset) {
  T value{};
  file.read(offset, std::as_writable_bytes(std::span{&value, 1}));
  return value;
}

}  // namespace

FrameWriter::FrameWriter(Path path)
    : file_(std::move(path)), compressor_(ZSTD_createCCtx(), ZSTD_freeCCtx) {
  ZSTD_CCtx_setParameter(compressor_.get(), ZSTD_c_checksumFlag, 1);
  write_value(file_, Header{});
}

FrameOffset FrameWriter::write(const Encoder& contents) {
  const std::string& bytes = contents.bytes();
  compressed_.resize(ZSTD_compressBound(bytes.size()));
  const std::size_t size = ZSTD_compress2(compressor_.get(), compressed_.data(), compressed_.size(),
                                          bytes.data(), bytes.size());
  if (bytes.size() > kLargestFrame || ZSTD_isError(size) != 0) {
    throw LimitError("the run is too long for a trace: one of its tables would pass 1 GiB");
  }
  const FrameOffset offset = file_.written();
  write_value(file_, static_cast<std::uint32_t>(size));
  file_.write(std::string_view{compressed_}.substr(0, size));
  return offset;
}

void FrameWriter::finish(const Encoder& root) {
  write_value(file_, Footer{write(root)});
  file_.commit();
}

FrameReader::FrameReader(Path path)
    : file_(std::move(path)), decompressor_(ZSTD_createDCtx(), ZSTD_freeDCtx) {
  const std::uint64_t size = file_.size().count();
  Header header;
  file_.read(0,
             std::as_writable_bytes(std::span{&header, 1}).first(std::min(size, sizeof(header))));
  if (header.magic != kTraceMagic) {
    throw error("not a weftsim trace; make one with 'weftsim run --record-trace'");
  }
  if (header.version != kTraceVersion) {
    throw error(fmt::format("this weftsim reads trace version {}, not {}; upgrade weftsim",
                            kTraceVersion, header.version));
  }
  const auto footer = size < sizeof(Header) + sizeof(Footer)
                          ? Footer{0, {}}
                          : read_value<Footer>(file_, size - sizeof(Footer));
  if (footer.magic != kTraceMagic) {
    throw error(
        fmt::format("the trace is truncated after {} bytes; copy or record it again", size));
  }
  root_ = footer.root;
}

Decoder FrameReader::read(FrameOffset offset) const {
  const std::uint64_t end = file_.size().count() - sizeof(Footer);
  const std::uint64_t length = offset < end ? read_value<std::uint32_t>(file_, offset) : end;
  if (offset >= end || offset + sizeof(std::uint32_t) + length > end) {
    throw Damaged(fmt::format("the frame at byte {} lies outside the file", offset));
  }
  std::string compressed(length, '\0');
  file_.read(offset + sizeof(std::uint32_t), std::as_writable_bytes(std::span{compressed}));
  const std::uint64_t size = ZSTD_getFrameContentSize(compressed.data(), compressed.size());
  std::string bytes(size <= kLargestFrame ? size : 0, '\0');
  const std::size_t got = ZSTD_decompressDCtx(decompressor_.get(), bytes.data(), bytes.size(),
                                              compressed.data(), compressed.size());
  if (ZSTD_isError(got) != 0 || got != size) {
    throw Damaged(fmt::format("the frame at byte {} fails its checksum", offset));
  }
  return Decoder{std::move(bytes)};
}

InputError FrameReader::error(std::string_view problem) const {
  return InputError(fmt::format("{}: {}", file_.path().string(), problem));
}

}  // namespace weft::trace
