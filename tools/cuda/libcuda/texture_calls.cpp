// CUDA arrays, texture and surface objects, and tensor maps.
#include "tools/cuda/core/calls/tensor_maps.h"
#include "tools/cuda/libcuda/driver_entry.h"

namespace weft::cuda::libcuda {
namespace {

/// `CUarray_format`, and how many channels have it.
struct ElementFormat {
  unsigned format;
  unsigned channels;
};

struct PlainFormat {
  unsigned format;
  int bits;
  int kind;  ///< As the runtime has it: signed, unsigned, float.
};

constexpr auto kPlainFormats = std::to_array<PlainFormat>({{0x01, 8, 1},
                                                           {0x02, 16, 1},
                                                           {0x03, 32, 1},
                                                           {0x08, 8, 0},
                                                           {0x09, 16, 0},
                                                           {0x0a, 32, 0},
                                                           {0x10, 16, 2},
                                                           {0x20, 32, 2}});

/// Formats of blocks, video and packed fractions become a special one, which is refused.
ChannelFormat channels_of(ElementFormat element) {
  constexpr int kNoKind = 3;
  const auto* const plain = std::ranges::find(kPlainFormats, element.format, &PlainFormat::format);
  if (plain == kPlainFormats.end() || element.channels > 4) {
    return {{}, element.format > kPlainFormats.back().format ? kNoKind + 1 : kNoKind};
  }
  ChannelFormat format{{}, plain->kind};
  std::fill_n(format.bits.begin(), element.channels, plain->bits);
  return format;
}

ElementFormat element_of(const ChannelFormat& format) {
  const auto* const plain = std::ranges::find_if(kPlainFormats, [&](const PlainFormat& one) {
    return one.bits == format.bits[0] && one.kind == format.kind;
  });
  require(plain != kPlainFormats.end());
  return {plain->format, 4 - static_cast<unsigned>(std::ranges::count(format.bits, 0))};
}

/// `CUDA_ARRAY_DESCRIPTOR`.
struct PlaneDescription {
  std::size_t width;
  std::size_t height;
  ElementFormat element;
};

/// `CUDA_ARRAY3D_DESCRIPTOR`.
struct ArrayDescription {
  Volume size;
  ElementFormat element;
  unsigned flags;
};

/// The start of `CUDA_RESOURCE_DESC`.
struct DriverResource {
  TextureResource::Kind kind;
  void* memory;
  ElementFormat element;
  std::size_t width;
  std::size_t height;
  std::size_t pitch;

  [[nodiscard]] TextureResource converted() const {
    if (kind == TextureResource::kLinear) {
      return {kind, memory, channels_of(element), width, 0, 0};
    }
    return kind == TextureResource::kPitched
               ? TextureResource{kind, memory, channels_of(element), width, height, pitch}
               : TextureResource{kind, memory, {}, 0, 0, 0};
  }
};

/// The start of `CUDA_TEXTURE_DESC`.
struct DriverTexture {
  enum Flag : unsigned {
    ReadsIntegers = 1,
    ScalesPlaces = 2,
    IsSrgb = 0x10,
    BlendsLevelsFully = 0x20,
    IsSeamless = 0x40
  };

  std::array<unsigned, 3> address_modes;
  unsigned filter;
  unsigned flags;
  unsigned anisotropy;
  unsigned level_filter;
  float bias;
  float first_level;
  float last_level;
  isa::Channels border;

  [[nodiscard]] int has(Flag flag) const { return (flags & flag) != 0 ? 1 : 0; }

