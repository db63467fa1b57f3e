/* Steps through each of the methods, and at every instruction asks Windows for the caller and its registers. */
#include <windows.h>

int printf(const char *, ...);

typedef void method(int leave_early);
extern method *methods[];
extern char methods_start[], methods_end[];

#define TRAP_FLAG 0x100

static CONTEXT caller;
static int entered, steps, wrong;

static int same_registers(const CONTEXT *a, const CONTEXT *b) {
    for (int i = 6; i < 16; i++) {
        if ((&a->Xmm0)[i].Low != (&b->Xmm0)[i].Low || (&a->Xmm0)[i].High != (&b->Xmm0)[i].High) {
            return 0;
        }
    }
    return a->Rip == b->Rip && a->Rsp == b->Rsp && a->Rbx == b->Rbx && a->Rbp == b->Rbp && a->Rsi == b->Rsi
        && a->Rdi == b->Rdi && a->R12 == b->R12 && a->R13 == b->R13 && a->R14 == b->R14 && a->R15 == b->R15;
}

static void unwind_leaf(CONTEXT *context) {
    context->Rip = *(DWORD64 *) context->Rsp;
    context->Rsp += 8;
}

static LONG CALLBACK on_step(EXCEPTION_POINTERS *exception) {
    if (exception->ExceptionRecord->ExceptionCode != EXCEPTION_SINGLE_STEP) {
        ExitProcess(2);
    }
    CONTEXT *now = exception->ContextRecord;
    int inside = now->Rip >= (DWORD64) methods_start && now->Rip < (DWORD64) methods_end;
    if (inside) {
        if (!entered) {
            caller = *now;
            unwind_leaf(&caller);
            entered = 1;
        }
        CONTEXT found = *now;
        DWORD64 base, frame;
        void *data;
        RUNTIME_FUNCTION *entry = RtlLookupFunctionEntry(now->Rip, &base, NULL);
        if (entry) {
            RtlVirtualUnwind(UNW_FLAG_NHANDLER, base, now->Rip, entry, &found, &data, &frame, NULL);
        } else {
            unwind_leaf(&found);
        }
        steps++;
        if (!same_registers(&found, &caller)) {
            wrong++;
            printf("wrong at %#llx\n", now->Rip - (DWORD64) methods_start);
        }
    }
    now->EFlags = inside || !entered ? now->EFlags | TRAP_FLAG : now->EFlags & ~TRAP_FLAG;
    return EXCEPTION_CONTINUE_EXECUTION;
}

void start(void) {
    AddVectoredExceptionHandler(1, on_step);
    for (method **each = methods; *each; each++) {
        for (int leave_early = 0; leave_early < 2; leave_early++) {
            entered = 0;
            __asm__ volatile("pushfq; orq %0, (%%rsp); popfq" : : "i"(TRAP_FLAG) : "memory");
            (*each)(leave_early);
        }
    }
    printf("%d steps, %d wrong\n", steps, wrong);
    ExitProcess(0);
}
