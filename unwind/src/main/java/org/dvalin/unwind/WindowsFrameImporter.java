package org.dvalin.unwind;

import static org.dvalin.formats.pe.Pe.*;

import org.dvalin.model.Architecture;
import org.dvalin.model.FrameDescription;
import org.dvalin.model.FrameState;
import org.dvalin.model.Register;
import org.dvalin.model.RegisterRule;
import org.dvalin.model.X64Register;
import org.jspecify.annotations.Nullable;

/**
 * Converts Windows unwind data to model frames. It describes only prologues, so each frame's last state is that of the
 * body.
 */
public final class WindowsFrameImporter {
    private static final X64Register[] REGISTERS = X64Register.values();
    private static final long MAX_FRAME_SIZE = 1 << 30;

    private WindowsFrameImporter() {}

    /** Returns the frame of the function at {@code rva}, or null if its entry is not that of an ordinary function. */
    public static @Nullable FrameDescription of(FunctionTable table, long rva, int size) {
        FrameState state = FrameState.atEntry(Architecture.X86_64);
        FrameDescription.Collector frame = new FrameDescription.Collector();
        frame.add(0, state);
        FunctionTable.RuntimeFunction entry = table.findEntry(rva);
        if (entry == null) {
            return frame.build(size);
        }
        UnwindInfo info = table.getUnwindInfo(entry);
        if (info == null || entry.start() != rva || info.parent() != null) {
            return null;
        }
        // The offsets of saved registers are relative to the lowest address of the complete frame.
        long finalCfaOffset = state.height();
        for (UnwindInfo.UnwindCode code : info.codes()) {
            finalCfaOffset += getAllocationSize(code);
        }
        int offset = 0;
        for (int i = info.codes().size() - 1; i >= 0; i--) {
            UnwindInfo.UnwindCode code = info.codes().get(i);
            if (code.prologueOffset() < offset
                    || code.operation() == UWOP_PUSH_MACHFRAME
                    || finalCfaOffset > MAX_FRAME_SIZE) {
                return null;
            }
            offset = code.prologueOffset();
            state = state.withHeight(state.height() + (int) getAllocationSize(code));
            Register register = REGISTERS[code.info()];
            state = switch (code.operation()) {
                case UWOP_PUSH_NONVOL -> state.with(register, new RegisterRule.Saved(-state.height()));
                case UWOP_SAVE_NONVOL ->
                    state.with(register, new RegisterRule.Saved((int) (code.amount() - finalCfaOffset)));
                case UWOP_SET_FPREG ->
                    state.withBase(REGISTERS[info.frameRegister()], state.height() - info.frameOffset());
                default -> state;
            };
            frame.add(offset, state);
        }
        return frame.build(size);
    }

    private static long getAllocationSize(UnwindInfo.UnwindCode code) {
        return code.operation() == UWOP_PUSH_NONVOL
                ? Architecture.WORD_SIZE
                : code.operation() == UWOP_ALLOC_LARGE ? code.amount() : 0;
    }
}
