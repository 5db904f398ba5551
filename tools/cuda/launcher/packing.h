// Plain structures as bytes, for another process of the same build.
#pragma once

#include <cstring>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "sim/core/error.h"
#include "sim/core/files.h"

namespace weft::cuda::launcher {

/// `visit(whole, pack)` passes all of a structure's fields to `pack`. Structures that can be
/// copied as bytes need none.
template <class Structure>
struct Fields;

class Packer {
 public:
  void operator()(auto&... values) { (put(values), ...); }

  [[nodiscard]] std::string_view bytes() const { return bytes_; }

 private:
  template <class T>
  void put(T& value) {
    if constexpr (std::is_convertible_v<T, std::string_view>) {
      put_size(value.size());
      bytes_ += value;
    } else if constexpr (std::is_trivially_copyable_v<T>) {
      bytes_.append(reinterpret_cast<const char*>(&value), sizeof(T));
    } else {
      Fields<T>::visit(value, *this);
    }
  }
  void put(Path& path) { put(path.native()); }
  template <class T>
  void put(std::optional<T>& value) {
    put_size(value ? 1 : 0);
    if (value) {
      put(*value);
    }
  }
  template <class T>
  void put(std::vector<T>& items) {
    put_size(items.size());
    for (T& item : items) {
      put(item);
    }
  }
  template <class Key, class Value>
  void put(std::map<Key, Value>& entries) {
    put_size(entries.size());
    for (auto& entry : entries) {
      (*this)(entry.first, entry.second);
    }
  }
  void put_size(std::size_t size) { put(size); }

  std::string bytes_;
};

/// Throws InputError if the bytes end early.
class Unpacker {
 public:
  explicit Unpacker(std::span<const std::byte> bytes)
      : rest_(reinterpret_cast<const char*>(bytes.data()), bytes.size()) {}

  void operator()(auto&... values) { (get(values), ...); }

 private:
  template <class T>
  void get(T& value) {
    if constexpr (std::is_same_v<T, std::string> || std::is_same_v<T, Path>) {
      value = take(get_size());
    } else if constexpr (std::is_trivially_copyable_v<T>) {
      std::memcpy(static_cast<void*>(&value), take(sizeof(T)).data(), sizeof(T));
    } else {
      Fields<T>::visit(value, *this);
    }
  }
  /// Views are of the few names that live as long as the process.
  void get(std::string_view& name) {
    static std::set<std::string> names;
    name = *names.emplace(take(get_size())).first;
  }
  template <class T>
  void get(std::optional<T>& value) {
    if (get_size() != 0) {
      get(value.emplace());
    }
  }
  template <class T>
  void get(std::vector<T>& items) {
    for (std::size_t left = get_size(); left != 0; --left) {
      get(items.emplace_back());
    }
  }
  template <class Key, class Value>
  void get(std::map<Key, Value>& entries) {
    for (std::size_t left = get_size(); left != 0; --left) {
      Key key;
      get(key);
      get(entries[key]);
    }
  }
  std::size_t get_size() {
    std::size_t size = 0;
    get(size);
    return size;
  }
  std::string_view take(std::size_t size) {
    if (size > rest_.size()) {
      throw InputError("a message between weftsim and the program is cut short");
    }
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }

  std::string_view rest_;
};

}  // namespace weft::cuda::launcher
