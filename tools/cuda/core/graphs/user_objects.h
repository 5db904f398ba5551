#pragma once

#include <functional>
#include <map>
#include <memory>

#include "tools/cuda/core/graphs/work.h"

namespace weft::cuda {

/// Something of the program's, which lives for as long as the program or a graph refers to it.
class UserObject {
 public:
  explicit UserObject(std::function<void()> on_end) : on_end_(std::move(on_end)) {}
  ~UserObject() { on_end_(); }
  UserObject(const UserObject&) = delete;
  UserObject& operator=(const UserObject&) = delete;

 private:
  std::function<void()> on_end_;
};

/// What one owner holds of user objects. These throw CallFailure.
class References {
 public:
  void retain(const std::shared_ptr<UserObject>& object, unsigned count);
  void release(const std::shared_ptr<UserObject>& object, unsigned count);
  void add(const References& more);
  [[nodiscard]] bool empty() const { return counts_.empty(); }

 private:
  std::map<std::shared_ptr<UserObject>, std::uint64_t> counts_;
};

class UserObjects {
 public:
  /// Runs one of the program's destructors, in a thread of its own as CUDA does.
  using Runner = std::function<void(std::function<void()>)>;

  explicit UserObjects(Runner run) : run_(std::move(run)) {}

  // These throw CallFailure.
  UserObject* create(work::Host destructor, unsigned count, unsigned flags);
  [[nodiscard]] std::shared_ptr<UserObject> resolve(const UserObject* handle) const;

  References& of_program() { return of_program_; }

 private:
  Runner run_;
  std::map<const UserObject*, std::weak_ptr<UserObject>> known_;
  References of_program_;
};

}  // namespace weft::cuda
