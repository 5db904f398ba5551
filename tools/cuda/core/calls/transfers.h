// Every form of memcpy and memset.
#pragma once

#include "tools/cuda/core/context/context.h"
#include "tools/cuda/core/memory/corner.h"

namespace weft::cuda {

/// The stream of an asynchronous call. A blocking one has none.
using StreamArgument = std::optional<Stream*>;
constexpr std::nullopt_t kBlocking = std::nullopt;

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

// For graphs' nodes, which may not be empty. These only check.
work::Copy copy_work(Context& cuda, const Corner& to, const Corner& from, Volume volume,
                     Direction direction);
work::Copy symbol_work(Context& cuda, const SymbolPart& part, Address other, Direction direction,
                       Direction usual);
work::Set set_work(Context& cuda, const work::Set& set);

void fill_volume(Context& cuda, StreamArgument stream, const Corner& corner, int value,
                 Volume volume);
void fill_elements(Context& cuda, StreamArgument stream, const work::Set& set);

}  // namespace weft::cuda
