# A whole program with sound DWARF 4. Tests spoil one line of it at a time.
        .text
        .globl _start
_start: .cfi_startproc
        push %rbx
        .cfi_def_cfa_offset 16
inner:  nop
        nop
resume: pop %rbx
        .cfi_def_cfa_offset 8
        ret
        .cfi_endproc
end:    nop
        nop

        .macro abbreviation code, tag, children, attributes:vararg
        .uleb128 \code, \tag, \children, \attributes, 0, 0
        .endm
        .section .debug_abbrev
        abbreviation 1, 0x11, 1, 0x25,0x08, 0x13,0x0b, 0x03,0x08, 0x10,0x17, 0x11,0x01, 0x12,0x01
        abbreviation 2, 0x24, 0, 0x03,0x08, 0x0b,0x0b, 0x3e,0x0b
        abbreviation 3, 0x02, 1, 0x03,0x08, 0x0b,0x0b
        abbreviation 4, 0x0d, 0, 0x03,0x08, 0x49,0x13, 0x38,0x0b
        abbreviation 5, 0x2e, 0, 0x03,0x08
        abbreviation 6, 0x2e, 1, 0x03,0x08, 0x3a,0x0b, 0x3b,0x0b, 0x11,0x01, 0x12,0x01
        abbreviation 7, 0x34, 0, 0x03,0x08, 0x49,0x13, 0x02,0x18
        abbreviation 8, 0x1d, 0, 0x31,0x10, 0x11,0x01, 0x12,0x01, 0x58,0x0b, 0x59,0x0b
        .byte 0

        .macro unit name, start, limit
        .long 9f - . - 4
        .short 4
        .long 0
        .byte 8, 1
        .asciz "dvalin"
        .byte 4 # language
        .asciz "\name"
        .long 0
        .quad \start, \limit
        .endm
        .section .debug_info
info:   unit Tiny.java, _start, end
int:    .byte 2
        .asciz "int"
        .byte 4, 5
long:   .byte 2
        .asciz "long"
        .byte 8, 5
        .byte 3
        .asciz "Tiny"
        .byte 16 # class size
        .byte 4
        .asciz "size"
        .long int - info
        .byte 12 # field offset
        .byte 0
callee: .byte 5
        .asciz "leaf"
        .byte 6 # function
        .asciz "run"
        .byte 1, 10 # declared at
        .quad _start, end
        .byte 7
        .asciz "count"
        .long int - info # variable type
        .byte 1, 0x53 # location
        .byte 8
        .long callee
        .quad inner, resume
        .byte 1, 11 # called at
        .byte 0, 0
9:      # more units

        .section .debug_aranges
        .long 44
        .short 2
        .long 0
        .byte 8, 0, 0, 0, 0, 0
        .quad _start, end - _start, 0, 0

        .section .debug_line
        .long 2f - . - 4
        .short 4
        .long 1f - . - 4
        .byte 1, 1, 1, -5, 14, 13, 0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1, 0
        .asciz "Tiny.java"
        .byte 0, 0, 0, 0
1:      .byte 0, 9, 2
        .quad _start
        .byte 4, 1 # file
        .byte 3, 9, 1
        .byte 2, 1, 3, 20, 1 # inlined line
        .byte 2, 4, 0, 1, 1 # last row
2:
