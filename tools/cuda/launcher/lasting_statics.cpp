// A CUDA program makes calls from its own destructors, and the stand-in's thread runs until the
// process is gone. So this library's static objects are never destroyed: the linker sends their
// registration here. It does so after link-time optimisation, which would find this unused.

// NOLINTNEXTLINE(readability-identifier-naming): the linker's name.
extern "C" [[gnu::used, gnu::visibility("hidden")]] int __wrap___cxa_atexit(
    void (* /*destructor*/)(void*), void* /*object*/, void* /*library*/) {
  return 0;
}
