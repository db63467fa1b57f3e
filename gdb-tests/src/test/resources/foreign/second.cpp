extern "C" int through_rust(int argc, char **argv);

namespace relay {
template <typename T> struct Runner {
  T laps;
  __attribute__((noinline)) int pass(int argc, char **argv) {
    int status = through_rust(argc, argv);
    return status + laps - 4;
  }
};
} // namespace relay

extern "C" int through_cpp(int argc, char **argv, void *) {
  relay::Runner<long> runner{4};
  return runner.pass(argc, argv);
}
