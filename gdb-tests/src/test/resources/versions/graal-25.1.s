# The structure of the DWARF of GraalVM 25.1 to 25.6: a unit of methods without classes, repeated type units and class
# constants, version 5 line tables, compressed references without a null check, and five tag bits in the hub.
    .intel_syntax noprefix
    .text
    .globl main
main:                                   # demo.Main::main
    mov edi, 20
.Lmain_inlined:                         # demo.Word::twice
    add edi, edi
.Lmain_call:
    call invoke
    xor eax, eax
    ret
invoke:                                 # demo.Callback::invoke
    inc edi
.Linvoke_inlined:                       # demo.Word::twice
    nop                                 # GraalVM records variables only at such markers and at calls.
    nop
.Linvoke_return:
    ret
plugin:                                 # Loader_1::démo.Handle::get
    ret
.Lend:

    .macro abbreviation code, tag, children, pairs:vararg
    .uleb128 \code, \tag, \children, \pairs, 0, 0
    .endm
    .macro string text, section=.debug_str
    .pushsection \section, "MS", @progbits, 1
.Lstring\@: .asciz "\text"
    .popsection
    .long .Lstring\@
    .endm
    .macro die code, text
    .byte \code
    string "\text"
    .endm
    # The label 2 marks the DIE of the unit's type.
    .macro type_unit signature
    .long 9f - 1f
1:  .short 5; .byte 2, 8; .long .Labbreviations; .quad \signature; .long 2f - 1b + 4
    .byte 1, 0x0b
    .endm
    .macro compile_unit
    .long 9f - 1f
1:  .short 5; .byte 1, 8; .long .Labbreviations
    .endm
    .macro end_unit
    .byte 0
9:
    .endm
    .equ INT, 1; .equ HEADER, 2; .equ CLASS, 3; .equ MAIN, 4; .equ MAIN_COMPRESSED, 5
    .equ WORD_TYPE, 6; .equ CALLBACK, 7; .equ STAT, 8; .equ STAT_POINTER, 9; .equ MODE, 10; .equ VOID, 11

    .section .debug_abbrev
.Labbreviations:
    abbreviation 1, 0x41, 1, 0x13,0x0b                                    # type_unit
    abbreviation 2, 0x24, 0, 3,0x0e, 0x0b,0x0b, 0x3e,0x0b                 # base_type
    abbreviation 3, 0x02, 1, 3,0x0e, 0x0b,0x05                            # class_type
    abbreviation 4, 0x0d, 0, 3,0x0e, 0x49,0x20, 0x38,0x05                 # member, type by signature
    abbreviation 5, 0x0f, 0, 0x0b,0x0b, 0x49,0x20                         # pointer_type, by signature
    abbreviation 6, 0x02, 1, 3,0x0e, 0x50,0x18                            # class_type with data_location
    abbreviation 7, 0x1c, 0, 0x49,0x20                                    # inheritance
    abbreviation 8, 0x0f, 0, 0x0b,0x0b, 0x49,0x13                         # pointer_type, by offset
    abbreviation 9, 0x11, 1, 3,0x0e, 0x13,0x0b, 0x11,1, 0x12,1, 0x10,0x17 # compile_unit with code
    abbreviation 10, 0x02, 1, 3,0x0e, 0x3c,0x19, 0x69,0x20, 0x3a,0x05     # class_type, declaration
    abbreviation 11, 0x2e, 1, 3,0x0e, 0x6e,0x0e, 0x3a,0x05, 0x3b,0x05, 0x49,0x20, 0x1d,0x20, 0x3c,0x19 # subprogram
    abbreviation 12, 0x05, 0, 3,0x0e, 0x3a,0x05, 0x49,0x20                # formal_parameter
    abbreviation 13, 0x2e, 1, 0x11,1, 0x12,1, 0x47,0x10                   # subprogram with code
    abbreviation 14, 0x05, 0, 0x31,0x10, 2,0x18                           # formal_parameter with a location
    abbreviation 15, 0x1d, 1, 0x31,0x13, 0x11,1, 0x12,1, 0x58,6, 0x59,6   # inlined_subroutine
    abbreviation 16, 0x2e, 1, 0x20,0x0b, 0x47,0x10                        # subprogram, abstract instance
    abbreviation 17, 0x16, 0, 3,0x0e, 0x49,0x13                           # typedef
    abbreviation 18, 0x27, 0, 3,0x0e, 0x49,0x20, 2,0x18                   # constant
    abbreviation 19, 0x13, 1, 3,0x0e, 0x0b,0x0b                           # structure_type
    abbreviation 20, 0x0d, 0, 3,0x0e, 0x49,0x10, 0x38,0x05                # member, type by offset
    abbreviation 21, 0x11, 1, 3,0x0e, 0x13,0x0b                           # compile_unit without code
    abbreviation 22, 0x3b, 0, 3,0x0e                                      # unspecified_type
    .byte 0

    .macro pointer_typedef signature, name, target
    type_unit \signature
3:  .byte 5, 8; .quad \target
2:  die 17, \name; .long 3b - 1b + 4
    end_unit
    .endm

    .section .debug_info
    .rept 2
    type_unit VOID
2:  die 22, void
    end_unit
    type_unit INT
2:  die 2, int; .byte 4, 5
    end_unit
    type_unit STAT
