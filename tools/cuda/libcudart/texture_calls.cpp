// Texture and surface objects.
#include "tools/cuda/libcudart/common_calls.h"

namespace weft::cuda::libcudart {

extern "C" {

Status cudaCreateTextureObject(std::uint64_t* object, const TextureResource* resource,
                               const TextureDescription* description, const ResourceView* view) {
  return Context::call([&](Context& cuda) {
    require(object != nullptr && resource != nullptr);
    require(description != nullptr, Status::InvalidResourceHandle);
    if (view != nullptr) {
      cuda.unsupported("a texture with a resource view");
    }
    if (resource->kind >= TextureResource::kLinear && resource->format.is_special()) {
      cuda.unsupported("a texture of compressed blocks, video or packed fractions");
    }
    *object = cuda.textures().create_texture(current_gpu(), *resource, *description);
  });
}

Status cudaCreateSurfaceObject(std::uint64_t* object, const TextureResource* resource) {
  return Context::call([&](Context& cuda) {
    require(object != nullptr);
    *object = cuda.textures().create_surface(current_gpu(), required(resource));
  });
}

Status cudaDestroyTextureObject(std::uint64_t object) {
  return Context::call([&](Context& cuda) {
    cuda.textures().destroy(current_gpu(), object);
    cuda.driver().perform(call::Other{});
  });
}

Status cudaDestroySurfaceObject(std::uint64_t object) { return cudaDestroyTextureObject(object); }

Status cudaGetTextureObjectResourceDesc(TextureResource* resource, std::uint64_t object) {
  return Context::call([&](Context& cuda) {
    required(resource) = cuda.textures().resolve(current_gpu(), object).resource;
  });
}

Status cudaGetSurfaceObjectResourceDesc(TextureResource* resource, std::uint64_t object) {
  return cudaGetTextureObjectResourceDesc(resource, object);
}

Status cudaGetTextureObjectTextureDesc(TextureDescription* description, std::uint64_t object) {
  return Context::call([&](Context& cuda) {
    required(description) = cuda.textures().resolve(current_gpu(), object).description;
  });
}

Status cudaGetTextureObjectResourceViewDesc(ResourceView* view, std::uint64_t object) {
  return Context::call([&](Context& cuda) {
    static_cast<void>(cuda.textures().resolve(current_gpu(), object));
    required(view) = {};
  });
}

Status cudaDeviceGetTexture1DLinearMaxWidth(std::size_t* width, const ChannelFormat* format,
                                            int device) {
  return Context::ask([&](Context& cuda) {
    static_cast<void>(cuda.gpu(device));
    required(width) = widest_linear_texture(required(format));
  });
}

}  // extern "C"
}  // namespace weft::cuda::libcudart
