// examples/shop/Cart.java, with a static field and a floating-point local added.
    .text
    .globl _start
_start:
    sub   sp, sp, #16       // 00
    mov   x19, sp           // 04  cart
    mov   w1, #3            // 08
    str   w1, [x19, #8]     // 0c
    mov   x0, x19           // 10
    mov   w1, #14           // 14
    bl    Cart_total        // 18
    mov   x8, #93           // 1c
    svc   #0                // 20  exit

Cart_total:
    stp   x19, x30, [sp, #-32]!  // 00
    str   w1, [sp, #16]     // 04  price
    mov   x19, #0           // 08  the caller's cart is now only on the stack
    mov   x30, #0           // 0c  and so is the return address
    ldr   w19, [x0, #8]     // 10  size(), inlined
    fmov  d0, #1.5          // 14
    mul   w0, w19, w1       // 18
    ldp   x19, x30, [sp], #32    // 1c
    ret                     // 20

    .section .data.limit,"awR"   // retained, since no code refers to it
Cart_limit:
    .word 99

    .section .note.GNU-stack,""
