package org.dvalin.graal;

import jdk.vm.ci.code.BytecodeFrame;
import jdk.vm.ci.meta.JavaKind;
import jdk.vm.ci.meta.JavaValue;
import jdk.vm.ci.meta.ResolvedJavaMethod;
import org.dvalin.model.CodeBuilder;
import org.dvalin.model.Location;
import org.dvalin.model.Scope;
import org.jspecify.annotations.Nullable;

/** One frame of the inline stack at the current offset. It emits a variable's live range when the location changes. */
@SuppressWarnings("ReferenceEquality") // A false mismatch only splits a range, which the model merges again.
final class OpenScope {
    private static final @Nullable OpenRange[] NO_RANGES = new OpenRange[0];

    final ResolvedJavaMethod key;
    final BytecodeInfo bytecode;
    final Scope scope;
    /** The index of the call in the caller's bytecode. */
    final int callIndex;
    /** Whether the caller's variables had locations when this call began. They then remain valid until it ends. */
    final boolean keepsCallerValues;

    /** Indexed by variable. Allocated lazily, since most scopes never have a value. */
    private @Nullable OpenRange[] openRanges = NO_RANGES;

    private boolean live;

    /** An unfinished live range: a location, its start offset, and the last offset at which it was confirmed. */
    private static final class OpenRange {
        final Location location;
        final int start;
        JavaValue value;
        int lastConfirmed;

        OpenRange(Location location, JavaValue value, int offset) {
            this.location = location;
            this.value = value;
            start = offset;
            lastConfirmed = offset;
        }
    }

    OpenScope(ResolvedJavaMethod key, BytecodeInfo bytecode, Scope scope, int callIndex, boolean keepsCallerValues) {
        this.key = key;
        this.bytecode = bytecode;
        this.scope = scope;
        this.callIndex = callIndex;
        this.keepsCallerValues = keepsCallerValues;
    }

    /** Sets the variables' locations from {@code offset} on to those in {@code frame}. */
    void update(CodeBuilder code, int offset, BytecodeFrame frame, GraalValueConverter values, int frameSize) {
        int bci = frame.getBCI();
        for (BytecodeInfo.Slot slot : bytecode.slots) {
            if (slot.firstBci() <= bci && bci <= slot.lastBci() && slot.number() < frame.numLocals) {
                JavaKind stored = frame.getLocalValueKind(slot.number());
                if (stored != JavaKind.Illegal
                        && stored.getStackKind() == slot.kind().getStackKind()) {
                    updateVariable(code, offset, slot, frame.getLocalValue(slot.number()), values, frameSize);
                }
            }
        }
        closeStaleRanges(code, offset);
    }

    private void updateVariable(
            CodeBuilder code,
            int offset,
            BytecodeInfo.Slot slot,
            JavaValue value,
            GraalValueConverter values,
            int frameSize) {
        if (openRanges.length == 0) {
            openRanges = new OpenRange[bytecode.variables.length];
        }
        OpenRange previous = openRanges[slot.variable()];
        Location location = previous != null && previous.value == value
                ? previous.location
                : values.locate(value, slot.kind(), frameSize);
        if (previous != null && previous.location == location) {
            previous.value = value;
            previous.lastConfirmed = offset;
        } else if (location != null) {
            if (previous != null) {
                code.variable(scope, bytecode.variables[slot.variable()], previous.start, offset, previous.location);
            }
            openRanges[slot.variable()] = new OpenRange(location, value, offset);
            live = true;
        }
    }

    /** Ends the live range of each variable that was not confirmed at {@code offset}. */
    void closeStaleRanges(CodeBuilder code, int offset) {
        if (!live) {
            return;
        }
        live = false;
        for (int i = 0; i < openRanges.length; i++) {
            OpenRange previous = openRanges[i];
            if (previous != null && previous.lastConfirmed != offset) {
                code.variable(scope, bytecode.variables[i], previous.start, offset, previous.location);
                openRanges[i] = null;
            }
            live |= openRanges[i] != null;
        }
    }
}
