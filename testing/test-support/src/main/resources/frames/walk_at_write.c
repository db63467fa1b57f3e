/* Preloaded into an image. When Java code writes its output, this walks the stack in the way that $WALKER names. */
#define _GNU_SOURCE
#define UNW_LOCAL_ONLY
#include <dlfcn.h>
#include <execinfo.h>
#include <libunwind.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { DEEPEST = 256 };

static void print_frame(void *pc) {
  Dl_info found = {0};
  dladdr(pc, &found);
  printf("#%p %s\n", pc, found.dli_sname ? found.dli_sname : "");
}

static void walk(const char *walker) {
  if (strcmp(walker, "backtrace") == 0) {
    /* libunwind defines a function of this name too. */
    int (*glibc_backtrace)(void **, int) = dlsym(dlopen("libc.so.6", RTLD_LAZY), "backtrace");
    void *frames[DEEPEST];
    for (int i = 0, count = glibc_backtrace(frames, DEEPEST); i < count; i++) print_frame(frames[i]);
  } else if (strcmp(walker, "libunwind") == 0) {
    unw_context_t context;
    unw_cursor_t cursor;
    unw_word_t pc;
    unw_getcontext(&context);
    unw_init_local(&cursor, &context);
    for (int i = 0; i < DEEPEST && unw_step(&cursor) > 0; i++) {
      unw_get_reg(&cursor, UNW_REG_IP, &pc);
      print_frame((void *)pc);
    }
  } else {
    /* This process must be asleep in wait first: glibc's clone has no unwind rules where it returns. */
    char command[160];
    snprintf(command, sizeof command, "until grep -q ') S' /proc/%1$d/stat; do :; done; eu-stack -1 -p %1$d", getpid());
    unsetenv("LD_PRELOAD");
    prctl(PR_SET_PTRACER, getpid());
    if (system(command) == -1) perror("eu-stack");
  }
  fflush(stdout);
}

ssize_t write(int file, const void *bytes, size_t count) {
  static int walked;
  if (file == STDOUT_FILENO && !walked++) walk(getenv("WALKER"));
  return syscall(SYS_write, file, bytes, count);
}
