# Windows x64 functions in shapes that a C compiler does not make on demand.
        .intel_syntax noprefix
        .text

        .globl spin_in_leaf
spin_in_leaf:
        lock inc dword ptr [rcx]
1:      jmp 1b

# Calls its argument with the trap flag set.
        .globl traced
        .seh_proc traced
traced:
        sub rsp, 40
        .seh_stackalloc 40
        .seh_endprologue
        pushfq
        or dword ptr [rsp], 0x100
        popfq
        call rcx
        nop
        add rsp, 40
        ret
        .seh_endproc

# Has a second part with an entry of its own, which saves the caller's frame register late.
        .globl chained
chained:
        push r12
        sub rsp, 48
.Lsecond_part:
        mov [rsp + 32], rbp
        xor ebp, ebp
        call rcx
        mov rbp, [rsp + 32]
        add rsp, 48
        pop r12
        ret
.Lchained_end:

        .section .xdata, "dr"
        .balign 4
.Lfirst_info:
        .byte 1, 6, 2, 0                # version 1, 6 bytes of prologue, 2 codes
        .byte 6, 0x52                   # UWOP_ALLOC_SMALL 48
        .byte 2, 0xc0                   # UWOP_PUSH_NONVOL r12
.Lsecond_info:
        .byte 0x21, 5, 2, 0             # UNW_FLAG_CHAININFO
        .byte 5, 0x54, 4, 0             # UWOP_SAVE_NONVOL rbp at 32
        .rva chained, .Lsecond_part, .Lfirst_info

        .section .pdata, "dr"
        .rva chained, .Lsecond_part, .Lfirst_info
        .rva .Lsecond_part, .Lchained_end, .Lsecond_info
