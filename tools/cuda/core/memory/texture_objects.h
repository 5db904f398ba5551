#pragma once

#include "tools/cuda/core/memory/arrays.h"

namespace weft::cuda {

/// `cudaResourceDesc`, as far as CUDA 12 has it.
struct TextureResource {
  enum Kind : int { kArray, kMipmap, kLinear, kPitched };

  Kind kind;
  void* memory;  ///< Or the array.
  ChannelFormat format;
  std::size_t width;  ///< In bytes, if it is linear.
  std::size_t height;
  std::size_t pitch;
};

/// `cudaTextureDesc`.
struct TextureDescription {
  std::array<unsigned, 3> address_modes;
  unsigned filter;
  unsigned read_mode;
  int is_srgb;
  isa::Channels border;
  int scales_places;
  unsigned anisotropy;
  unsigned level_filter;
  float bias;
  float first_level;
  float last_level;
  int blends_levels_fully;
  int is_seamless;
};

/// The program's texture and surface objects, which share their handles. All of these throw
/// CallFailure.
class TextureObjects {
 public:
  struct Object {
    TextureResource resource;
    TextureDescription description;
  };

  TextureObjects(DriverLink& driver, const Arrays& arrays) : driver_(driver), arrays_(arrays) {}

  std::uint64_t create_texture(GpuId gpu, const TextureResource& resource,
                               const TextureDescription& description);
  std::uint64_t create_surface(GpuId gpu, const TextureResource& resource);
  /// As on a card, it is no fault if there is none.
  void destroy(GpuId gpu, std::uint64_t handle);
  void destroy_all(GpuId gpu);

  [[nodiscard]] const Object& resolve(GpuId gpu, std::uint64_t handle) const;

 private:
  [[nodiscard]] isa::Texture texture_on(const TextureResource& resource) const;
  std::uint64_t add(GpuId gpu, const isa::Texture& texture, const Object& object);

  DriverLink& driver_;
  const Arrays& arrays_;
  std::map<std::pair<GpuId, std::uint64_t>, Object> objects_;
};

/// The most texels of linear memory that a texture can have.
std::size_t widest_linear_texture(const ChannelFormat& format);

}  // namespace weft::cuda
