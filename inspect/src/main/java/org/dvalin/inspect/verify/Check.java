package org.dvalin.inspect.verify;

import java.util.Locale;

/** The kinds of error that {@link Verifier} detects, each with its impact and its remedy. */
public enum Check {
    UNREADABLE(
            "a unit or table cannot be read to its end",
            "every tool, which skips it or rejects the file",
            "build the file again; if the error persists, report it to the tool that wrote it"),
    UNIT_PADDING(
            "a unit is preceded or followed by padding",
            "gdb, which rejects all debug info of the file",
            "link objects whose .debug_info sections have an alignment of 1"),
    DEBUG_LINK(
            "the name or CRC in .gnu_debuglink does not match the debug file",
            "gdb, which ignores the debug file unless it finds it by build id",
            "run objcopy --remove-section .gnu_debuglink --add-gnu-debuglink=DEBUG_FILE on the binary"),
    DANGLING_REFERENCE(
            "a reference does not point to a DIE",
            "gdb and lldb, which lose the type or function, or reject the unit",
            Remedies.REBUILD),
    CLASSLESS_METHOD(
            "a method is declared outside its class, and its containing type is in no type unit",
            "debuggers, which do not list it in its class",
            Remedies.REWRITE),
    FILE_INDEX(
            "a file index names no file of its unit's line table",
            "addr2line and perf --inline, which lose most lines; dwz; llvm-dwarfdump --verify",
            Remedies.REWRITE),
    JAVA_LANGUAGE(
            "a unit is marked DW_LANG_Java",
            "lldb, which shows no variables or inlined frames in it",
            Remedies.REWRITE),
    SCOPE_OUTSIDE_PARENT(
            "a scope has code outside the function, call, block or unit around it",
            "gdb and the symbolizers, which disagree on the stack there",
            Remedies.REWRITE),
    LINE_COVERAGE(
            "a function has code that its unit's line table does not cover",
            "stepping and breakpoints by line; addr2line and perf print no line",
            "let GraalVM find the source, with -H:DebugInfoSourceSearchPath; other code needs a fix in its compiler"),
    OVERLAPPING_UNITS(
            "a range is claimed by two units",
            "debuggers and symbolizers, which look in only one of them",
            Remedies.REWRITE),
    ADDRESS_INDEX(
            "a function is missing from its unit's ranges in .debug_aranges, or from a PDB's section contributions",
            "eu-addr2line and llvm-symbolizer, which look in the wrong unit or in none",
            Remedies.REWRITE),
    GDB_INDEX(
            "a unit, address or name is missing or wrong in .gdb_index",
            "gdb, which finds only what the index lists",
            "run dvalin rewrite, or objcopy --remove-section .gdb_index"),
    MISSING_EH_FRAME(
            "a function has no rules in .eh_frame",
            "perf --call-graph dwarf, glibc's backtrace, and any stack of a stripped binary",
            "run dvalin rewrite for Java code; compile other code with -fasynchronous-unwind-tables"),
    EH_FRAME_INDEX(
            "a function has rules in .eh_frame that .eh_frame_hdr does not index",
            "perf, libunwind, glibc's backtrace and C++ exceptions",
            "link with --eh-frame-hdr"),
    FRAME_RULE(
            "a function has a frame rule that its machine code contradicts",
            "gdb's backtrace, next and finish, and profilers, which find a wrong caller",
            Remedies.REWRITE),
    VARIABLE_LOCATION(
            "a variable keeps a location after an instruction has overwritten or moved it",
            "gdb and lldb, which show a value that the variable never held",
            "run dvalin rewrite"),
    CHANGED_STACK(
            "a byte of code has other functions or calls than in the original",
            "backtraces, profiles and breakpoints on methods",
            Remedies.KEEP_ALL),
    CHANGED_LINE(
            "a byte of code has another file or line than in the original",
            "backtraces, profiles and breakpoints by line",
            Remedies.KEEP_ALL),
    CHANGED_STATEMENT(
            "a line table row has another is_stmt flag than in the original",
            "breakpoints by line, and stepping",
            Remedies.KEEP_ALL),
    CHANGED_PROLOGUE_END(
            "a line table row has another prologue_end flag than in the original",
            "breakpoints on methods",
            Remedies.KEEP_ALL),
    CHANGED_FRAME(
            "a function has other unwind rules than in the original",
            "backtraces, and the variables of outer frames",
            Remedies.KEEP_ALL),
    CHANGED_VARIABLE(
            "a byte of code has other variables or locations than in the original",
            "printing arguments and locals",
            Remedies.KEEP_ALL),
    CHANGED_TYPE(
            "a declaration of the original is missing or different",
            "printing objects and statics, and calling methods",
            Remedies.KEEP_ALL);

    private static final class Remedies {
        static final String REBUILD = "build the file again without the tool that wrote or edited this unit";
        static final String REWRITE = "run dvalin rewrite for Java code; other code needs a fix in its compiler";
        static final String KEEP_ALL =
                "write it again without --max-inline-depth and --lines-only; if it had neither, keep the original";
    }

    private final String description;
    private final String breaks;
    private final String cure;

    Check(String description, String breaks, String cure) {
        this.description = description;
        this.breaks = breaks;
        this.cure = cure;
    }

    /**
     * Returns the identifier for scripts.
     *
     * @return a stable name, such as {@code file-index}
     */
    public String id() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /**
     * Describes the error.
     *
     * @return a description of one occurrence, which is also the unit of {@link Finding#count}
     */
    public String description() {
        return description;
    }

    /**
     * Describes the impact.
     *
     * @return the affected tools or features
     */
    public String breaks() {
        return breaks;
    }

    /**
     * Describes the remedy.
     *
     * @return the action that fixes the error
     */
    public String cure() {
        return cure;
    }
}
