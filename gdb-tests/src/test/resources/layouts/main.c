/* Uses thread-local storage and a large .bss, and unwinds through relay where the C library has an unwinder. */
#include <stdio.h>
#include <unwind.h>

int relay(int (*callback)(void *), int trap);

__thread volatile int thread_local_value = 42;
#ifndef BSS_SIZE
#define BSS_SIZE (32 << 20)
#endif
volatile char zeros[BSS_SIZE];

#ifdef __GLIBC__
static _Unwind_Reason_Code clear_if_reached(struct _Unwind_Context *context, void *expected) {
    void **address = expected;
    if ((void *)_Unwind_GetIP(context) == *address) *address = NULL;
    return _URC_NO_REASON;
}
#endif

static int unwind_to(void *return_address) {
#ifdef __GLIBC__
    _Unwind_Backtrace(clear_if_reached, &return_address);
    return return_address != NULL;
#else
    return 0;
#endif
}

int main(int argc, char **argv) {
    zeros[sizeof zeros - 1] = 1;
    printf("%d %d\n", thread_local_value, zeros[0]);
    int status = relay(unwind_to, argc > 1);
    fflush(stdout);
    return status;
}
