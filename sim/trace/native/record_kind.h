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
  Free = 6,
  FreePages = 7,  ///< In numbers of `kGpuPage`. Only 0.1.0 writes it.
  ImpliedSubmit = 8,
  Query = 9,
  Idle = 10,
  SwitchThread = 11,
  HostWork = 12,
  Sleep = 13,
  QueryAbout = 14,
  Mark = 15,
  // One of these follows Submit or ImpliedSubmit.
  Copy = 16,
  Launch = 17,
  Record = 18,
  Wait = 19,
  MigratePages = 20,  ///< As FreePages.
  Callback = 21,
  RecordAfterHandover = 22,
  RecordUntimed = 23,
  // These add to the command that follows them.
  Priority = 24,
  Rows = 25,
  Fill = 26,
  ThroughHost = 27,
  Residency = 28,
  // Managed memory, by its bytes. The last is a command.
  AllocateManaged = 29,
  FreeManaged = 30,
  Advise = 31,
  Migrate = 32,
  // Graphs. A command follows the last two, as it does Submit.
  Graph = 33,
  PieceSubmit = 34,
  ChainedSubmit = 35,
  // These add to the launch that follows them.
  Cluster = 36,
  StartsEarly = 37,
  Tiles = 38,  ///< Follows Rows, with a bit for each side that is a CUDA array.
  BindMulticast = 39,
  NameCollective = 48,
  CollectiveTag = 49,  ///< Adds to the launch that follows it.
};

}  // namespace weft::trace
