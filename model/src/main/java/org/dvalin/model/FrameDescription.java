package org.dvalin.model;

import java.util.Arrays;

/**
 * The states of a method's stack frame. Each applies from its offset up to the next, and the first starts at offset 0.
 */
public final class FrameDescription {
    private final int[] offsets;
    private final FrameState[] states;

    private FrameDescription(int[] offsets, FrameState[] states) {
        this.offsets = offsets;
        this.states = states;
    }

    public int count() {
        return offsets.length;
    }

    public int offset(int index) {
        return offsets[index];
    }

    public FrameState state(int index) {
        return states[index];
    }

    /** The state just before the instruction at {@code offset} executes. */
    public FrameState getStateAt(int offset) {
        return states[findIndex(offset)];
    }

    /** The index of the state that applies at {@code offset}. */
    public int findIndex(int offset) {
        return findIndex(offsets, offsets.length, offset);
    }

    /** Whether the method allocates a frame and never releases it, as one that always throws does. */
    public boolean lacksEpilogue() {
        for (int index = 1; index < states.length; index++) {
            if (states[index].height() == states[0].height()) {
                return false;
            }
        }
        return states.length > 1;
    }

    static int findIndex(int[] offsets, int count, int offset) {
        int found = Arrays.binarySearch(offsets, 0, count, offset);
        return found >= 0 ? found : -found - 2;
    }

    /**
     * Collects complete states in ascending offset order, for readers and analyses. Compilers use {@link FrameBuilder}.
     */
    public static final class Collector {
        private int[] offsets = new int[8];
        private FrameState[] states = new FrameState[8];
        private int count;

        public void clear() {
            count = 0;
        }

        public boolean isEmpty() {
            return count == 0;
        }

        /** Sets the state from {@code offset} on, replacing any state already set at that offset. */
        public void add(int offset, FrameState state) {
            if (count == 0 ? offset != 0 : offset < offsets[count - 1]) {
                throw new IllegalArgumentException("frame states must start at offset 0 and ascend");
            }
            if (count > 0 && offsets[count - 1] == offset) {
                count--;
            }
            if (count > 0 && getLastState().equals(state)) {
                return;
            }
            if (count == offsets.length) {
                offsets = Arrays.copyOf(offsets, 2 * count);
                states = Arrays.copyOf(states, 2 * count);
            }
            offsets[count] = offset;
            states[count++] = state;
        }

        /**
         * Builds the description for {@code size} bytes of code. A state at offset {@code size} applies to no
         * instruction and is dropped.
         */
        public FrameDescription build(int size) {
            int used = findIndex(offsets, count, size - 1) + 1;
            return new FrameDescription(Arrays.copyOf(offsets, used), Arrays.copyOf(states, used));
        }

        FrameState getLastState() {
            return states[count - 1];
        }

        FrameState getStateAt(int offset) {
            return states[findIndex(offsets, count, offset)];
        }
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof FrameDescription that
                && Arrays.equals(offsets, that.offsets)
                && Arrays.equals(states, that.states);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(offsets) * 31 + Arrays.hashCode(states);
    }
}
