#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <ranges>
#include <string>
#include <tuple>

#include "sim/isa/listing/listing.h"
#include "sim/isa/texture/texture.h"

namespace weft::cuda {

/// How a value is kept once it has come from another process: with all that a view only points to.
template <class T>
struct Kept {
  using Type = T;
};
template <>
struct Kept<std::string_view> {
  using Type = std::string;
};
template <class T>
struct Kept<std::span<const T>> {
  using Type = std::vector<T>;
};

// The fields that are sent, of what is neither plain data nor a list.
inline auto fields_of(isa::Variable& all) {
  return std::tie(all.name, all.kind, all.offset, all.size);
}
inline auto fields_of(isa::Listing& outline) {
  return std::tie(outline.kernels, outline.data.variables);
}
inline auto fields_of(isa::KernelListing& outline) {
  return std::tie(outline.name, outline.architecture, outline.registers, outline.shared_bytes,
                  outline.local_bytes, outline.parameter_base, outline.parameters);
}
inline auto fields_of(isa::Texture& all) {
  auto& [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p] = all;
  return std::tie(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p);
}

/// Values on their way between two processes of the same build, which take them in the order in
/// which they were put.
class Packet {
 public:
  Packet() = default;
  explicit Packet(std::string bytes) : bytes_(std::move(bytes)) {}

  [[nodiscard]] const std::string& bytes() const { return bytes_; }

  template <class... T>
  Packet& put(const T&... values) {
    (put_one(values), ...);
    return *this;
  }

  template <class T>
  T take() {
    if constexpr (kIsPlain<T>) {
      std::array<char, sizeof(T)> bytes{};
      take_bytes(bytes.data(), bytes.size());
      return std::bit_cast<T>(bytes);
    } else if constexpr (std::ranges::range<T>) {
      using Item = std::ranges::range_value_t<T>;
      T list(take<std::size_t>(), Item{});
      if constexpr (kIsPlain<Item>) {
        take_bytes(list.data(), std::span{list}.size_bytes());
      } else {
        std::ranges::generate(list, [&] { return take<Item>(); });
      }
      return list;
    } else {
      T whole{};
      std::apply([&]<class... Field>(Field&... fields) { ((fields = take<Field>()), ...); },
                 fields_of(whole));
      return whole;
    }
  }

 private:
  template <class T>
  static constexpr bool kIsPlain =
      std::is_trivially_copyable_v<T>&& std::is_same_v<typename Kept<T>::Type, T>;

  template <class T>
  void put_one(const T& value) {
    if constexpr (kIsPlain<T>) {
      bytes_.append(reinterpret_cast<const char*>(&value), sizeof(T));
    } else if constexpr (std::ranges::range<T>) {
      put(value.size());
      if constexpr (kIsPlain<std::ranges::range_value_t<T>>) {
        bytes_.append(reinterpret_cast<const char*>(value.data()), std::span{value}.size_bytes());
      } else {
        std::ranges::for_each(value, [&](const auto& item) { put(item); });
      }
    } else {
      // They are only read.
      std::apply([&](const auto&... fields) { put(fields...); }, fields_of(const_cast<T&>(value)));
    }
  }

  void take_bytes(void* to, std::size_t count) {
    taken_ += bytes_.copy(static_cast<char*>(to), count, taken_);
  }

  std::string bytes_;
  std::size_t taken_ = 0;
};

}  // namespace weft::cuda
