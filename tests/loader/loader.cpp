#include <dlfcn.h>
#include <unistd.h>

int outer_status();

// By the end the library is gone again, and no handler runs at the exit.
int main(int /*argc*/, char** argv) {
  void* library = ::dlopen(argv[1], RTLD_NOW);
  ::_exit(library != nullptr && ::dlclose(library) == 0 ? outer_status() : 1);
}
