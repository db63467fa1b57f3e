package org.dvalin.writer.dwarf;

import static org.dvalin.formats.dwarf.CallFrames.*;

import it.unimi.dsi.fastutil.objects.Object2IntMap;
import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.dvalin.formats.io.ByteSink;
import org.dvalin.model.Address;
import org.dvalin.model.Architecture;
import org.dvalin.model.Code;
import org.dvalin.model.FrameDescription;
import org.dvalin.model.FrameState;

/**
 * Encodes frames as the content of {@code .eh_frame} (LSB 10.6) or {@code .debug_frame} (DWARF 5, 6.4.1). Frames with
 * the same initial state share a CIE. No terminator is written, so tables can be concatenated. An object file relocates
 * the fields of the {@link #fdes}; a linked file calls {@link #resolveAddresses}.
 */
public final class FrameEncoder {
    /** An FDE at {@code offset}, for the code at {@code address}. Its CIE is at offset {@code cie}. */
    public record Fde(int offset, int cie, Address address) {
        public int cieField() {
            return offset + 4;
        }

        public int addressField() {
            return offset + 8;
        }
    }

    private final boolean isEhFrame;
    private final int addressSize;
    private final ByteSink out = new ByteSink();
    private final CfiEncoder instructions;
    private final Object2IntMap<FrameState> wordCies = new Object2IntOpenHashMap<>();
    private final Object2IntMap<FrameState> byteCies = new Object2IntOpenHashMap<>();
    private final List<Fde> fdes = new ArrayList<>();

    private FrameEncoder(boolean isEhFrame, int addressSize) {
        this.addressSize = addressSize;
        this.isEhFrame = isEhFrame;
        instructions = new CfiEncoder(out, isEhFrame);
    }

    public static FrameEncoder ehFrame() {
        return new FrameEncoder(true, Integer.BYTES);
    }

    /** As {@link #ehFrame}, with 64-bit addresses: ld64.lld 19 reads a 32-bit one as unsigned, and then crashes. */
    public static FrameEncoder machOEhFrame() {
        return new FrameEncoder(true, Long.BYTES);
    }

    public static FrameEncoder debugFrame() {
        return new FrameEncoder(false, Long.BYTES);
    }

    /** Adds an FDE for each code range that has a frame. */
    public FrameEncoder addAll(List<Code> code) {
        for (Code range : code) {
            FrameDescription frame = range.frame();
            if (frame != null) {
                add(range.address(), range.size(), frame);
            }
        }
        return this;
    }

    public FrameEncoder add(Address address, int size, FrameDescription frame) {
        int dataAlignment = CfiEncoder.computeDataAlignment(frame);
        int cie = getOrWriteCie(frame.state(0), dataAlignment);
        Fde fde = new Fde(out.size(), cie, address);
        fdes.add(fde);
        int mark = out.beginLength();
        if (isEhFrame) {
            int noAugmentationData = 0;
            out.u32(fde.cieField() - cie)
                    .unsigned(0, addressSize)
                    .unsigned(size, addressSize)
                    .uleb(noAugmentationData);
        } else {
            out.u32(cie).u64(0).u64(size);
        }
        instructions.writeInstructions(frame, dataAlignment);
        endRecord(mark);
        return this;
    }

    public ByteSink bytes() {
        return out;
    }

    public List<Fde> fdes() {
        return Collections.unmodifiableList(fdes);
    }

    /**
     * Writes the addresses, which must all be absolute.
     *
     * @param position the load address of this table, or for {@code .debug_frame} its offset in the section
     * @throws IllegalArgumentException if an address is symbolic, or is more than 2 GiB from a loadable table
     */
    public FrameEncoder resolveAddresses(long position) {
        for (Fde fde : fdes) {
            long relativeAddress = fde.address.offset() - position - fde.addressField();
            if (fde.address.symbol() != null || (isEhFrame && relativeAddress != (int) relativeAddress)) {
                throw new IllegalArgumentException("an FDE cannot encode the code address " + fde.address);
            }
            if (addressSize == Integer.BYTES) {
                out.setU32(fde.addressField(), relativeAddress);
            } else if (isEhFrame) {
                out.setU64(fde.addressField(), relativeAddress);
            } else {
                out.setU32(fde.cieField(), position + fde.cie);
                out.setU64(fde.addressField(), fde.address.offset());
            }
        }
        return this;
    }

    private int getOrWriteCie(FrameState initial, int dataAlignment) {
        Object2IntMap<FrameState> cies = dataAlignment == -1 ? byteCies : wordCies;
        int offset = cies.getOrDefault(initial, -1);
        if (offset < 0) {
            offset = out.size();
            cies.put(initial, offset);
            Architecture architecture = initial.base().architecture();
            int mark = out.beginLength();
            int version = 1;
            out.u32(isEhFrame ? 0 : -1).u8(version).string(isEhFrame ? "zR" : "");
            out.uleb(CfiEncoder.CODE_ALIGNMENT).sleb(dataAlignment);
            out.u8(architecture.returnAddress().number());
            if (isEhFrame) {
                out.uleb(1).u8(DW_EH_PE_pcrel | (addressSize == Integer.BYTES ? DW_EH_PE_sdata4 : DW_EH_PE_absptr));
            }
            instructions.writeInitialInstructions(initial, dataAlignment);
            endRecord(mark);
        }
        return offset;
    }

    /** The padding is {@code DW_CFA_nop}. */
    private void endRecord(int mark) {
        out.align(addressSize).endLength(mark);
    }
}
