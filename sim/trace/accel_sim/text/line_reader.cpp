#include "sim/trace/accel_sim/text/line_reader.h"

#include <fmt/format.h>

namespace weft::accel_sim {
namespace {

constexpr std::size_t kUsualBuffer = (64_KiB).count();

}  // namespace

LineReader::LineReader(Path path)
    : file_(std::move(path)),
      source_(text_of(file_)),
      buffer_(kUsualBuffer + 2 * kTextMargin),
      unread_(buffer_.data(), buffer_.data()) {}

InputError LineReader::located(const InputError& error) const {
  return InputError(fmt::format("{}:{}: {}", file_.path().string(),
                                std::max<std::uint64_t>(line_, 1), error.what()));
}

bool LineReader::complete_line() {
  if (unread_.size() >= kLongestLine) {
    ++line_;
    throw InputError("the line is longer than 8 MiB");
  }
  make_room(unread_.size());
  if (!refill()) {
    if (unread_.empty()) {
      return false;
    }
    buffer_[kTextMargin + unread_.size()] = '\n';
    unread_ = {&buffer_[kTextMargin], unread_.size() + 1};
  }
  return true;
}

void LineReader::make_room(std::size_t least) {
  // With room to spare, little text has to move at each refill.
  if (buffer_.size() < 2 * (least + kTextMargin)) {
    const auto start = static_cast<std::size_t>(unread_.data() - buffer_.data());
    buffer_.resize(4 * (least + kTextMargin));
    unread_ = {&buffer_[start], unread_.size()};
  }
}

void LineReader::gather(std::size_t least) {
  make_room(least);
  while (unread_.size() < least && refill()) {
  }
}

bool LineReader::refill() {
  const std::span text = std::span{buffer_}.subspan(kTextMargin, buffer_.size() - 2 * kTextMargin);
  const std::size_t kept = unread_.size();
  std::memmove(text.data(), unread_.data(), kept);
  const std::span room = text.subspan(kept);
  unread_ = {text.data(), kept};
  const std::size_t got = source_->read(room);
  unread_ = {text.data(), kept + got};
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  if (line_ == 0 && unread_.starts_with(kByteOrderMark)) {
    unread_.remove_prefix(kByteOrderMark.size());
  }
  return got != 0;
}

}  // namespace weft::accel_sim
