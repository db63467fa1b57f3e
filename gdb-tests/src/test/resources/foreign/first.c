/* Linked with --wrap=main, so that the Java program runs under C, C++ and Rust frames. */
struct ticket {
  int number;
  const char *holder;
};

int through_cpp(int argc, char **argv, struct ticket *ticket);

struct ticket c_ticket = {17, "from C"};

static inline __attribute__((always_inline)) int hand_over(int argc, char **argv) {
  return through_cpp(argc, argv, &c_ticket);
}

int __wrap_main(int argc, char **argv) {
  volatile int c_local = 100;
  return hand_over(argc, argv) + c_local - 100;
}
