/* Stops with threads in a callback of libc, in handlers on two kinds of stack and in unusual frames. */
#define _GNU_SOURCE
#include <alloca.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#define NOINLINE __attribute__((noipa))
#define INLINE inline __attribute__((always_inline))

static sem_t arrived;
static volatile int sink;
static void (*volatile nowhere)(void);

static INLINE void park(void) {
  sem_post(&arrived);
  while (sink >= 0) pause();
}

static int compare(const void *a, const void *b) {
  park();
  return 0;
}

static void *in_callback(void *unused) {
  int numbers[] = {3, 2, 1};
  qsort(numbers, 3, sizeof *numbers, compare);
  return NULL;
}

static void handler(int signal) {
  park();
  sink++;
}

/* Its first instruction faults, so the address before that belongs to another function. */
static NOINLINE int fault(volatile int *address) { return *address; }

static void *in_handler(void *alternate) {
  if (alternate) sigaltstack(&(stack_t){.ss_sp = alternate, .ss_size = 1 << 16}, NULL);
  sink = fault(NULL) + 1;
  return NULL;
}

static NOINLINE void use(void *memory) { park(); }

/* Both together make gcc find the caller's frame by an expression. */
static NOINLINE void realigned(int size) {
  _Alignas(64) char aligned[64];
  char *more = alloca(size);
  *(char *volatile *)aligned = more;
  use(aligned);
  sink++;
}

static NOINLINE void variable(int size) {
  volatile char *memory = alloca(size);
  memory[0] = 1;
  realigned(size);
  memory[1] = 2;
}

static void *in_odd_frames(void *unused) {
  variable(200);
  return NULL;
}

/* The tests step from here through the PLT, the lazy binder and the vDSO. */
NOINLINE void all_parked(void) {
  struct timespec time;
  clock_gettime(CLOCK_REALTIME, &time);
  nowhere();
  sink++;
}

int main(void) {
  /* This lies above the stack of the thread that uses it. */
  char alternate[1 << 16];
  sem_init(&arrived, 0, 0);
  sigaction(SIGSEGV, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_ONSTACK}, NULL);
  pthread_attr_t small;
  pthread_attr_init(&small);
  pthread_attr_setstacksize(&small, 1 << 16);
  pthread_t thread;
  pthread_create(&thread, &small, in_callback, NULL);
  pthread_create(&thread, &small, in_handler, NULL);
  pthread_create(&thread, &small, in_handler, alternate);
  pthread_create(&thread, &small, in_odd_frames, NULL);
  for (int i = 0; i < 4; i++) sem_wait(&arrived);
  all_parked();
  return sink;
}
