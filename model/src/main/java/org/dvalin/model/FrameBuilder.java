package org.dvalin.model;

import java.util.Map;

/**
 * Describes how a method modifies its stack frame, in code order. Each offset is where a change takes effect: the
 * <em>end</em> of the instruction that makes it.
 *
 * <pre>{@code
 * frame.push(0x01, RBP).setFramePointer(0x04, RBP).allocate(0x08, 32)   // prologue
 *      .release(0x24, 32).pop(0x25, RBP)                                // epilogue; ret ends at 0x26
 *      .resume(0x26, 0x08);                                             // more of the body follows
 * }</pre>
 *
 * <p>Every change throws {@link ModelException} if its offset is less than the previous one or greater than the code
 * size, if a register belongs to another architecture, or if the callback of {@link ProgramBuilder#code} has returned.
 */
public final class FrameBuilder {
    private final Method method;
    private final int size;
    private final Architecture architecture;
    private final FrameDescription.Collector states = new FrameDescription.Collector();
    private int lastOffset;
    private boolean finished;

    /** Starts a frame for {@code size} bytes of code. Backends use {@link CodeBuilder#frame} instead. */
    public FrameBuilder(Method method, int size, Architecture architecture) {
        this.method = method;
        this.size = size;
        this.architecture = architecture;
        states.add(0, FrameState.atEntry(architecture));
    }

    /**
     * Records a decrement of the stack pointer.
     *
     * @param offset the end of the instruction
     * @param bytes the number of bytes allocated
     * @return this builder
     */
    public FrameBuilder allocate(int offset, int bytes) {
        return state(offset, adjustStackPointer(offset, bytes));
    }

    /**
     * Records an increment of the stack pointer.
     *
     * @param offset the end of the instruction
     * @param bytes the number of bytes released
     * @return this builder
     * @throws ModelException if more bytes are released than were allocated
     */
    public FrameBuilder release(int offset, int bytes) {
        return allocate(offset, -bytes);
    }

    /**
     * Records a push of the caller's value of a register.
     *
     * @param offset the end of the instruction
     * @param register the pushed register
     * @return this builder
     * @throws ModelException if the stack pointer is unknown after {@link #allocateDynamically}
     */
    public FrameBuilder push(int offset, Register register) {
        return allocate(offset, Architecture.WORD_SIZE).save(offset, register, 0);
    }

    /**
     * Records a pop of the caller's value of a register.
     *
     * @param offset the end of the instruction
     * @param register the restored register
     * @return this builder
     * @throws ModelException if more bytes are released than were allocated, or {@code register} is the frame pointer
     *     and the stack pointer is unknown
     */
    public FrameBuilder pop(int offset, Register register) {
        return release(offset, Architecture.WORD_SIZE).restore(offset, register);
    }

    /**
     * Records a store of the caller's value of a register to the stack.
     *
     * @param offset the end of the instruction
     * @param register the saved register
     * @param stackOffset the byte offset of the slot from the current stack pointer
     * @return this builder
     * @throws ModelException if the stack pointer is unknown after {@link #allocateDynamically}
     */
    public FrameBuilder save(int offset, Register register, int stackOffset) {
        requireTargetRegister(offset, register);
        return state(
                offset,
                getCurrentState().with(register, new RegisterRule.Saved(stackOffset - requireKnownCfaOffset(offset))));
    }

    /**
     * Records that a register holds the caller's value again. If it was the frame pointer, the stack pointer becomes
     * the CFA register.
     *
     * @param offset the end of the instruction
     * @param register the restored register
     * @return this builder
     * @throws ModelException if {@code register} is the frame pointer and the stack pointer is unknown
     */
    public FrameBuilder restore(int offset, Register register) {
        requireTargetRegister(offset, register);
        FrameState state = getCurrentState();
        if (state.base() == register) {
            state = state.withBase(architecture.stackPointer(), requireKnownCfaOffset(offset));
        }
        return state(
                offset,
                state.with(
                        register, FrameState.atEntry(architecture).registers().get(register)));
    }

    /**
     * Records a copy of the stack pointer to a register, which becomes the CFA register.
     *
     * @param offset the end of the instruction
     * @param register the frame pointer
     * @return this builder
     * @throws ModelException if the stack pointer is unknown after {@link #allocateDynamically}
     */
    public FrameBuilder setFramePointer(int offset, Register register) {
        return setFramePointer(offset, register, 0);
    }