2:  die 19, stat; .byte 4
    die 4, mode; .quad INT; .short 0
    .byte 0
    end_unit
    pointer_typedef STAT_POINTER, demo.Stat, STAT
    .endr
    pointer_typedef WORD_TYPE, demo.Word, INT
    pointer_typedef CALLBACK, demo.Callback, INT

    type_unit HEADER
3:  die 6, Encoded$Dynamic$Hub; .byte 8, 0x97, 0x35, 0x25, 0x33, 0x24, 0x7e, 0, 0x22 # r14 + (value >> 5 << 3)
    .byte 7; .quad CLASS; .byte 0
4:  .byte 8, 4; .long 3b - 1b + 4
2:  die 19, _objhdr; .byte 8
    die 20, hub; .long 4b; .short 4
    die 4, reserved; .quad INT; .short 0
    .byte 0
    end_unit

    type_unit CLASS
2:  die 3, java.lang.Class; .short 8
    .byte 7; .quad HEADER; .byte 0
    end_unit

    # A C enum has a typedef in the unit of its class.
    type_unit MODE
2:  die 3, demo.Mode; .short 8
    .byte 7; .quad HEADER; .byte 0
    die 17, mode_t; .long 2b - 1b + 4
    end_unit

    type_unit MAIN
2:  die 3, demo.Main; .short 16
    .byte 7; .quad HEADER
    die 4, next; .quad MAIN_COMPRESSED; .short 8
    .byte 0
    end_unit

    type_unit MAIN_COMPRESSED
3:  die 6, _z_.demo.Main; .byte 6, 0x97, 0x33, 0x24, 0x7e, 0, 0x22 # r14 + (value << 3)
    .byte 7; .quad MAIN; .byte 0
2:  .byte 8, 4; .long 3b - 1b + 4
    end_unit

.Lclassless_unit:
    compile_unit
    die 9, Foreign$Method$List.java; .byte 0x0b; .quad invoke, .Lend; .long .Lclassless_lines
.Linvoke:
    die 11, invoke; string _ZN13demo.Callback6invokeEJii; .short 1, 7; .quad INT, -1
.Linvoke_argument:
    die 12, argument; .short 1; .quad INT; .byte 0
.Ltwice:
    die 11, twice; string _ZN9demo.Word5twiceEJii; .short 2, 30; .quad INT, -1
.Ltwice_value:
    die 12, value; .short 2; .quad INT; .byte 0
.Lget:
    die 11, get; string "_ZN8Loader_111démo.Handle3getEJiv"; .short 1, 50; .quad INT, -1; .byte 0
    .byte 13; .quad invoke, plugin; .long .Linvoke
    .byte 14; .long .Linvoke_argument; .byte 1, 0x55
    .byte 15; .long .Ltwice - .Lclassless_unit; .quad .Linvoke_inlined, .Linvoke_return; .long 1, 8
    .byte 14; .long .Ltwice_value; .byte 1, 0x55
    .byte 0, 0
    .byte 13; .quad plugin, .Lend; .long .Lget; .byte 0
    .byte 16, 1; .long .Ltwice; .byte 0
    end_unit

.Lmain_unit:
    compile_unit
    die 9, demo/Main.java; .byte 0x0b; .quad main, invoke; .long .Lmain_lines
    die 10, demo.Main; .quad MAIN; .short 1
.Lmain:
    die 11, main; string _ZN9demo.Main4mainEJiv; .short 1, 3; .quad INT, MAIN; .byte 0
    .byte 0
    .byte 13; .quad main, invoke; .long .Lmain
    .byte 15; .long .Labstract_twice - .Lmain_unit; .quad .Lmain_inlined, .Lmain_call; .long 1, 4
    .byte 14; .long .Labstract_value; .byte 1, 0x55
    .byte 0, 0
.Labstract_twice:
    .byte 16, 1; .long .Ltwice
.Labstract_value:
    die 12, value; .short 2; .quad INT; .byte 0
    end_unit

    compile_unit
    die 21, JAVA; .byte 0x0b
    .rept 2
    die 18, demo.Stat.class; .quad CLASS; .byte 2, 0x7e, 0x20
    .endr
    end_unit

    # File 0 is the source of the unit's class, and has an empty name in the classless unit.
    .macro line_table file0, file1, file2, start
    .long 9f - 1f
1:  .short 5; .byte 8, 0; .long 3f - 2f
2:  .byte 1, 1, 1, -5, 14, 13, 0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1
    .byte 1, 1, 0x1f, 2; string sources, .debug_line_str; string demo, .debug_line_str
    .byte 2, 1, 0x1f, 2, 0x0f, 3
    string "\file0", .debug_line_str; .byte 0
    string \file1, .debug_line_str; .byte 1
    string \file2, .debug_line_str; .byte 1
3:  .byte 0, 9, 2; .quad \start
    .endm
    .macro row address_step, file, line_step
    .byte 2, \address_step, 4, \file, 3; .sleb128 \line_step; .byte 1
    .endm

    .section .debug_line
.Lclassless_lines:
    line_table "", Callback.java, Word.java, invoke
    row 0, 1, 6; row 2, 2, 23; row 2, 1, -21; row 1, 1, 41
    .byte 2, 1, 0, 1, 1
9:
.Lmain_lines:
    line_table Main.java, Main.java, Word.java, main
    row 0, 1, 2; row 5, 2, 27; row 2, 1, -25
    .byte 2, 8, 0, 1, 1
9:
    .section .note.GNU-stack, "", @progbits
