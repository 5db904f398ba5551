// Moving an element between registers and memory, as eight words or as two uint4s.
#pragma once

#include "workloads/field/arguments.h"

namespace weft::field {

template <class Piece>
constexpr unsigned kPieces = sizeof(Element) / sizeof(Piece);

template <class Item>
__device__ Item* array_at(std::uint64_t address) {
  return static_cast<Item*>(__cvta_global_to_generic(address));
}

__device__ inline void read_piece(Element& element, unsigned piece, const unsigned& from) {
  element[piece] = from;
}

__device__ inline void read_piece(Element& element, std::size_t piece, const uint4& from) {
  const uint4 limbs = from;
  element[4 * piece] = limbs.x;
  element[4 * piece + 1] = limbs.y;
  element[4 * piece + 2] = limbs.z;
  element[4 * piece + 3] = limbs.w;
}

__device__ inline void write_piece(const Element& element, unsigned piece, unsigned& to) {
  to = element[piece];
}

__device__ inline void write_piece(const Element& element, std::size_t piece, uint4& to) {
  to = {element[4 * piece], element[4 * piece + 1], element[4 * piece + 2], element[4 * piece + 3]};
}

/// `place(i)` gives a pointer to piece i.
template <class Piece, class Place>
__device__ Element read_pieces(Place place) {
  Element element;
#pragma unroll
  for (unsigned piece = 0; piece < kPieces<Piece>; ++piece) {
    read_piece(element, piece, *place(piece));
  }
  return element;
}

template <class Piece, class Place>
__device__ void write_pieces(const Element& element, Place place) {
#pragma unroll
  for (unsigned piece = 0; piece < kPieces<Piece>; ++piece) {
    write_piece(element, piece, *place(piece));
  }
}

/// Reads from an array of whole elements in global memory.
__device__ inline Element load_element(std::uint64_t array, unsigned index) {
  const uint4* first = array_at<uint4>(array) + std::size_t{index} * kPieces<uint4>;
  return read_pieces<uint4>([&](unsigned piece) { return first + piece; });
}

__device__ inline void store_element(std::uint64_t array, unsigned index, const Element& element) {
  uint4* first = array_at<uint4>(array) + std::size_t{index} * kPieces<uint4>;
  write_pieces<uint4>(element, [&](unsigned piece) { return first + piece; });
}

}  // namespace weft::field