  /// Unless it is told otherwise, the driver scales all integers that can be scaled.
  [[nodiscard]] TextureDescription for_texels(const ChannelFormat& format) const {
    const bool scales = has(ReadsIntegers) == 0 && format.kind < 2 && format.bits[0] < 32;
    return {address_modes,  filter,       scales ? 1U : 0U,
            has(IsSrgb),    border,       has(ScalesPlaces),
            anisotropy,     level_filter, bias,
            first_level,    last_level,   has(BlendsLevelsFully),
            has(IsSeamless)};
  }
};

ChannelFormat texels_in(Context& cuda, const TextureResource& resource) {
  if (resource.kind == TextureResource::kMipmap) {
    return cuda.arrays().resolve(static_cast<const Mipmap*>(resource.memory)).levels.front().format;
  }
  return resource.kind == TextureResource::kArray
             ? cuda.arrays().resolve(static_cast<const Array*>(resource.memory)).format
             : resource.format;
}

/// Fails as CUDA does if the description is null.
template <class Description>
Status call_described(const Description* description, const std::function<Status()>& call) {
  return as_driver(Needs::Context,
                   [&] { return description != nullptr ? call() : reject_argument(); });
}

}  // namespace

extern "C" {

Status cuArray3DCreate_v2(Array** array, const ArrayDescription* wanted) {
  return call_described(wanted, [&] {
    const ChannelFormat format = channels_of(wanted->element);
    return cudaMalloc3DArray(array, &format, wanted->size, wanted->flags);
  });
}

Status cuArrayCreate_v2(Array** array, const PlaneDescription* wanted) {
  return call_described(wanted, [&] {
    const ArrayDescription whole{{wanted->width, wanted->height, 0}, wanted->element, 0};
    return cuArray3DCreate_v2(array, &whole);
  });
}

Status cuMipmappedArrayCreate(Mipmap** mipmap, const ArrayDescription* wanted, unsigned levels) {
  return call_described(wanted, [&] {
    const ChannelFormat format = channels_of(wanted->element);
    return cudaMallocMipmappedArray(mipmap, &format, wanted->size, levels, wanted->flags);
  });
}

Status cuArray3DGetDescriptor_v2(ArrayDescription* description, const Array* array) {
  return driver_call(Needs::Context, [&](Context& cuda) {
    const Array& known = cuda.arrays().resolve(array);
    required(description) = {known.size, element_of(known.format), known.flags};
  });
}

Status cuArrayGetDescriptor_v2(PlaneDescription* description, const Array* array) {
  return driver_call(Needs::Context, [&](Context& cuda) {
    const Array& known = cuda.arrays().resolve(array);
    require(known.size.depth == 0);
    required(description) = {known.size.width, known.size.height, element_of(known.format)};
  });
}

WEFT_SAME(cuArrayDestroy, cudaFreeArray, 1, Init)
WEFT_SAME(cuMipmappedArrayDestroy, cudaFreeMipmappedArray, 1, Init)
WEFT_SAME(cuMipmappedArrayGetLevel, cudaGetMipmappedArrayLevel, 3, Init)

Status cuDeviceGetTexture1DLinearMaxWidth(std::size_t* width, unsigned format, unsigned channels,
                                          int device) {
  const ChannelFormat converted = channels_of({format, channels});
  return as_runtime_does<cudaDeviceGetTexture1DLinearMaxWidth>(Needs::Init, width, &converted,
                                                               device);
}

Status cuTexObjectCreate(std::uint64_t* object, const DriverResource* resource,
                         const DriverTexture* texture, const ResourceView* view) {
  return call_described(resource, [&] {
    const TextureResource converted = resource->converted();
    TextureDescription description{};
    const Status status = Context::ask([&](Context& cuda) {
      description = required(texture).for_texels(texels_in(cuda, converted));
    });
    return status == Status::Success
               ? cudaCreateTextureObject(object, &converted, &description, view)
               : status;
  });
}

Status cuSurfObjectCreate(std::uint64_t* object, const DriverResource* resource) {
  return call_described(resource, [&] {
    const TextureResource converted = resource->converted();
    return cudaCreateSurfaceObject(object, &converted);
  });
}

WEFT_SAME(cuTexObjectDestroy, cudaDestroyTextureObject, 1, Context)
WEFT_SAME(cuSurfObjectDestroy, cudaDestroyTextureObject, 1, Context)

WEFT_SAME(cuTensorMapEncodeTiled, encode_tiled, 12, Nothing)
WEFT_SAME(cuTensorMapReplaceAddress, replace_address, 2, Nothing)

}  // extern "C"

}  // namespace weft::cuda::libcuda
