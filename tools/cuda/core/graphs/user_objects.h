#pragma once

#include <map>
#include <memory>

#include "tools/cuda/core/graphs/work.h"
#include "tools/cuda/core/host/callbacks.h"

namespace weft::cuda {

/// Something of the program's, which lives for as long as the program or a graph refers to it.
class UserObject {
 public:
  UserObject(work::Host destructor, Callbacks& callbacks)
      : destructor_(destructor), callbacks_(callbacks) {}
  /// Runs the program's destructor, in a thread of its own as CUDA does.
  ~UserObject();
  UserObject(const UserObject&) = delete;
  UserObject& operator=(const UserObject&) = delete;

 private:
  work::Host destructor_;
  Callbacks& callbacks_;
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
  explicit UserObjects(Callbacks& callbacks) : callbacks_(callbacks) {}

  // These throw CallFailure.
  UserObject* create(work::Host destructor, unsigned count, unsigned flags);
  [[nodiscard]] std::shared_ptr<UserObject> resolve(const UserObject* handle) const;

  References& of_program() { return of_program_; }

 private:
  Callbacks& callbacks_;
  std::map<const UserObject*, std::weak_ptr<UserObject>> known_;
  References of_program_;
};

}  // namespace weft::cuda
