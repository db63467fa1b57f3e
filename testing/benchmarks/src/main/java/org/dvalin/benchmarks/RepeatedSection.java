package org.dvalin.benchmarks;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.util.HashMap;
import java.util.Map;
import org.dvalin.formats.io.ByteSource;

/** A section that is written multiple times, with the fields that differ between copies. */
final class RepeatedSection {
    private record Increment(int size, long amount) {}

    private final ByteBuffer bytes;
    private final Map<Increment, IntArrayList> fields = new HashMap<>();
    private final IntArrayList letters = new IntArrayList();

    RepeatedSection(ByteSource original) {
        bytes = ByteBuffer.wrap(original.toArray()).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** The first copy. */
    ByteBuffer bytes() {
        return bytes;
    }

    /** Increments the 4- or 8-byte field at {@code position} by {@code amount} in each successive copy. */
    void addIncrement(long position, int size, long amount) {
        fields.computeIfAbsent(new Increment(size, amount), key -> new IntArrayList())
                .add((int) position);
    }

    /** Advances the letter at {@code position} cyclically through the alphabet in each successive copy. */
    void addLetterIncrement(int position) {
        letters.add(position);
    }

    void write(int copies, FileChannel out) throws IOException {
        for (int copy = 0; copy < copies; copy++) {
            ByteSource.of("a copy", bytes.array()).writeTo(out);
            fields.forEach(
                    (increment, positions) -> positions.forEach((int offset) -> applyIncrement(offset, increment)));
            letters.forEach((int offset) -> {
                int letter = bytes.get(offset);
                bytes.put(offset, (byte) (Character.toLowerCase(letter) == 'z' ? letter - 25 : letter + 1));
            });
        }
    }

    private void applyIncrement(int offset, Increment increment) {
        if (increment.size == Long.BYTES) {
            bytes.putLong(offset, bytes.getLong(offset) + increment.amount);
        } else {
            bytes.putInt(offset, bytes.getInt(offset) + (int) increment.amount);
        }
    }
}
