package org.dvalin.writer.codeview.records;

import static org.dvalin.formats.pe.CodeView.*;

import java.util.IdentityHashMap;
import java.util.Map;
import org.dvalin.model.Architecture;
import org.dvalin.model.FrameDescription;
import org.dvalin.model.FrameState;
import org.dvalin.model.Register;
import org.dvalin.model.RegisterRule;
import org.dvalin.model.X64Register;
import org.jspecify.annotations.Nullable;

/**
 * The fields of {@code S_FRAMEPROC}, which describes a frame at its maximum size.
 *
 * @param size the frame size, excluding the return address and the saved registers
 * @param base the base register of locals and parameters, or null if the frame is not described
 */
record FrameSummary(int size, int savedBytes, @Nullable Register base, boolean dynamic) {
    private static final FrameSummary UNDESCRIBED = new FrameSummary(0, 0, null, false);

    /** {@code savedBytesCache} memoizes the size of the saved registers for each rule map. */
    static FrameSummary of(
            @Nullable FrameDescription frame, IdentityHashMap<Map<Register, RegisterRule>, Integer> savedBytesCache) {
        if (frame == null) {
            return UNDESCRIBED;
        }
        int maxCfaOffset = Architecture.WORD_SIZE;
        int saved = 0;
        Register base = X64Register.RSP;
        boolean dynamic = false;
        for (int i = 0; i < frame.count(); i++) {
            FrameState state = frame.state(i);
            maxCfaOffset = Math.max(maxCfaOffset, state.height());
            // Frames read from a binary share a few rule maps, which are slow to iterate.
            saved = Math.max(saved, savedBytesCache.computeIfAbsent(state.registers(), FrameSummary::savedBytes));
            base = state.isStackBased() ? base : state.base();
            dynamic |= state.height() == FrameState.UNKNOWN_HEIGHT;
        }
        return new FrameSummary(Math.max(0, maxCfaOffset - Architecture.WORD_SIZE - saved), saved, base, dynamic);
    }

    private static int savedBytes(Map<Register, RegisterRule> rules) {
        int bytes = 0;
        for (Map.Entry<Register, RegisterRule> rule : rules.entrySet()) {
            // A register saved in the caller's home area (shadow space) is not part of this frame.
            if (rule.getValue() instanceof RegisterRule.Saved slot && slot.offset() < -Architecture.WORD_SIZE) {
                bytes += WindowsRegisters.isVector(rule.getKey())
                        ? WindowsRegisters.VECTOR_SIZE
                        : Architecture.WORD_SIZE;
            }
        }
        return bytes;
    }

    boolean hasFramePointer() {
        return base != null && base != X64Register.RSP;
    }

    /** lldb looks for this record only right after the procedure's. */
    void writeTo(RecordSink out, boolean wasInlined) {
        int encoded = base == X64Register.RSP ? 1 : base == X64Register.RBP ? 2 : base == X64Register.R13 ? 3 : 0;
        int flags = encoded << encodedLocalBasePointer
                | encoded << encodedParamBasePointer
                | (dynamic ? fHasAlloca : 0)
                | (wasInlined ? fWasInlined : 0);
        // The zero fields specify no padding and no exception handler.
        out.begin(S_FRAMEPROC).u32(size).u64(0).u32(savedBytes).zeros(6).u32(flags);
        out.end();
    }
}
