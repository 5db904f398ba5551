#include <zstd.h>

#include "sim/core/text.h"
#include "sim/trace/accel_sim/text/fields.h"
#include "tests/fuzz/readers.h"

namespace weft::fuzz {
namespace {

using Lines = std::vector<std::string_view>;

struct TextBlock {
  isa::Dim3 place;
  std::vector<Lines> warps;
};

std::vector<TextBlock> blocks_in(std::string_view text) {
  std::vector<TextBlock> blocks;
  for (const std::string_view line : split(text, '\n')) {
    if (const auto place = accel_sim::value_of(line, "thread block")) {
      blocks.push_back({accel_sim::read_point(*place), {}});
    } else if (line.starts_with("warp")) {
      blocks.back().warps.emplace_back();
    } else if (!line.empty() && line.find_first_of("#=") == std::string_view::npos) {
      blocks.back().warps.back().push_back(line);
    }
  }
  return blocks;
}

std::string little_endian(std::uint64_t value, std::size_t bytes = 4) {
  return {reinterpret_cast<const char*>(&value), bytes};
}

std::string frame_of(std::span<const std::string_view> lines, std::string_view dictionary) {
  std::string text;
  for (const std::string_view line : lines) {
    text.append(text.empty() ? "" : "\n").append(line);
  }
  const std::shared_ptr<ZSTD_CCtx> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
  std::string frame(ZSTD_compressBound(text.size()), '\0');
  frame.resize(ZSTD_compress_usingDict(context.get(), frame.data(), frame.size(), text.data(),
                                       text.size(), dictionary.data(), dictionary.size(), 3));
  return frame;
}

}  // namespace

std::string tracez_of(std::string_view traceg, std::size_t chunk_lines,
                      std::string_view dictionary) {
  const std::size_t body = traceg.find("#BEGIN_TB");
  std::string file = std::string(traceg.substr(0, body)) + '\0' + little_endian(dictionary.size()) +
                     little_endian(chunk_lines) + std::string(dictionary);
  const std::vector<TextBlock> blocks = blocks_in(traceg.substr(body));
  std::string index = little_endian(blocks.size());
  for (const auto& [place, warps] : blocks) {
    index += little_endian(place.x) + little_endian(place.y) + little_endian(place.z) +
             std::string(28, '\0') + little_endian(warps.size());
    for (const Lines& warp : warps) {
      const std::string counts =
          little_endian(warp.size()) + little_endian(divide_up(warp.size(), chunk_lines));
      index += counts + little_endian(file.size(), 8);
      file += counts;
      for (std::size_t first = 0; first < warp.size(); first += chunk_lines) {
        const std::size_t count = std::min(chunk_lines, warp.size() - first);
        const std::string frame = frame_of(std::span{warp}.subspan(first, count), dictionary);
        file += little_endian(frame.size()) + frame;
        index += little_endian(count);
      }
    }
  }
  return file + index + little_endian(file.size(), 8);
}

}  // namespace weft::fuzz
