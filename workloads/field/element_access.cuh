// How a thread of the general kernels reaches its element, in each layout, with or without tiles.
#pragma once

#include "workloads/field/pieces.cuh"

namespace weft::field {

/// Without tiles, `fetch` and `put` move the thread's own element. With them, the block moves its
/// elements as coalesced rows, whoever they belong to, and `gather` and `scatter` exchange the
/// pieces through shared memory.
template <class Piece>
class ElementAccess {
 public:
  __device__ explicit ElementAccess(const GeneralArguments& arguments) {
    const unsigned first = blockIdx.x * blockDim.x;
    rows_ = {threadIdx.x, blockIdx.x + 1 == gridDim.x ? arguments.elements - first : blockDim.x};
    if (arguments.is_soa != 0) {
      own_ = rows_;
      global_ = {first + threadIdx.x, arguments.elements};
    } else {
      own_ = {threadIdx.x * kPieces<Piece>, 1};
      global_ = arguments.is_tiled != 0 ? rows_ : own_;
      global_.first += first * kPieces<Piece>;
    }
  }

  __device__ Element fetch(std::uint64_t array) const {
    return read_pieces<Piece>([&](unsigned i) { return array_at<Piece>(array) + global_.at(i); });
  }
  __device__ void put(std::uint64_t array, const Element& pieces) const {
    write_pieces<Piece>(pieces, [&](unsigned i) { return array_at<Piece>(array) + global_.at(i); });
  }

  /// Every thread of the block that has an element must call these.
  __device__ void gather(Element& pieces) const { exchange(pieces, rows_, own_); }
  __device__ void scatter(Element& element) const { exchange(element, own_, rows_); }

 private:
  /// The indices of a thread's pieces.
  struct Stride {
    unsigned first;
    unsigned step;

    __device__ unsigned at(unsigned piece) const { return first + piece * step; }
  };

  __device__ static Piece* in_tile(unsigned index) {
    extern __shared__ uint4 tile[];
    constexpr unsigned kPiecesAcrossBanks = 128 / sizeof(Piece);
    return reinterpret_cast<Piece*>(tile) + (index + index / kPiecesAcrossBanks);
  }

  __device__ static void exchange(Element& pieces, Stride from, Stride to) {
    write_pieces<Piece>(pieces, [&](unsigned i) { return in_tile(from.at(i)); });
    __syncthreads();
    pieces = read_pieces<Piece>([&](unsigned i) { return in_tile(to.at(i)); });
    __syncthreads();
  }

  Stride global_{};
  Stride rows_{};  ///< In the tile, the pieces that this thread moves.
  Stride own_{};   ///< In the tile, the pieces of this thread's element.
};

}  // namespace weft::field
