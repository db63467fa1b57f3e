# relay(callback, trap) has no CFI. It calls callback with its own return address, after an int3 if trap is set.
    .globl relay
    .type relay, @function
relay:
    sub  $40, %rsp
    mov  %rdi, %rax
    mov  40(%rsp), %rdi
    test %esi, %esi
    jz   1f
    int3
1:  call *%rax
    add  $40, %rsp
    ret
    .size relay, . - relay
    .section .note.GNU-stack, ""
