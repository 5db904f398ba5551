// The executor's reads of textures, and its accesses to surfaces.
#include <fmt/format.h>

#include "sim/isa/executor/live_block.h"
#include "sim/isa/texture/turns.h"

namespace weft::isa {
namespace {

/// One thread's arguments, without its object.
class TextureArguments {
 public:
  TextureArguments(const Registers& registers, const Instruction& instruction, unsigned lane)
      : registers_(registers), instruction_(instruction), form_(instruction.texture), lane_(lane) {}

  [[nodiscard]] std::uint32_t object() const {
    return form_.object_is_argument ? listed(object_index())
                                    : registers_[instruction_.sources[2]][lane_];
  }
  [[nodiscard]] std::uint32_t coordinate(unsigned axis) const {
    return axis < form_.coordinates() ? at(axis + (form_.is_layered && starts_with_layer() ? 1 : 0))
                                      : 0;
  }
  [[nodiscard]] std::uint32_t layer() const {
    return form_.is_layered ? at(starts_with_layer() ? 0 : form_.coordinates()) : 0;
  }
  /// The level, or the gradients.
  [[nodiscard]] std::uint32_t after_place(unsigned index) const {
    return at(place_words() + index);
  }
  [[nodiscard]] std::uint32_t level() const { return form_.has_level ? after_place(0) : 0; }
  /// In whole texels, with the layer as the third. Offsets run from -8 to 7.
  [[nodiscard]] std::array<std::uint32_t, 3> whole_place() const {
    const auto moved = [&](unsigned axis) {
      const std::uint32_t offset = registers_[instruction_.sources[3]][lane_] >> 4 * axis & 0xf;
      return coordinate(axis) + (axis < form_.coordinates() ? (offset ^ 8) - 8 : 0);
    };
    return {moved(0), moved(1), form_.is_layered ? layer() : moved(2)};
  }

 private:
  [[nodiscard]] bool has_gradients() const { return form_.use == TextureUse::SampleByGradients; }
  [[nodiscard]] bool starts_with_layer() const {
    return !has_gradients() && !form_.is_of_surface();
  }
  [[nodiscard]] unsigned place_words() const {
    return form_.use == TextureUse::Measure ? 0 : form_.coordinates() + (form_.is_layered ? 1 : 0);
  }
  [[nodiscard]] unsigned object_index() const { return has_gradients() ? 0 : place_words(); }
  [[nodiscard]] std::uint32_t at(unsigned index) const {
    return listed(index + (form_.object_is_argument && index >= object_index() ? 1 : 0));
  }
  [[nodiscard]] std::uint32_t listed(unsigned index) const {
    const bool is_in_first = index < form_.in_first_source;
    Operand source = instruction_.sources[is_in_first ? 0 : 1];
    if (source.table == Operand::kRegisters) {
      source.row =
          static_cast<Row>(source.row + (is_in_first ? index : index - form_.in_first_source));
    }
    return registers_[source][lane_];
  }

