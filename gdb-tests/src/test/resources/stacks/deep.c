/* Times three unwinders at the bottom of a stack of 30 functions, and saves that stack for a fourth.
   usage: deep STACK_FILE MILLISECONDS */
#define _GNU_SOURCE
#define UNW_LOCAL_ONLY
#include <dlfcn.h>
#include <libunwind.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define NOINLINE __attribute__((noipa))
enum { ROOM = 64, BATCH = 100 };

extern void *__libc_stack_end;
static const char *stack_file;
static double milliseconds;
static void *frames[ROOM];

static NOINLINE int by_steps(void **found, int room) {
  unw_context_t context;
  unw_cursor_t cursor;
  unw_getcontext(&context);
  unw_init_local(&cursor, &context);
  int count = 0;
  while (count < room && unw_step(&cursor) > 0) {
    unw_get_reg(&cursor, UNW_REG_IP, (unw_word_t *)&found[count++]);
  }
  return count;
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1e9 + time.tv_nsec;
}

static inline __attribute__((always_inline)) void measure(const char *name, int (*walk)(void **, int)) {
  walk(frames, ROOM);
  long walked = 0;
  double start = now(), elapsed;
  do {
    for (int i = 0; i < BATCH; i++) walked += walk(frames, ROOM);
    elapsed = now() - start;
  } while (elapsed < milliseconds * 1e6);
  printf("time %s %f\n", name, elapsed / walked);
}

static int print_module(struct dl_phdr_info *module, size_t size, void *program) {
  for (int i = 0; i < module->dlpi_phnum; i++) {
    const ElfW(Phdr) *segment = &module->dlpi_phdr[i];
    if (segment->p_type == PT_LOAD && segment->p_flags & PF_X) {
      long start = module->dlpi_addr + segment->p_vaddr;
      printf("module %ld %ld %ld %s\n", start, start + segment->p_memsz, module->dlpi_addr,
             *module->dlpi_name ? module->dlpi_name : (char *)program);
    }
  }
  return 0;
}

static NOINLINE int bottom(int depth) {
  measure("unw_step", by_steps);
  measure("unw_backtrace", unw_backtrace);
  /* libunwind has a function of this name too. */
  measure("backtrace", dlsym(dlopen("libc.so.6", RTLD_NOW), "backtrace"));

  unw_context_t context;
  unw_getcontext(&context);
  greg_t *registers = context.uc_mcontext.gregs;
  printf("registers %lld %lld %lld\n", registers[REG_RIP], registers[REG_RSP], registers[REG_RBP]);
  FILE *out = fopen(stack_file, "wb");
  fwrite((void *)registers[REG_RSP], 1, (char *)__libc_stack_end - (char *)registers[REG_RSP], out);
  fclose(out);
  for (int count = by_steps(frames, ROOM), i = 1; i < count; i++) printf("caller %ld\n", (long)frames[i]);
  return depth;
}

/* Each level has its own code and its own size of frame. */
#define LEVEL(n, callee) \
  static NOINLINE int level##n(int depth) { \
    volatile char locals[8 + n % 7 * 24]; \
    locals[0] = n; \
    return callee(depth + 1) + locals[0]; \
  }
#define FIVE(a, b, c, d, e, callee) \
  LEVEL(a, callee) LEVEL(b, level##a) LEVEL(c, level##b) LEVEL(d, level##c) LEVEL(e, level##d)
FIVE(1, 2, 3, 4, 5, bottom)
FIVE(6, 7, 8, 9, 10, level5)
FIVE(11, 12, 13, 14, 15, level10)
FIVE(16, 17, 18, 19, 20, level15)
FIVE(21, 22, 23, 24, 25, level20)
FIVE(26, 27, 28, 29, 30, level25)

int main(int argc, char **argv) {
  stack_file = argv[1];
  milliseconds = atof(argv[2]);
  dl_iterate_phdr(print_module, argv[0]);
  return level30(0) == 0;
}
