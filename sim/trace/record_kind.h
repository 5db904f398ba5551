#pragma once

namespace weft::trace {

/// The number that starts each record of the host's calls. Files keep these: never renumber them.
enum class RecordKind : unsigned {
  Allocate = 0,
  CreateQueue = 1,
  Submit = 2,
  Synchronize = 3,
  Other = 4,
  BeginRun = 5,
  HostWork = 12,
  // One of these follows Submit.
  Copy = 16,
  Launch = 17,
  Record = 18,
  Wait = 19,
};

}  // namespace weft::trace
