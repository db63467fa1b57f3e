/* A program for AArch64 Linux with no C library, which dies in a leaf under a signal handler. */
#define NOINLINE __attribute__((noinline))

static volatile int sink;

static long system_call(long number, long a, long b, long c, long d) {
  register long x8 __asm__("x8") = number, x0 __asm__("x0") = a, x1 __asm__("x1") = b, x2 __asm__("x2") = c,
                   x3 __asm__("x3") = d;
  __asm__ volatile("svc #0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2), "r"(x3) : "memory");
  return x0;
}

NOINLINE int crash(volatile int *address) { return *address; }

static inline int inlined(void) { return crash((int *)8L + sink) + 1; }

NOINLINE void handler(int signal) { sink = inlined(); }

NOINLINE void interrupted(void) { __asm__ volatile("udf #0"); }

NOINLINE void variable(int size) {
  volatile char memory[size];
  memory[0] = 1;
  interrupted();
  memory[1] = 2;
}

NOINLINE void large(void) {
  volatile char memory[100000];
  memory[sink] = 1;
  variable(100 + sink);
  memory[1] = 2;
}

NOINLINE void start(void) {
  enum { RT_SIGACTION = 134, SIGILL = 4 };
  static long action[4] = {(long)handler};
  system_call(RT_SIGACTION, SIGILL, (long)action, 0, 8);
  large();
  sink++;
}

__asm__(".globl _start; .type _start, %function; _start: .cfi_startproc; .cfi_undefined x30\n"
        "mov x29, #0; bl start; .cfi_endproc; .size _start, . - _start");
