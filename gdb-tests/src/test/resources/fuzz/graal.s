# A class and two methods in the shape of GraalVM's DWARF: type units, references between units, an inlined call
# for each fragment, and frame rules that need repair.
    .intel_syntax noprefix
    .cfi_sections .debug_frame
    .text
total:
    .cfi_startproc
    push rbp
    mov rbp, rsp
    sub rsp, 24
    .cfi_def_cfa_offset 40
.Lcall:
    cmp edi, 2
    ja .Lleave
    lea rax, [rip + .Ltable]
    movsxd rdi, dword ptr [rax + 4 * rdi]
    add rax, rdi
    jmp rax
.Ltable:
    .long .Lone - .Ltable, .Ltwo - .Ltable, .Lleave - .Ltable
.Lone:
    push rcx
    call size
    pop rcx
.Ltwo:
    dec esi
    jnz .Lone
.Lleave:
    mov rsp, rbp
    pop rbp
    .cfi_def_cfa_offset 8
    ret
    .cfi_endproc
size:
    .cfi_startproc
    sub rsp, 8
    .cfi_def_cfa_offset 16
    mov eax, [r14 + rdi + 12]
    add rsp, 8
    .cfi_def_cfa_offset 8
    ret
    .cfi_endproc
.Lend:

    .macro shape code, tag, children, pairs:vararg
    .uleb128 \code, \tag, \children, \pairs, 0, 0
    .endm
    .macro name text
    .pushsection .debug_str, "MS", @progbits, 1
.Lname\@: .asciz "\text"
    .popsection
    .long .Lname\@
    .endm
    .macro entry code, text
    .byte \code
    name \text
    .endm
    .macro type_unit signature
    .long 9f - 1f
1:  .short 5
    .byte 2, 8
    .long .Labbreviations
    .quad \signature
    .long 2f - 1b + 4
    .byte 1, 0x0b
    .endm
    .macro end_unit
    .byte 0
9:
    .endm
    .equ INT, 1
    .equ CART, 2
    .equ CART_POINTER, 3
    .equ CART_ENCODED, 4
    .equ HEADER, 5

    .section .debug_abbrev
.Labbreviations:
    shape 1, 0x41, 1, 0x13, 0x0b                                      # type_unit
    shape 2, 0x24, 0, 3, 0x0e, 0x0b, 0x0b, 0x3e, 0x0b                 # base_type
    shape 3, 0x02, 1, 3, 0x0e, 0x0b, 0x05                             # class_type
    shape 4, 0x0d, 0, 3, 0x0e, 0x49, 0x20, 0x38, 0x05                 # member
    shape 5, 0x0f, 0, 0x0b, 0x0b, 0x49, 0x20                          # pointer_type, by signature
    shape 6, 0x02, 1, 3, 0x0e, 0x50, 0x18                             # class_type with data_location
    shape 7, 0x1c, 0, 0x49, 0x20                                      # inheritance
    shape 8, 0x0f, 0, 0x0b, 0x0b, 0x49, 0x13                          # pointer_type, in the unit
    shape 9, 0x11, 1, 3, 0x0e, 0x13, 0x0b, 0x55, 0x17, 0x11, 1, 0x10, 0x17, 0x8c, 0x17 # compile_unit
    shape 10, 0x02, 1, 3, 0x0e, 0x3c, 0x19, 0x69, 0x20, 0x3a, 0x05    # class_type, declared
    shape 11, 0x2e, 1, 3, 0x0e, 0x6e, 0x0e, 0x49, 0x20, 0x3a, 0x05, 0x3b, 0x05, 0x3c, 0x19 # subprogram, declared
    shape 12, 0x05, 0, 3, 0x0e, 0x49, 0x20, 0x34, 0x0c                # formal_parameter
    shape 13, 0x2e, 1, 0x11, 1, 0x12, 1, 0x47, 0x10                   # subprogram with code
    shape 14, 0x05, 0, 0x31, 0x10, 2, 0x22                            # formal_parameter with a list
    shape 15, 0x1d, 1, 0x31, 0x13, 0x11, 1, 0x12, 1, 0x58, 0x06, 0x59, 0x06 # inlined_subroutine
    shape 16, 0x2e, 1, 0x20, 0x0b, 0x47, 0x10                         # subprogram, inlined
    shape 17, 0x0d, 0, 3, 0x0e, 0x49, 0x20, 0x3c, 0x19                # member, static
    shape 18, 0x34, 0, 0x47, 0x13, 2, 0x18                            # variable
    shape 19, 0x13, 1, 3, 0x0e, 0x0b, 0x05                            # structure_type
    .byte 0

    .section .debug_info
    type_unit INT
