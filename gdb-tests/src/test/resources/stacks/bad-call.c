// Calls through a pointer to unmapped memory, read-only data or the heap. On Windows it writes bad-call.dmp.
#include <stdlib.h>
#include <string.h>
#ifdef _WIN32
#include <windows.h>

#include <dbghelp.h>

static LONG WINAPI handle_fault(EXCEPTION_POINTERS *exception) {
  MINIDUMP_EXCEPTION_INFORMATION fault = {GetCurrentThreadId(), exception, FALSE};
  HANDLE file = CreateFileA("bad-call.dmp", GENERIC_WRITE, 0, NULL, CREATE_ALWAYS, 0, NULL);
  MiniDumpWriteDump(GetCurrentProcess(), GetCurrentProcessId(), file, MiniDumpNormal, &fault, NULL, NULL);
  CloseHandle(file);
  return TerminateProcess(GetCurrentProcess(), 0);
}
#else
#include <signal.h>

static void handle_fault(int signal_number) { __builtin_trap(); }
#endif

static const char constant[16] = {1};
static void (*volatile target)(void);
static volatile int call_count;

__attribute__((noinline)) void call_target(void) {
  target();
  call_count++;
}

__attribute__((noinline)) void call_outer(void) {
  call_target();
  call_count++;
}

int main(int argc, char **argv) {
#ifdef _WIN32
  AddVectoredExceptionHandler(1, handle_fault);
#else
  signal(SIGSEGV, handle_fault);
#endif
  if (strcmp(argv[1], "constant") == 0) {
    target = (void *)constant;
  } else if (strcmp(argv[1], "heap") == 0) {
    target = malloc(16);
  } else {
    target = (void *)strtoull(argv[1], NULL, 16);
  }
  call_outer();
  return call_count;
}
