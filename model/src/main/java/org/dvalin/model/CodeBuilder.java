package org.dvalin.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Describes one range of machine code inside {@link ProgramBuilder#code}. Offsets are relative to the start of the
 * range.
 *
 * <p>A method that modifies the description throws {@link ModelException} if it is called after the callback has
 * returned, or with a {@link Scope} from another builder.
 */
public final class CodeBuilder {
    /** The maximum nesting depth of inlined calls. */
    public static final int MAX_INLINE_DEPTH = 1000;

    private final ProgramBuilder program;
    private final CodeColumns columns;
    private final Scope root;
    private final int size;
    private @Nullable FrameBuilder frame;
    private boolean finished;

    CodeBuilder(ProgramBuilder program, CodeColumns columns) {
        this.program = program;
        this.columns = columns;
        size = columns.size();
        root = new Scope(this, Scopes.ROOT, columns.method());
    }

    /**
     * Returns the root scope.
     *
     * @return the scope of the compiled method itself
     */
    public Scope root() {
        return root;
    }

    /**
     * Adds an inlined call, whose code consists of the rows that reference the returned scope. A breakpoint on the
     * callee stops once per scope, so create a separate scope for each copy of a call, as in an unrolled loop.
     *
     * @param caller the scope that contains the call
     * @param callee the inlined method
     * @param callLine the line of the call in the caller's source file, or 0
     * @return the scope of the inlined body
     * @throws ModelException if {@code callee} belongs to another program, {@code callLine} is negative, or the depth
     *     exceeds {@link #MAX_INLINE_DEPTH}
     */
    public Scope inline(Scope caller, Method callee, int callLine) {
        return inline(caller, callee, caller.method().source(), callLine);
    }

    /**
     * Adds an inlined call whose call site is not in the caller's source file.
     *
     * @param caller the scope that contains the call
     * @param callee the inlined method
     * @param callFile the source file of the call, or null if unknown
     * @param callLine the line of the call in {@code callFile}, or 0
     * @return the scope of the inlined body
     * @throws ModelException if {@code callee} belongs to another program, {@code callLine} is negative, or the depth
     *     exceeds {@link #MAX_INLINE_DEPTH}
     */
    public Scope inline(Scope caller, Method callee, @Nullable String callFile, int callLine) {
        int parent = indexOf(caller);
        program.requireSameProgram(callee);
        if (callLine < 0) {
            throw new ModelException(root.method(), "callLine of " + callee + " must be >= 0, got " + callLine);
        }
        if (columns.scopes().depth(parent) == MAX_INLINE_DEPTH) {
            throw new ModelException(root.method(), "calls are inlined deeper than the limit of " + MAX_INLINE_DEPTH);
        }
        return new Scope(this, columns.scopes().add(parent, callee, callFile, callLine), callee);
    }

    /**
     * Sets the entry point of an inlined call. The default is its lowest offset.
     *
     * @param call the inlined call
     * @param offset the entry offset, which must be in the code of {@code call}
     * @return this builder
     * @throws ModelException if {@code call} is the root scope or {@code offset} is outside the range
     */
    public CodeBuilder entry(Scope call, int offset) {
        columns.scopes().setEntry(indexOfCall(call), requireInside(offset, "the entry"));
        return this;
    }

    /**
     * Distinguishes an inlined call from other calls on the same line.
     *
     * @param call the inlined call
     * @param number a positive number, such as the call's bytecode index plus one; 0 for none
     * @return this builder
     * @throws ModelException if {@code call} is the root scope or {@code number} is negative
     */
    public CodeBuilder discriminator(Scope call, int number) {
        ModelException.requireNonNegative(number, root.method(), "discriminator");
        columns.scopes().setDiscriminator(indexOfCall(call), number);
        return this;
    }

    /**
     * Adds a line table row that starts a statement. The row extends to the next row or to the end of the range.
     *
     * @param offset the start of the row, greater than that of the previous row
     * @param scope the innermost scope of the code
     * @param line the line in the source file of the scope's method, or 0 for none
     * @return this builder
     * @throws ModelException if {@code offset} is out of order or outside the range, or {@code line} is negative
     */
    public CodeBuilder line(int offset, Scope scope, int line) {
        return line(offset, scope, scope.method().source(), line, true);
    }

    /**
     * Adds a line table row with an explicit file and statement flag.
     *
     * @param offset the start of the row, greater than that of the previous row
     * @param scope the innermost scope of the code
     * @param file the source file, or null if unknown
     * @param line the line in {@code file}, or 0 for none
     * @param statement whether a debugger may stop here when stepping (DWARF's {@code is_stmt})
     * @return this builder
     * @throws ModelException if {@code offset} is out of order or outside the range, or {@code line} is negative
     */
    public CodeBuilder line(int offset, Scope scope, @Nullable String file, int line, boolean statement) {
        int index = indexOf(scope);
        Rows rows = columns.rows();
        requireInside(offset, "the row");
        if (line < 0) {
            throw new ModelException(root.method(), offset, "line must be >= 0, got " + line);
        }
        if (rows.count() == 0) {
            if (offset != 0) {
                addDeclarationRow();
            }
        } else if (offset <= rows.offset(rows.count() - 1)) {
            throw new ModelException(root.method(), offset, "rows must have ascending offsets");
        }
        rows.add(offset, index, file, line, statement);
        return this;
    }

    /**
     * Marks the statement that starts at {@code offset} as a further copy of its line, as loop peeling and unrolling
     * make. gdb and lldb set a line's breakpoint only at its lowest address in each scope, and at each such copy.
     *
     * @throws ModelException if no statement row has been added at {@code offset}
     */
    public CodeBuilder lineCopy(int offset) {
        requireOpen();
        Rows rows = columns.rows();
        int row = rows.count() == 0 ? Scopes.NONE : rows.findIndex(requireInside(offset, "the line copy"));
        if (row == Scopes.NONE || rows.offset(row) != offset || !rows.isStatement(row)) {
            throw new ModelException(root.method(), offset, "a line copy must be at the start of a statement row");
        }
        rows.setLineCopy(row, true);
        return this;
    }

    /**
     * Declares {@code locals} of the scope's method in a lexical block that covers {@code start} up to {@code end}. Call
     * it once for each range of the block. A local that is in no block is in scope throughout its method. Where several
     * variables of one name are in scope, the one declared last is visible.
     *
     * @throws ModelException if the range is outside the method, or a variable is not a local of the scope's method
     */
    public CodeBuilder block(Scope scope, int start, int end, Variable... locals) {
        int index = indexOf(scope);
        for (Variable local : locals) {
            requireVariableRange(scope, local, start, end);
            if (local.kind() != Variable.Kind.LOCAL) {
                throw new ModelException(root.method(), start, "'" + local + "' is a parameter, so it is in no block");
            }
        }
        for (int i = 0; i < locals.length && start < end; i++) {
            columns.blockRanges().add(index, locals[i].index(), start, end);
        }
        return this;
    }

    private void requireVariableRange(Scope scope, Variable variable, int start, int end) {
        List<Variable> declared = scope.method().variables();
        if (variable.index() >= declared.size() || declared.get(variable.index()) != variable) {
            throw new ModelException(root.method(), start, "'" + variable + "' is not a variable of " + scope.method());
        }
        if (start < 0 || end < start || end > size) {
            throw new ModelException(root.method(), start, "the range of '" + variable + "' is outside the method");
        }
    }

    /**
     * Adds a live range of a variable. An empty range is ignored, and ranges with different locations must not overlap.
     *
     * @param scope the scope that the variable belongs to
     * @param variable a variable of the scope's method
     * @param start the start offset, inclusive
     * @param end the end offset, exclusive
     * @param location the location of the value in that range
     * @return this builder
     * @throws ModelException if {@code variable} belongs to another method, the range is outside the code, or {@code
     *     location} uses a register of another architecture
     */
    public CodeBuilder variable(Scope scope, Variable variable, int start, int end, Location location) {
        int index = indexOf(scope);
        requireVariableRange(scope, variable, start, end);
        if (!program.isForTarget(location)) {
            throw new ModelException(
                    root.method(), start, "'" + variable + "' is in a register of another architecture");
        }
        if (start < end) {
            columns.liveRanges().add(index, variable.index(), start, end, location);
        }
        return this;
    }

    /**
     * As {@link #variable(Scope, Variable, int, int, Location)}, with the variable looked up by name.
     *
     * @param scope the scope that the variable belongs to
     * @param name the variable name
     * @param start the start offset, inclusive
     * @param end the end offset, exclusive
     * @param location the location of the value in that range
     * @return this builder
     * @throws ModelException if the scope's method does not have exactly one variable named {@code name}, or the range
     *     or location is invalid
     */
    public CodeBuilder variable(Scope scope, String name, int start, int end, Location location) {
        return variable(scope, scope.method().variable(name), start, end, location);
    }

    /**
     * Sets the end of the prologue, where debuggers set a breakpoint on the method.
     *
     * @param offset the offset of the first instruction after the frame setup
     * @return this builder
     * @throws ModelException if {@code offset} is outside the range
     */
    public CodeBuilder prologueEnd(int offset) {
        requireOpen();
        columns.setPrologueEnd(requireInside(offset, "the end of the prologue"));
        return this;
    }

    /**
     * Marks this range as a secondary part of a split method, such as its cold code.
     *
     * @param entry the start address of the method's primary range, which {@link ProgramBuilder#build} checks
     * @return this builder
     */
    public CodeBuilder partOf(Address entry) {
        requireOpen();
        columns.setPartOf(entry);
        return this;
    }

    /**
     * Returns the builder of the stack frame description. If this is never called, the code gets no unwind info.
     *
     * @return the same builder on every call
     */
    public FrameBuilder frame() {
        requireOpen();
        if (frame == null) {
            frame = new FrameBuilder(root.method(), size, program.target().architecture());
        }
        return frame;
    }

    void finish() {
        finished = true;
        if (columns.rows().count() == 0) {
            addDeclarationRow();
        }
        columns.setFrame(frame == null ? null : frame.finish());
        columns.normalize();
    }

    private void addDeclarationRow() {
        columns.rows().add(0, Scopes.ROOT, root.method().source(), root.method().line(), true);
    }

    private int requireInside(int offset, String description) {
        if (offset < 0 || offset >= size) {
            throw new ModelException(
                    root.method(),
                    offset,
                    description + " is outside the method's 0x" + Integer.toHexString(size) + " bytes");
        }
        return offset;
    }

    private int indexOfCall(Scope scope) {
        if (scope == root) {
            throw new ModelException(root.method(), "the root scope is not an inlined call");
        }
        return indexOf(scope);
    }

    private int indexOf(Scope scope) {
        requireOpen();
        if (scope.builder != this) {
            throw new ModelException(root.method(), "the scope of " + scope.method() + " belongs to other code");
        }
        return scope.index;
    }

    private void requireOpen() {
        if (finished) {
            throw new ModelException(root.method(), "its code is complete; describe it inside the call of code()");
        }
    }
}
