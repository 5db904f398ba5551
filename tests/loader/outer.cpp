#include <array>

int inner_status();

/// More than the dynamic linker has to spare while it is watched.
[[gnu::tls_model("initial-exec")]] thread_local std::array<int, 16'384> thread_data;

int outer_status() { return inner_status() + thread_data.back(); }
