#include "sim/trace/native/frames.h"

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
/// Four bytes of zstd give 128 KiB at most.
constexpr std::uint64_t kBestRatio = (32_KiB).count();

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

FrameWriter::FrameWriter(Path path, Framing framing) : file_(std::move(path)), framing_(framing) {
  write_value(file_, Header{});
}

FrameWriter::Compressor FrameWriter::borrow_compressor() {
  if (const std::lock_guard lock(compressors_mutex_); !idle_compressors_.empty()) {
    Compressor idle = std::move(idle_compressors_.back());
    idle_compressors_.pop_back();
    return idle;
  }
  Compressor compressor(ZSTD_createCCtx(), ZSTD_freeCCtx);
  const bool is_bare = framing_ == Framing::Bare;
  ZSTD_CCtx_setParameter(compressor.get(), ZSTD_c_checksumFlag, is_bare ? 0 : 1);
  ZSTD_CCtx_setParameter(compressor.get(), ZSTD_c_compressionLevel,
                         is_bare ? ZSTD_minCLevel() : ZSTD_CLEVEL_DEFAULT);
  return compressor;
}

FrameWriter::Packed FrameWriter::pack(const Encoder& contents) {
  Compressor compressor = borrow_compressor();
  const std::string& bytes = contents.bytes();
  std::string packed(ZSTD_compressBound(bytes.size()), '\0');
  const std::size_t size =
      ZSTD_compress2(compressor.get(), packed.data(), packed.size(), bytes.data(), bytes.size());
  if (bytes.size() > kLargestFrame || ZSTD_isError(size) != 0) {
    throw LimitError("the run is too long for a trace: one of its tables would pass 1 GiB");
  }
  const std::lock_guard lock(compressors_mutex_);
  idle_compressors_.push_back(std::move(compressor));
  return {packed.substr(0, size)};
}

FrameOffset FrameWriter::write(const Packed& frame) {
  const FrameOffset offset = file_.written();
  write_value(file_, static_cast<std::uint32_t>(frame.bytes.size()));
  file_.write(frame.bytes);
  return offset;
}

void FrameWriter::finish(const Encoder& root) {
  write_value(file_, Footer{write(root)});
  file_.commit();
}

FrameReader::FrameReader(Path path) : file_(std::move(path)) {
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

std::uint32_t FrameReader::length_of(FrameOffset offset) const {
  const std::uint64_t end = file_.size().count() - sizeof(Footer);
  const std::uint32_t length = offset < end ? read_value<std::uint32_t>(file_, offset) : 0;
  if (offset >= end || offset + sizeof(length) + length > end) {
    throw Damaged("a frame lies outside the file", offset);
  }
  return length;
}

Decoder FrameReader::read(FrameOffset offset) const {
  std::string compressed(length_of(offset), '\0');
  file_.read(offset + sizeof(std::uint32_t), std::as_writable_bytes(std::span{compressed}));
  const std::uint64_t size = ZSTD_getFrameContentSize(compressed.data(), compressed.size());
  const bool is_possible = size <= std::min(kLargestFrame, compressed.size() * kBestRatio);
  std::string bytes(is_possible ? size : 0, '\0');
  thread_local const std::shared_ptr<ZSTD_DCtx> decompressor(ZSTD_createDCtx(), ZSTD_freeDCtx);
  const std::size_t got = ZSTD_decompressDCtx(decompressor.get(), bytes.data(), bytes.size(),
                                              compressed.data(), compressed.size());
  if (ZSTD_isError(got) != 0 || got != size) {
    throw Damaged("a frame fails its checksum", offset);
  }
  return Decoder{std::move(bytes), offset};
}

InputError FrameReader::error(std::string_view problem) const {
  return InputError(fmt::format("{}: {}", file_.path().string(), problem));
}

FrameStream::FrameStream(const FrameReader& frames, FrameOffset offset)
    : file_(frames.file_),
      position_(offset + sizeof(std::uint32_t)),
      end_(position_ + frames.length_of(offset)),
      decompressor_(ZSTD_createDCtx(), ZSTD_freeDCtx),
      in_({}, offset) {}

Decoder& FrameStream::ahead() {
  constexpr std::uint64_t kPiece = (4_KiB).count();
  while (in_.left() < kLongestNumber && !has_ended_) {
    std::string compressed(std::min(kPiece, end_ - position_), '\0');
    file_.read(position_, std::as_writable_bytes(std::span{compressed}));
    std::string bytes(kPiece, '\0');
    ZSTD_inBuffer from{compressed.data(), compressed.size(), 0};
    ZSTD_outBuffer to{bytes.data(), bytes.size(), 0};
    const std::size_t wanted = ZSTD_decompressStream(decompressor_.get(), &to, &from);
    has_ended_ = wanted == 0;
    if (ZSTD_isError(wanted) != 0 || (!has_ended_ && from.pos + to.pos == 0)) {
      throw in_.damaged("a frame fails its checksum");
    }
    position_ += from.pos;
    in_.extend({bytes.data(), to.pos});
  }
  return in_;
}

}  // namespace weft::trace
