# A Windows x64 library with no unwind data. Its second function breaks the convention, since it makes a call.
        .intel_syntax noprefix
        .text

        .globl plain_spin
plain_spin:
        lock inc dword ptr [rcx]
1:      jmp 1b

        .globl plain_call
plain_call:
        sub rsp, 40
        call rcx
        add rsp, 40
        ret