  const Registers& registers_;
  const Instruction& instruction_;
  TextureForm form_;
  unsigned lane_;
};

void find_footprint(const Texture& texture, TextureForm form, const TextureArguments& arguments,
                    TexelFootprint& footprint) {
  if (form.use == TextureUse::Fetch) {
    return fetch(texture, arguments.whole_place(), arguments.level(), footprint);
  }
  const auto number = [](std::uint32_t bits) { return std::bit_cast<float>(bits); };
  SamplePlace place{{number(arguments.coordinate(0)), number(arguments.coordinate(1)),
                     number(arguments.coordinate(2))},
                    arguments.layer()};
  if (texture.levels.size() > 1 && form.use == TextureUse::SampleByGradients) {
    std::array<float, 4> gradients{};
    for (unsigned i = 0; i < 2 * form.coordinates(); ++i) {
      gradients[i] = number(arguments.after_place(i));
    }
    place.level = level_from(texture, gradients);
  } else if (texture.levels.size() > 1) {
    place.level = level_from(number(arguments.level()));
  }
  form.use == TextureUse::Gather ? gather(texture, place, footprint)
                                 : sample(texture, place, footprint);
}

Channels size_in_texels(const Texture& texture, std::uint32_t level) {
  if (level >= texture.levels.size()) {
    return {};
  }
  const auto [width, height, slices] = texture.levels[level].size;
  const bool has_depth = texture.is_layered || texture.shape == TextureShape::Volume;
  return {width, texture.levels[level].pitch == 0_B ? 0 : height,
          has_depth ? slices / (texture.shape == TextureShape::Cube ? 6 : 1) : 0};
}

/// None if it lies beyond an edge. Only layers have no sign.
std::optional<std::array<std::uint32_t, 3>> place_on_surface(const Texture& surface,
                                                             const Instruction& instruction,
                                                             std::array<std::uint32_t, 3> place) {
  std::array<std::uint32_t, 3> ends = surface.levels[0].size;
  ends[0] = ends[0] * surface.format.bytes() / instruction.access_bytes * instruction.access_bytes;
  for (unsigned axis = 0; axis < place.size(); ++axis) {
    if (place[axis] < ends[axis]) {
      continue;
    }
    if (instruction.texture.use != TextureUse::SurfaceOrNearest || ends[axis] == 0) {
      return std::nullopt;
    }
    const bool is_negative =
        place[axis] >> 31 != 0 && !(axis == 2 && instruction.texture.is_layered);
    place[axis] = is_negative ? 0 : ends[axis] - (axis == 0 ? instruction.access_bytes : 1);
  }
  return place;
}

/// Calls `find(lane, footprint)`, which returns the lane's texture, and adds up the unit's work.
template <class Find>
TexelWork work_of_quads(LaneMask lanes, TextureUse use, Find find) {
  TexelWork work;
  std::array<TexelFootprint, kQuadLanes> quad;
  for (unsigned first = 0; first < kWarpSize; first += kQuadLanes) {
    const Texture* shared = nullptr;
    std::size_t count = 0;
    for_each_bit(lanes & 0xfU << first, [&](unsigned lane) {
      TexelFootprint& footprint = quad[count++];
      footprint.count = 0;
      const Texture* own = find(lane, footprint);
      shared = own != nullptr ? own : shared;
      work.squares = std::max(work.squares, static_cast<std::uint8_t>(footprint.count / kCorners));
    });
    if (shared != nullptr) {
      work.half_turns = static_cast<std::uint16_t>(
          work.half_turns + half_turns_of(std::span{quad}.first(count), *shared, use));
    }
  }
  return work;
}

}  // namespace

void LiveBlock::use_texture_unit(Warp& warp, const Instruction& instruction, MemoryAccess& access) {
  textures_ = textures_ ? std::move(textures_) : std::make_unique<BlockTextures>();
  TexelAccess& texels = textures_->access;
  texels.pieces.clear();
  texels.filter = nullptr;
  access.bytes = instruction.access_bytes;
  access.data = &warp.registers.row(instruction.result);
  access.texels = &texels;
  if (instruction.texture.is_of_surface()) {
    access_surface(warp, instruction, access);
  } else {
    read_texture(warp, instruction, access);
  }
  // Only a piece's first bytes need lie in the allocation, since a texture may end within a run.
  for (MemoryAccess& piece : texels.pieces) {
    const std::uint8_t bytes = std::exchange(piece.bytes, instruction.access_bytes);
    place_global(warp, false, piece);
    piece.bytes = bytes;
  }
  // For those who know only ordinary accesses, each thread has an address of the first piece.
  access.addresses = {};
  if (!texels.pieces.empty()) {
    const MemoryAccess& first = texels.pieces.front();
    for_each_bit(access.lanes, [&](unsigned lane) {
      access.addresses[lane] =
          first.addresses[(first.lanes >> lane & 1) != 0 ? lane : lowest_lane(first.lanes)];
    });
  }
}

// A card reads zero from an object that is not there, or is not what the instruction takes it for.
const Texture* LiveBlock::texture_at(const Warp& warp, const Instruction& instruction,
                                     unsigned lane, std::uint32_t handle) const {
  const TextureTable* table = grid_.context().textures.get();
  const Texture* texture =
      table != nullptr && handle < table->size() ? (*table)[handle].get() : nullptr;
  const TextureForm form = instruction.texture;
  const auto note = [&](std::string_view what) {
    report(grid_.context().on_texture_note,
           {warp.convergence.position(), coordinates_, warp.first_thread + lane, what});
  };
  if (texture == nullptr) {
    note("an object that does not exist reads as zero");
    return nullptr;
  }
  const bool is_linear_memory = texture->levels[0].pitch == 0_B;
  if (form.use != TextureUse::Measure &&
      (texture->shape != form.shape || (is_linear_memory && form.use != TextureUse::Fetch))) {
    note("an object of another shape than the call's reads as zero");
    return nullptr;
  }
  if (texture->is_anisotropic && (form.use == TextureUse::SampleByGradients ||
                                  (form.use == TextureUse::Sample && texture->levels.size() > 1))) {
    fault(warp, lane, "anisotropic filtering is not simulated");
  }
  if (texture->filters_levels && !texture->gives_floats() && form.use < TextureUse::Gather) {
    fault(warp, lane, "blending a mipmap's levels of integers is not simulated");
  }
  if (form.use == TextureUse::SampleByGradients && texture->levels.size() > 1) {
    note("the level that gradients choose may differ slightly from a card's");
  } else if (texture->scales_places && form.use < TextureUse::Fetch &&
             !has_known_rounding(*texture)) {
    note("places in a texture as large as this may be rounded otherwise than on a card");
  }
  return texture;
}

void LiveBlock::read_texture(Warp& warp, const Instruction& instruction, MemoryAccess& access) {
  const TextureForm form = instruction.texture;
  TexelAccess& texels = textures_->access;
  warp.registers.set_predicate(instruction.predicate_results[0], 0, access.lanes);  // Not sparse.
  TexelRead& read = textures_->idle_read();
  read.begin(instruction, warp.registers, texels);
  texels.work =
      work_of_quads(access.lanes, form.use, [&](unsigned lane, TexelFootprint& footprint) {
        const TextureArguments arguments(warp.registers, instruction, lane);
        const Texture* texture = texture_at(warp, instruction, lane, arguments.object());
        if (texture != nullptr && form.use == TextureUse::Measure) {
          write_channels(warp.registers, instruction, lane,
                         size_in_texels(*texture, arguments.level()));
          return texture;
        }
        if (texture != nullptr) {
          find_footprint(*texture, form, arguments, footprint);
        }
        read.add(lane, texture, footprint);
        return texture;
      });
  texels.work.results = static_cast<std::uint8_t>(std::popcount(unsigned{form.channels}));
  read.give_buffers();
}

void LiveBlock::access_surface(Warp& warp, const Instruction& instruction, MemoryAccess& access) {
  static std::array<Lanes, 4> zeros{};  // Nothing writes them.
  const bool loads = instruction.operation == Operation::Load;
  MemoryAccess piece{{}, 0, access.bytes, instruction.modifiers.is_signed, access.data};
  if (!loads) {
    piece.data =
        instruction.stored == kDiscardRow ? zeros.data() : &warp.registers.row(instruction.stored);
  }
  TexelAccess& texels = textures_->access;
  texels.work = work_of_quads(
      access.lanes, instruction.texture.use, [&](unsigned lane, TexelFootprint& footprint) {
        const TextureArguments arguments(warp.registers, instruction, lane);
        const Texture* surface = texture_at(warp, instruction, lane, arguments.object());
        const auto asked = arguments.whole_place();
        if (asked[0] % piece.bytes != 0) {
          fault(warp, lane,
                fmt::format("misaligned access of {} bytes at byte {} of a surface's row",
                            piece.bytes, static_cast<std::int32_t>(asked[0])),
                ThreadFault::Kind::MisalignedAddress);
        }
        if (const auto place = surface != nullptr ? place_on_surface(*surface, instruction, asked)
                                                  : std::nullopt) {
          const auto [column, row, slice] = *place;
          footprint.taps[footprint.count++] =
              Tap::at(surface->levels[0], Bytes{column}, row, slice);
          piece.addresses[lane] = footprint.taps[0].address.value();
          piece.lanes |= 1U << lane;
        } else if (surface != nullptr && instruction.texture.use == TextureUse::SurfaceOrTrap) {
          const auto [width, height, slices] = surface->levels[0].size;
          fault(warp, lane,
                fmt::format("out-of-bounds access at ({}) of a surface of {} bytes by {} by {}",
                            fmt::join(std::bit_cast<std::array<std::int32_t, 3>>(asked), ", "),
                            width * surface->format.bytes(), height, slices),
                ThreadFault::Kind::IllegalAddress);
        }
        return surface;
      });
  if (loads) {
    texels.work.results = static_cast<std::uint8_t>(divide_up<unsigned>(piece.bytes, 4));
    piece.target().load(access.lanes & ~piece.lanes, [](unsigned) { return zeros.data(); });
  }
  if (piece.lanes != 0) {
    texels.pieces.push_back(piece);
  }
}

}  // namespace weft::isa
