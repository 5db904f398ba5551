#include "sim/trace/accel_sim/text/tracez.h"

#include <fmt/format.h>
#include <zstd.h>

#include "sim/trace/accel_sim/text/kernel_header.h"

namespace weft::accel_sim {
namespace {

/// A place in a .tracez, from which it is read onwards.
class TracezCursor {
 public:
  TracezCursor(const InputFile& file, std::uint64_t offset) : file_(&file), offset_(offset) {}

  [[nodiscard]] std::uint64_t offset() const { return offset_; }
  [[nodiscard]] std::uint64_t left() const {
    return file_->size().count() - std::min(offset_, file_->size().count());
  }

  /// Returns where they start.
  std::uint64_t skip(std::uint64_t bytes) {
    if (bytes > left()) {
      throw InputError(fmt::format(
          "it is cut short or damaged: byte {} lies past its end; copy or post-process it again",
          std::max(offset_, offset_ + bytes - 1)));
    }
    return std::exchange(offset_, offset_ + bytes);
  }

  std::string bytes(std::uint64_t count) {
    const std::uint64_t start = skip(count);
    std::string taken(count, '\0');
    file_->read(start, std::as_writable_bytes(std::span{taken}));
    return taken;
  }

  template <class Value>
  Value take() {
    Value value{};
    file_->read(skip(sizeof(value)), std::as_writable_bytes(std::span{&value, 1}));
    return value;
  }

 private:
  const InputFile* file_;
  std::uint64_t offset_;
};

class TracezText final : public TextSource {
 public:
  explicit TracezText(const InputFile& file) : file_(file), data_(file, 0) {}

  std::size_t read(std::span<char> room) override {
    while (true) {
      if (const std::size_t got = is_in_chunk_ ? unpack(room) : 0) {
        return got;
      }
      if (!pending_.empty()) {
        const std::size_t got = pending_.copy(room.data(), room.size());
        pending_.erase(0, got);
        return got;
      }
      if (!advance()) {
        return 0;
      }
    }
  }

 private:
  struct BlockEntry {
    std::array<std::uint32_t, 3> place;
    std::array<std::uint32_t, 7> cluster;
    std::uint32_t warps;
  };
  struct WarpEntry {
    std::uint32_t lines;
    std::uint32_t chunks;
    std::uint64_t offset;
  };

  /// Goes on to the next part that has text. Returns false at the end.
  bool advance() {
    if (!index_) {
      read_header_text();
    } else if (chunks_left_ != 0) {
      begin_chunk();
    } else if (next_warp_ < warps_) {
      begin_warp();
    } else if (std::exchange(is_in_block_, false)) {
      pending_ = fmt::format("{}\n", kEndBlock);
    } else if (blocks_left_ != 0) {
      begin_block();
    } else {
      return false;
    }
    return true;
  }

  void read_header_text() {
    pending_ = data_.bytes(std::clamp<std::uint64_t>(data_.left(), 1, (4_KiB).count()));
    if (const std::size_t end = pending_.find('\0'); end != std::string::npos) {
      data_ = {file_, data_.offset() - pending_.size() + end + 1};
      pending_.resize(end);
      pending_ += '\n';
      open_index();
    }
  }

  void open_index() {
    const auto dictionary_size = data_.take<std::uint32_t>();
    data_.skip(sizeof(std::uint32_t));
    const std::string dictionary = data_.bytes(dictionary_size);
    const TracezCursor last_word(file_, file_.size().count() - sizeof(std::uint64_t));
    const auto offset = TracezCursor(last_word).take<std::uint64_t>();
    if (offset < data_.offset() || offset >= last_word.offset()) {
      throw InputError(
          "it is cut short or damaged: it ends without an index; copy or post-process it again");
    }
    check(ZSTD_DCtx_loadDictionary(zstd_.get(), dictionary.data(), dictionary.size()));
    blocks_left_ = index_.emplace(file_, offset).take<std::uint32_t>();
  }

  void begin_block() {
    const auto block = index_.value().take<BlockEntry>();
    pending_ = fmt::format("{}\nthread block = {}\n", kBeginBlock, fmt::join(block.place, ","));
    --blocks_left_;
    is_in_block_ = true;
    next_warp_ = 0;
    warps_ = block.warps;
  }

  void begin_warp() {
    const auto warp = index_.value().take<WarpEntry>();
    index_.value().skip(warp.chunks * sizeof(std::uint32_t));
    pending_ = fmt::format("warp = {}\ninsts = {}\n", next_warp_++, warp.lines);
    data_ = {file_, warp.offset};
    data_.skip(2 * sizeof(std::uint32_t));
    chunks_left_ = warp.chunks;
  }

  void begin_chunk() {
    chunk_ = data_.bytes(data_.take<std::uint32_t>());
    unread_ = {chunk_.data(), chunk_.size(), 0};
    --chunks_left_;
    is_in_chunk_ = true;
    pending_ = "\n";  // A chunk's last line has no end.
  }

  std::size_t unpack(std::span<char> room) {
    ZSTD_outBuffer out{room.data(), room.size(), 0};
    is_in_chunk_ = check(ZSTD_decompressStream(zstd_.get(), &out, &unread_)) != 0;
    if (is_in_chunk_ && out.pos == 0) {
      throw damaged("the frame is incomplete");
    }
    return out.pos;
  }

  std::size_t check(std::size_t status) const {
    if (ZSTD_isError(status) != 0) {
      throw damaged(ZSTD_getErrorName(status));
    }
    return status;
  }

  [[nodiscard]] InputError damaged(std::string_view cause) const {
    return InputError(fmt::format("its zstd data before byte {} are damaged ({}); copy it again",
                                  data_.offset(), cause));
  }

  const InputFile& file_;
  TracezCursor data_;
  std::optional<TracezCursor> index_;  ///< None while the header's text lasts.
  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> zstd_{ZSTD_createDCtx(), &ZSTD_freeDCtx};
  std::string chunk_;
  ZSTD_inBuffer unread_{};
  std::string pending_;  ///< It follows the chunk, if one is being unpacked.
  std::uint32_t blocks_left_ = 0;
  std::uint32_t next_warp_ = 0;
  std::uint32_t warps_ = 0;
  std::uint32_t chunks_left_ = 0;
  bool is_in_block_ = false;
  bool is_in_chunk_ = false;
};

}  // namespace

std::unique_ptr<TextSource> unpack_tracez(const InputFile& file) {
  return std::make_unique<TracezText>(file);
}

}  // namespace weft::accel_sim
