// Linked into an image: its exception needs the FDE, personality routine and LSDA that the C++ compiler wrote.
#include <cstdio>
#include <stdexcept>

[[gnu::noinline]] static void fail() { throw std::runtime_error("caught in C++"); }

[[gnu::constructor]] static void catch_at_start() {
  try {
    fail();
  } catch (const std::exception &e) {
    std::fprintf(stderr, "%s\n", e.what());
  }
}