2:  entry 2, int;               .byte 4, 5
    end_unit

    type_unit HEADER
2:  entry 19, _objhdr;          .short 8
    entry 4, hash;              .quad INT; .short 4
    .byte 0
    end_unit

    type_unit CART
2:  entry 3, shop.Cart;         .short 24
    .byte 7;                    .quad HEADER
    entry 4, count;             .quad INT; .short 12
    entry 4, next;              .quad CART_ENCODED; .short 16
    .byte 0
    end_unit

    type_unit CART_POINTER
2:  .byte 5, 8;                 .quad CART
    end_unit

    type_unit CART_ENCODED
3:  entry 6, _z_.shop.Cart;     .byte 10, 0x97, 0x12, 0x30, 0x29, 0x28, 3, 0, 0x7e, 0, 0x22
    .byte 7;                    .quad CART
    .byte 0
2:  .byte 8, 8;                 .long 3b - 1b + 4
    end_unit

.Lunit:
    .long 9f - 1f
1:  .short 5
    .byte 1, 8
    .long .Labbreviations
    entry 9, shop/Cart.java;    .byte 0x0b; .long .Lranges; .quad total; .long .Llines, .Llists
    entry 10, shop.Cart;        .quad CART; .short 1
.Ltotal:
    entry 11, total;            name _ZN9shop.Cart5totalEJiv; .quad INT; .short 1, 20
.Ltotal_this:
    entry 12, this;             .quad CART_POINTER; .byte 1, 0
.Lsize:
    entry 11, size;             name _ZN9shop.Cart4sizeEJiv; .quad INT; .short 1, 30
.Lsize_this:
    entry 12, this;             .quad CART_POINTER; .byte 1, 0
.Lstatic:
    entry 17, made;             .quad INT
    .byte 0
.Linlined:
    .byte 16, 1;                .long .Lsize; .byte 0
    .byte 13;                   .quad total, size; .long .Ltotal
    .byte 14;                   .long .Ltotal_this; .byte 0
    .byte 15;                   .long .Linlined - .Lunit; .quad .Lcall, .Lone; .long 1, 21
    .byte 14;                   .long .Lsize_this; .byte 1, 0
    .byte 15;                   .long .Linlined - .Lunit; .quad .Lone, .Lleave; .long 1, 21
    .byte 15;                   .long .Linlined - .Lunit; .quad .Ltwo, .Lleave; .long 1, 31
    .byte 0, 0, 0
    .byte 13;                   .quad size, .Lend; .long .Lsize; .byte 0
    .byte 18;                   .long .Lstatic - .Lunit; .byte 2, 0x7e, 0x38
    end_unit

    .section .debug_loclists
    .long 9f - 1f
1:  .short 5, 8
    .long 2
.Llists:
    .long 8, .Linlined_list - .Llists
    .byte 6;                    .quad total
    .byte 4, 0, .Lone - total, 1, 0x55
    .byte 4, .Lone - total, .Lleave - total, 2, 0x77, 8
    .byte 0
.Linlined_list:
    .byte 6;                    .quad total
    .byte 4, .Lcall - total, .Lone - total, 1, 0x55
    .byte 0
9:
    .section .debug_rnglists
    .long 9f - 1f
1:  .short 5, 8
    .long 0
.Lranges:
    .byte 5;                    .quad total
    .byte 4, 0, .Lend - total, 0
9:
    .section .debug_aranges
    .long 44
    .short 2
    .long .Lunit, 8
    .short 0
    .quad total, .Lend - total, 0, 0

    .section .debug_line
.Llines:
    .long 9f - 1f
1:  .short 4
    .long 3f - 2f
2:  .byte 1, 1, 1, -5, 14, 13, 0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1
    .asciz "shop", "", "Cart.java"
    .byte 1, 0, 0, 0
3:  .byte 0, 9, 2;              .quad total
    .byte 3, 19, 1
    .byte 2, .Lcall - total, 3, 11, 1
    .byte 2, .Lleave - .Lcall, 3, 0x77, 1
    .byte 2, size - .Lleave, 3, 8, 1
    .byte 2, .Lend - size, 0, 1, 1
9:
    .section .note.GNU-stack, "", @progbits
