# A program that stops in inspect with a heap of compressed references: 4 bytes, relative to r14, with a shift of 3.
# The header ends with the hub, which has five tag bits. The assembler symbol HUB_OFFSET is its offset, 0 or 4.
    .intel_syntax noprefix
    .text
    .globl main, inspect
main:
    push r14
    lea r14, [rip + heap]
    lea rdi, [rip + cart]
    call inspect
    pop r14
    xor eax, eax
    ret
inspect:
    ret

    .macro reference target
    .long (\target - heap) >> 3
    .endm
    .macro object label, hub
    .balign 8
\label:
    .fill HUB_OFFSET, 1, 0x5a
    .long ((\hub - heap) >> 3 << 5) + 0x15
    .endm
    .macro string label, text
    object \label, string_hub
    reference \label\()_bytes
    .byte 0
    object \label\()_bytes, bytes_hub
    .long 2f - 1f
1:  .ascii "\text"
2:
    .endm
    .macro hub label, name
    object \label, class_hub
    reference \label\()_name
    .long -1
    string \label\()_name, "\name"
    .endm

    .data
    .balign 8
heap:
    .quad 0
    hub class_hub, "java.lang.Class"
    hub string_hub, "java.lang.String"
    hub bytes_hub, "[B"
    hub objects_hub, "[Ljava.lang.Object;"
    hub list_hub, "java.util.ArrayList"
    hub cart_hub, "shop.Cart"
    string owner, "Ada"
    string tea, "tea"
    string milk, "milk"

    object elements, objects_hub
    .long 4
    reference tea
    .long 0
    reference milk
    reference owner

    object items, list_hub
    reference elements
    .long 3

    object cart, cart_hub
    reference owner
    reference items
    .long 0                             # next
    .long 7                             # count
    .quad 0

    .section .note.GNU-stack, "", @progbits
