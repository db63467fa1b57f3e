// Methods with GraalVM's AArch64 frame layouts and its unwind rules, which change only after a whole prologue or epilogue.
        .cfi_sections .debug_frame

        .macro begin name
        .type \name, %function
\name:  .cfi_startproc
        .endm

        .macro finish name
        .cfi_endproc
        .size \name, . - \name
        .endm

        .macro describe_frame size
        .cfi_def_cfa_offset \size
        .cfi_offset x29, -16
        .cfi_offset x30, -8
        .endm

        .macro describe_entry
        .cfi_def_cfa_offset 0
        .cfi_restore x29
        .cfi_restore x30
        .endm

        .text
        .globl _start
        begin _start
        .cfi_undefined x30
        mov w0, #1
        bl dispatch
        mov x8, #93
        svc #0
        finish _start

        begin dispatch
        sub sp, sp, #32
        stp x29, x30, [sp, #16]
        describe_frame 32
        adr x9, 3f
        ldrsw x10, [x9, w0, uxtw #2]
        add x9, x9, x10
        br x9
1:      bl large
        nop
2:      ldp x29, x30, [sp, #16]
        add sp, sp, #32
        describe_entry
        ret
        describe_frame 32
        .word 0xffffffff
3:      .word 2b - 3b, 1b - 3b
        finish dispatch

        begin large
        stp x29, x30, [sp, #-16]!
        sub sp, sp, #1, lsl #12
        sub sp, sp, #96
        describe_frame 4208
        bl leaf
        nop
        add sp, sp, #1, lsl #12
        add sp, sp, #96
        ldp x29, x30, [sp], #16
        describe_entry
        ret
        finish large

        // The register allocator uses x29 and x30 for values.
        begin leaf
        sub sp, sp, #16
        stp x29, x30, [sp]
        describe_frame 16
        mov x30, #7
        mov x29, #9
        ldp x29, x30, [sp]
        add sp, sp, #16
        describe_entry
        ret
        finish leaf

        .section .svm_heap, "a"
        .word 0