    /**
     * Records that a register is set to the stack pointer plus {@code stackOffset}, and becomes the CFA register.
     *
     * @param offset the end of the instruction
     * @param register the frame pointer
     * @param stackOffset the frame pointer minus the stack pointer, in bytes
     * @return this builder
     * @throws ModelException if the stack pointer is unknown after {@link #allocateDynamically}
     */
    public FrameBuilder setFramePointer(int offset, Register register, int stackOffset) {
        return state(offset, getCurrentState().withBase(register, requireKnownCfaOffset(offset) - stackOffset));
    }

    /**
     * Records that the stack pointer is aligned or moved by a variable amount. It is unknown until {@link
     * #resetStackPointer}.
     *
     * @param offset the end of the instruction
     * @return this builder
     * @throws ModelException if no frame pointer is set
     */
    public FrameBuilder allocateDynamically(int offset) {
        return state(offset, requireFramePointer(offset).withHeight(FrameState.UNKNOWN_HEIGHT));
    }

    /**
     * Records that the stack pointer is set from the frame pointer.
     *
     * @param offset the end of the instruction
     * @param displacement the stack pointer minus the frame pointer, in bytes
     * @return this builder
     * @throws ModelException if no frame pointer is set
     */
    public FrameBuilder resetStackPointer(int offset, int displacement) {
        return state(
                offset, requireFramePointer(offset).withHeight(getCurrentState().offset() - displacement));
    }

    /**
     * Records that the caller's values of registers are unrecoverable, although the calling convention would preserve
     * them.
     *
     * @param offset the end of the instruction
     * @param registers the overwritten registers
     * @return this builder
     */
    public FrameBuilder clobber(int offset, Register... registers) {
        for (Register register : registers) {
            requireTargetRegister(offset, register);
            state(offset, getCurrentState().with(register, RegisterRule.Simple.LOST));
        }
        return this;
    }

    /**
     * Marks the method as having no caller, so that unwinding stops at it. Call this before any other change.
     *
     * @return this builder
     */
    public FrameBuilder outermost() {
        return clobber(0, architecture.returnAddress());
    }

    /**
     * Restores an earlier state, for code that follows a return or a jump.
     *
     * @param offset the start of that code
     * @param earlier the offset whose state applies again
     * @return this builder
     * @throws ModelException if {@code earlier} is negative or not less than {@code offset}
     */
    public FrameBuilder resume(int offset, int earlier) {
        if (earlier < 0 || earlier >= offset) {
            throw new ModelException(method, offset, "the frame to resume must be that of an earlier offset");
        }
        return state(offset, states.getStateAt(earlier));
    }

    /**
     * Sets the complete state.
     *
     * @param offset the offset from which {@code state} applies
     * @param state the CFA rule and the register rules
     * @return this builder
     */
    public FrameBuilder state(int offset, FrameState state) {
        if (finished) {
            throw new ModelException(method, "its code is complete; describe the frame inside the call of code()");
        }
        if (offset < lastOffset || offset > size) {
            throw new ModelException(method, offset, "the frame change is out of order or outside the method");
        }
        requireTargetRegister(offset, state.base());
        if (!state.hasSameRules(getCurrentState())) {
            for (Map.Entry<Register, RegisterRule> rule : state.registers().entrySet()) {
                requireTargetRegister(offset, rule.getKey());
                if (rule.getValue() instanceof RegisterRule.Moved moved) {
                    requireTargetRegister(offset, moved.to());
                }
            }
        }
        lastOffset = offset;
        states.add(offset, state);
        return this;
    }

    /** The state after the changes so far. */
    public FrameState getCurrentState() {
        return states.getLastState();
    }

    public FrameDescription build() {
        return states.build(size);
    }

    /** Builds the description and rejects later changes, which would be lost. */
    FrameDescription finish() {
        finished = true;
        return build();
    }

    private void requireTargetRegister(int offset, Register register) {
        if (register.architecture() != architecture) {
            throw new ModelException(method, offset, register + " is not a register of " + architecture);
        }
    }

    private FrameState adjustStackPointer(int offset, int bytes) {
        FrameState state = getCurrentState();
        if (state.height() == FrameState.UNKNOWN_HEIGHT) {
            return state;
        }
        if (state.height() + bytes < FrameState.atEntry(architecture).height()) {
            throw new ModelException(method, offset, "more stack is released than was allocated");
        }
        return state.withHeight(state.height() + bytes);
    }

    private int requireKnownCfaOffset(int offset) {
        if (getCurrentState().height() == FrameState.UNKNOWN_HEIGHT) {
            throw new ModelException(method, offset, "the stack pointer is unknown here; reset it first");
        }
        return getCurrentState().height();
    }

    private FrameState requireFramePointer(int offset) {
        if (getCurrentState().isStackBased()) {
            throw new ModelException(method, offset, "this change needs a frame pointer");
        }
        return getCurrentState();
    }
}
