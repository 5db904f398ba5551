// Every form of memcpy and memset.
#pragma once

#include "tools/cuda/core/context/context.h"
#include "tools/cuda/core/memory/volume.h"

namespace weft::cuda {

/// The stream of an asynchronous call. A blocking one has none.
using StreamArgument = std::optional<Stream*>;
constexpr std::nullopt_t kBlocking = std::nullopt;

/// Where a volume starts, in memory that has slices of rows.
struct Corner {
  Rows memory;
  std::size_t rows_per_slice = 0;
  Volume position{};
  bool is_in_array = false;

  [[nodiscard]] Rows slice(std::size_t index) const {
    const std::size_t row = (position.depth + index) * rows_per_slice + position.height;
    return {memory.start + memory.pitch * row + Bytes{position.width}, memory.pitch};
  }
};

/// The GPUs that a copy between peers names, by their ordinals.
struct Peers {
  int to;
  int from;
};

/// Some bytes of a variable.
struct SymbolPart {
  const void* symbol;  ///< What stands for it on the host.
  Bytes offset;
  Bytes size;
};

void copy_rows(Context& cuda, StreamArgument stream, Rows to, Rows from, Extent extent,
               Direction direction);
void copy_volume(Context& cuda, StreamArgument stream, const Corner& to, const Corner& from,
                 Volume volume, Direction direction);

// If these block, they are serialised with all work on both GPUs and on the current one.
void copy_to_peer(Context& cuda, StreamArgument stream, Peers peers, Address to, Address from,
                  Bytes size);
void copy_volume_to_peer(Context& cuda, StreamArgument stream, Peers peers, const Corner& to,
                         const Corner& from, Volume volume);

/// `usual` is the direction between the host and the symbol, and `other` the copy's other side.
void copy_symbol(Context& cuda, StreamArgument stream, const SymbolPart& part, Address other,
                 Direction direction, Direction usual);

void fill_volume(Context& cuda, StreamArgument stream, const Corner& corner, int value,
                 Volume volume);

}  // namespace weft::cuda
