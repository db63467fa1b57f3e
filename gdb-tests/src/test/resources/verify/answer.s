# The code of answer.jsonl.
        .globl main, counter
main:   push %rbx
        sub $16, %rsp
        mov $21, %ecx
        lea (%rcx,%rcx), %ebx
        mov %ebx, 8(%rsp)
        add $16, %rsp
        pop %rbx
        ret
        .data
counter: .long 0x11223344
        .section .note.GNU-stack,""
