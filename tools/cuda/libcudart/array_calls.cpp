// CUDA arrays, and the copies that only they have.
#include "tools/cuda/core/calls/array_copies.h"
#include "tools/cuda/libcudart/common_calls.h"

namespace weft::cuda::libcudart {
namespace {

Mipmap& new_mipmap(Context& cuda, const ChannelFormat* format, Volume size, unsigned flags,
                   unsigned levels) {
  constexpr unsigned kSparseOrDeferred = 0xc0;
  if (required(format).is_special()) {
    cuda.unsupported("a CUDA array of compressed blocks, video or packed fractions");
  }
  if ((flags & kSparseOrDeferred) != 0) {
    cuda.unsupported("a sparse CUDA array, or one whose mapping is deferred");
  }
  cuda.streams().captures().forbid_unsafe_call();
  return cuda.arrays().create(current_gpu(), *format, size, flags, levels);
}

Status call_free_array(const auto* array) {
  return Context::call([&](Context& cuda) {
    cuda.streams().captures().forbid_unsafe_call();
    cuda.arrays().free(array);
    cuda.flush_printing();
  });
}

ArraySide outside(const void* start, std::size_t pitch = 0) {
  return {.array = std::nullopt, .memory = rows_at(start, pitch)};
}

Status call_copy_array(StreamArgument stream, const ArraySide& to, const ArraySide& from,
                       Extent extent, Direction direction) {
  return Context::call(
      [&](Context& cuda) { copy_array_rows(cuda, stream, to, from, extent, direction); });
}

Status call_copy_array(StreamArgument stream, const ArraySide& to, const ArraySide& from,
                       std::size_t size, Direction direction) {
  return Context::call(
      [&](Context& cuda) { copy_array_bytes(cuda, stream, to, from, Bytes{size}, direction); });
}

}  // namespace

extern "C" {

ChannelFormat cudaCreateChannelDesc(int x, int y, int z, int w, int kind) {
  return {{x, y, z, w}, kind};
}

Status cudaMalloc3DArray(Array** array, const ChannelFormat* format, Volume size, unsigned flags) {
  return Context::call([&](Context& cuda) {
    required(array) = nullptr;
    Mipmap& made = new_mipmap(cuda, format, size, flags, 1);
    made.is_plain_array = true;
    *array = made.levels.data();
  });
}

Status cudaMallocArray(Array** array, const ChannelFormat* format, std::size_t width,
                       std::size_t height, unsigned flags) {
  return cudaMalloc3DArray(array, format, {width, height, 0}, flags);
}

Status cudaMallocMipmappedArray(Mipmap** mipmap, const ChannelFormat* format, Volume size,
                                unsigned levels, unsigned flags) {
  return Context::call([&](Context& cuda) {
    required(mipmap) = nullptr;
    *mipmap = &new_mipmap(cuda, format, size, flags, levels);
  });
}

Status cudaFreeArray(Array* array) { return call_free_array(array); }

Status cudaFreeMipmappedArray(Mipmap* mipmap) { return call_free_array(mipmap); }

Status cudaGetMipmappedArrayLevel(Array** array, const Mipmap* mipmap, unsigned level) {
  return Context::call([&](Context& cuda) {
    std::vector<Array>& levels = cuda.arrays().resolve(mipmap).levels;
    require(level < levels.size());
    required(array) = &levels[level];
  });
}

Status cudaArrayGetInfo(ChannelFormat* format, Volume* size, unsigned* flags, const Array* array) {
  return Context::call([&](Context& cuda) {
    const Array& known = cuda.arrays().resolve(array);
    give_if_wanted(format, known.format);
    give_if_wanted(size, known.size);
    give_if_wanted(flags, known.flags);
  });
}

Status cudaGetChannelDesc(ChannelFormat* format, const Array* array) {
  return format != nullptr ? cudaArrayGetInfo(format, nullptr, nullptr, array) : reject_argument();
}

Status cudaMemcpy2DToArray(Array* to, std::size_t column, std::size_t row, const void* from,
                           std::size_t pitch, std::size_t width, std::size_t height,
                           Direction direction) {
  return call_copy_array(kBlocking, {to, column, row}, outside(from, pitch),
                         Extent{Bytes{width}, height}, direction);
}
WEFT_PER_THREAD(cudaMemcpy2DToArray, ptds, 8)

Status cudaMemcpy2DToArrayAsync(Array* to, std::size_t column, std::size_t row, const void* from,
                                std::size_t pitch, std::size_t width, std::size_t height,
                                Direction direction, Stream* stream) {
  return call_copy_array(stream, {to, column, row}, outside(from, pitch),
                         Extent{Bytes{width}, height}, direction);
}
WEFT_PER_THREAD(cudaMemcpy2DToArrayAsync, ptsz, 9)

Status cudaMemcpy2DFromArray(void* to, std::size_t pitch, const Array* from, std::size_t column,
                             std::size_t row, std::size_t width, std::size_t height,
                             Direction direction) {
  return call_copy_array(kBlocking, outside(to, pitch), {from, column, row},
                         Extent{Bytes{width}, height}, direction);
}
WEFT_PER_THREAD(cudaMemcpy2DFromArray, ptds, 8)

Status cudaMemcpy2DFromArrayAsync(void* to, std::size_t pitch, const Array* from,
                                  std::size_t column, std::size_t row, std::size_t width,
                                  std::size_t height, Direction direction, Stream* stream) {
  return call_copy_array(stream, outside(to, pitch), {from, column, row},
                         Extent{Bytes{width}, height}, direction);
}
WEFT_PER_THREAD(cudaMemcpy2DFromArrayAsync, ptsz, 9)

Status cudaMemcpy2DArrayToArray(Array* to, std::size_t to_column, std::size_t to_row,
                                const Array* from, std::size_t from_column, std::size_t from_row,
                                std::size_t width, std::size_t height, Direction direction) {
  return call_copy_array(kBlocking, {to, to_column, to_row}, {from, from_column, from_row},
                         Extent{Bytes{width}, height}, direction);
}
WEFT_PER_THREAD(cudaMemcpy2DArrayToArray, ptds, 9)

Status cudaMemcpyToArray(Array* to, std::size_t column, std::size_t row, const void* from,
                         std::size_t size, Direction direction) {
  return call_copy_array(kBlocking, {to, column, row}, outside(from), size, direction);
}
WEFT_PER_THREAD(cudaMemcpyToArray, ptds, 6)

Status cudaMemcpyToArrayAsync(Array* to, std::size_t column, std::size_t row, const void* from,
                              std::size_t size, Direction direction, Stream* stream) {
  return call_copy_array(stream, {to, column, row}, outside(from), size, direction);
}
WEFT_PER_THREAD(cudaMemcpyToArrayAsync, ptsz, 7)

Status cudaMemcpyFromArray(void* to, const Array* from, std::size_t column, std::size_t row,
                           std::size_t size, Direction direction) {
  return call_copy_array(kBlocking, outside(to), {from, column, row}, size, direction);
}
WEFT_PER_THREAD(cudaMemcpyFromArray, ptds, 6)

Status cudaMemcpyFromArrayAsync(void* to, const Array* from, std::size_t column, std::size_t row,
                                std::size_t size, Direction direction, Stream* stream) {
  return call_copy_array(stream, outside(to), {from, column, row}, size, direction);
}
WEFT_PER_THREAD(cudaMemcpyFromArrayAsync, ptsz, 7)

Status cudaMemcpyArrayToArray(Array* to, std::size_t to_column, std::size_t to_row,
                              const Array* from, std::size_t from_column, std::size_t from_row,
                              std::size_t size, Direction direction) {
  return call_copy_array(kBlocking, {to, to_column, to_row}, {from, from_column, from_row}, size,
                         direction);
}
WEFT_PER_THREAD(cudaMemcpyArrayToArray, ptds, 8)

}  // extern "C"
}  // namespace weft::cuda::libcudart
