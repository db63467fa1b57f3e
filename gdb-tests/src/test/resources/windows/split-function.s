# A function with a hot and a cold range. Its variable has two locations at once in the cold range.
        .text
        .file 1 "split.c"
        .globl start
start:  .loc 1 10
        nop
        ret
hot_end:
        .p2align 4
cold:   .loc 1 20
        nop
        ret
cold_end:

        .section .debug_abbrev,"dr"
abbrev: .byte 1, 0x11, 1, 0x03, 0x08, 0x10, 0x17, 0x55, 0x17, 0, 0      # compile_unit: name, stmt_list, ranges
        .byte 2, 0x2e, 1, 0x03, 0x08, 0x55, 0x17, 0, 0                  # subprogram: name, ranges
        .byte 3, 0x34, 0, 0x03, 0x08, 0x49, 0x13, 0x02, 0x17, 0, 0      # variable: name, type, location
        .byte 4, 0x24, 0, 0x03, 0x08, 0x0b, 0x0b, 0x3e, 0x0b, 0, 0      # base_type: name, byte_size, encoding
        .byte 0

        .section .debug_info,"dr"
unit:   .long unit_end - unit - 4
        .short 4
        .secrel32 abbrev
        .byte 8, 1
        .asciz "split.c"
        .long 0
        .secrel32 ranges
        .byte 2
        .asciz "split"
        .secrel32 ranges
        .byte 3
        .asciz "count"
        .long int_type - unit
        .secrel32 locations
        .byte 0
int_type:
        .byte 4
        .asciz "int"
        .byte 4, 5, 0
unit_end:

        .section .debug_ranges,"dr"
ranges: .quad start, hot_end, cold, cold_end, 0, 0

        .section .debug_loc,"dr"
locations:
        .quad start, hot_end
        .byte 1, 0, 0x50                                                # DW_OP_reg0
        .quad cold, cold_end
        .byte 1, 0, 0x50
        .quad cold, cold_end
        .byte 1, 0, 0x53                                                # DW_OP_reg3
        .quad 0, 0
