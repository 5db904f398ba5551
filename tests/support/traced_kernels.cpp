#include "tests/support/traced_kernels.h"

#include <fmt/format.h>
#include <lzma.h>

namespace weft::test {

std::string TracedKernel::text() const {
  std::string block;
  for (std::size_t warp = 0; warp < warps.size(); ++warp) {
    block += fmt::format("warp = {}\ninsts = {}\n", warp, warps[warp].size());
    for (std::size_t index = 0; index < warps[warp].size(); ++index) {
      block += fmt::format("{}{:04x} {}{}\n", has_line_numbers ? "12 " : "", 16 * (index % 256),
                           warps[warp][index], version >= 5 ? " 0" : "");
    }
  }
  std::string text = fmt::format(
      "-kernel name = traced\n-grid dim = ({},1,1)\n-block dim = ({},1,1)\n-shmem = 1024\n"
      "-nregs = 32\n-cuda stream id = {}\n-shmem base_addr = {:#x}\n-local mem base_addr = {:#x}\n"
      "-accelsim tracer version = {}\n-enable lineinfo = {:d}\n",
      blocks, 32 * warps.size(), stream, kTracedShared, kTracedLocal, version, has_line_numbers);
  for (unsigned index = 0; index < blocks; ++index) {
    text += fmt::format("#BEGIN_TB\nthread block = {},0,0\n{}#END_TB\n", index, block);
  }
  return text;
}

std::string xz_of(std::string_view text) {
  std::string packed(lzma_stream_buffer_bound(text.size()), '\0');
  std::size_t size = 0;
  EXPECT_EQ(lzma_easy_buffer_encode(
                0, LZMA_CHECK_CRC64, nullptr, reinterpret_cast<const std::uint8_t*>(text.data()),
                text.size(), reinterpret_cast<std::uint8_t*>(packed.data()), &size, packed.size()),
            LZMA_OK);
  return packed.substr(0, size);
}

}  // namespace weft::test
