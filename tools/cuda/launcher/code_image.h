// Device code as a program hands it to the driver: a fat binary, a cubin or PTX.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace weft::cuda::launcher {

enum class ImageKind : std::uint8_t { FatBinary, Cubin, Ptx, Unknown };

ImageKind kind_of_image(std::span<const std::byte> image);

/// One in memory, which only knows its own length. It may be in nvcc's wrapper. Throws InputError.
std::span<const std::byte> image_at(const void* start);

/// 89 for sm_89. Throws InputError if it is damaged, or no cubin.
unsigned architecture_of_cubin(std::span<const std::byte> cubin);

}  // namespace weft::cuda::launcher
