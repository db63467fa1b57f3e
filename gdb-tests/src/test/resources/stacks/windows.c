/* Writes a minidump of threads that stand in chosen places, and prints the frames that RtlVirtualUnwind finds.
   Then it single-steps through prologues and epilogues, and prints the state and those frames at each instruction.
   Last it faults, and writes a minidump of that. */
#include <windows.h>
#include <dbghelp.h>

int printf(const char *, ...);
int fflush(void *);

#define NOINLINE __attribute__((noinline))

/* In frames.s */
void spin_in_leaf(volatile LONG *arrived);
void chained(void (*callee)(void));
void traced(void (*callee)(void));
/* In plain.s, which has no unwind data */
__declspec(dllimport) void plain_spin(volatile LONG *arrived);
__declspec(dllimport) void plain_call(void (*callee)(void));

static volatile LONG arrived;
static volatile int sink;

static inline __attribute__((always_inline)) void inlined(void) {
  spin_in_leaf(&arrived);
  sink++;
}

static NOINLINE void calls_leaf(void) {
  sink++;
  inlined();
  sink++;
}

static NOINLINE void with_frame_register(void (*callee)(void)) {
  volatile char *memory = __builtin_alloca(100 + (sink & 1));
  memory[0] = 1;
  chained(callee);
  memory[1] = 2;
}

static NOINLINE void with_large_frame(void (*callee)(void)) {
  volatile char memory[1000];
  memory[sink & 1] = 1;
  with_frame_register(callee);
  memory[1] = 2;
}

static DWORD WINAPI in_leaf(void *unused) {
  with_large_frame(calls_leaf);
  return 0;
}

static DWORD WINAPI asleep(void *unused) {
  InterlockedIncrement(&arrived);
  Sleep(INFINITE);
  return 0;
}

static DWORD WINAPI in_plain_leaf(void *unused) {
  plain_spin(&arrived);
  return 0;
}

static DWORD WINAPI through_plain(void *unused) {
  plain_call(calls_leaf);
  return 0;
}

static void print_frames(CONTEXT context) {
  for (int depth = 0; context.Rip != 0; depth++) {
    printf(" %I64x", context.Rip);
    DWORD64 base, frame;
    void *handler_data;
    RUNTIME_FUNCTION *entry = RtlLookupFunctionEntry(context.Rip, &base, NULL);
    if (entry != NULL) {
      RtlVirtualUnwind(UNW_FLAG_NHANDLER, base, context.Rip, entry, &context, &handler_data, &frame, NULL);
    } else if (depth == 0) {
      context.Rip = *(DWORD64 *)context.Rsp;
      context.Rsp += 8;
    } else {
      break;
    }
  }
  printf("\n");
}

static LONG WINAPI on_step(EXCEPTION_POINTERS *exception) {
  CONTEXT *context = exception->ContextRecord;
  if (exception->ExceptionRecord->ExceptionCode != EXCEPTION_SINGLE_STEP) return EXCEPTION_CONTINUE_SEARCH;
  printf("registers");
  for (DWORD64 *value = &context->Rax; value <= &context->Rip; value++) printf(" %I64x", *value);
  printf("\nstack");
  for (DWORD64 *word = (DWORD64 *)context->Rsp; word < (DWORD64 *)((NT_TIB *)NtCurrentTeb())->StackBase; word++) {
    printf(" %I64x", *word);
  }
  printf("\nframes");
  print_frames(*context);
  if (sink >= 0) context->EFlags |= 0x100;
  return EXCEPTION_CONTINUE_EXECUTION;
}

static NOINLINE void nothing(void) { sink &= 1; }

static NOINLINE void stepped(void) {
  with_large_frame(nothing);
  sink = -1;
}

static void write_dump(const char *name, MINIDUMP_EXCEPTION_INFORMATION *fault) {
  HANDLE file = CreateFileA(name, GENERIC_WRITE, 0, NULL, CREATE_ALWAYS, 0, NULL);
  MiniDumpWriteDump(GetCurrentProcess(), GetCurrentProcessId(), file, MiniDumpNormal, fault, NULL, NULL);
  CloseHandle(file);
}

static LONG WINAPI on_fault(EXCEPTION_POINTERS *exception) {
  printf("thread faulted %lu", GetCurrentThreadId());
  print_frames(*exception->ContextRecord);
  write_dump("fault.dmp", &(MINIDUMP_EXCEPTION_INFORMATION){GetCurrentThreadId(), exception, FALSE});
  fflush(NULL);
  return TerminateProcess(GetCurrentProcess(), 0);
}

static NOINLINE void crash(void) { *(volatile int *)8 = 0; }

static NOINLINE void start_threads(void) {
  static const struct { const char *name; LPTHREAD_START_ROUTINE run; } kinds[] = {
      {"leaf", in_leaf}, {"asleep", asleep}, {"plain-before", in_plain_leaf},
      {"through-plain", through_plain}, {"plain-after", in_plain_leaf}};
  for (int i = 0; i < 5; i++) {
    DWORD id;
    HANDLE thread = CreateThread(NULL, 1 << 16, kinds[i].run, NULL, 0, &id);
    do Sleep(10); while (arrived <= i);
    SuspendThread(thread);
    static CONTEXT context = {.ContextFlags = CONTEXT_FULL};
    GetThreadContext(thread, &context);
    printf("thread %s %lu", kinds[i].name, id);
    print_frames(context);
  }
}

void start(void) {
  start_threads();
  write_dump("threads.dmp", NULL);
  printf("base %I64x\n", (DWORD64)GetModuleHandleA(NULL));
  AddVectoredExceptionHandler(1, on_step);
  traced(stepped);
  AddVectoredExceptionHandler(0, on_fault);
  with_large_frame(crash);
}
