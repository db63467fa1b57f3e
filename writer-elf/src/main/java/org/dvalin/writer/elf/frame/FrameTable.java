package org.dvalin.writer.elf.frame;

import java.util.List;
import org.dvalin.formats.io.ByteSink;
import org.dvalin.model.Address;
import org.dvalin.model.Code;
import org.dvalin.model.FrameDescription;
import org.dvalin.writer.dwarf.FrameEncoder;

/**
 * Encodes frames as the content of {@code .eh_frame} or {@code .debug_frame}. Frames with the same initial state share
 * a CIE. No terminator is written, so tables can be concatenated.
 *
 * <p>An object file needs relocations for each of the {@link #entries}. In {@code .eh_frame} that is a 32-bit
 * PC-relative one at {@link Entry#addressField}. In {@code .debug_frame} it is a 64-bit absolute one there, and a
 * 32-bit section offset at {@link Entry#cieField}. A linked file calls {@link #resolveAddresses} instead.
 */
public final class FrameTable {
    /**
     * An FDE. All offsets are relative to the start of the table.
     *
     * @param offset the offset of the FDE
     * @param cie the offset of its CIE
     * @param cieField the offset of its CIE pointer
     * @param addressField the offset of its initial location
     * @param address the start of the code that it describes
     */
    public record Entry(int offset, int cie, int cieField, int addressField, Address address) {}

    private final FrameEncoder encoder;

    private FrameTable(FrameEncoder encoder) {
        this.encoder = encoder;
    }

    /**
     * Creates a table for {@code .eh_frame}.
     *
     * @return an empty table
     */
    public static FrameTable ehFrame() {
        return new FrameTable(FrameEncoder.ehFrame());
    }

    public static FrameTable debugFrame() {
        return new FrameTable(FrameEncoder.debugFrame());
    }

    /**
     * Adds an FDE for each code range that has a frame.
     *
     * @param code the code ranges
     * @return this table
     */
    public FrameTable addAll(List<Code> code) {
        encoder.addAll(code);
        return this;
    }

    public FrameTable add(Address address, int size, FrameDescription frame) {
        encoder.add(address, size, frame);
        return this;
    }

    public ByteSink bytes() {
        return encoder.bytes();
    }

    /**
     * Lists the FDEs.
     *
     * @return the FDEs in offset order
     */
    public List<Entry> entries() {
        return encoder.fdes().stream()
                .map(fde -> new Entry(fde.offset(), fde.cie(), fde.cieField(), fde.addressField(), fde.address()))
                .toList();
    }

    /**
     * Writes the addresses, which must all be absolute.
     *
     * @param position the load address of this table, or for {@code .debug_frame} its offset in the section
     * @throws IllegalArgumentException if an address is symbolic, or is more than 2 GiB from a loadable table
     */
    public FrameTable resolveAddresses(long position) {
        encoder.resolveAddresses(position);
        return this;
    }
}
