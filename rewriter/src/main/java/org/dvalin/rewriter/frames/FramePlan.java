package org.dvalin.rewriter.frames;

import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.dvalin.formats.io.ByteSink;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.model.Code;
import org.dvalin.model.Program;
import org.dvalin.reader.frame.Fde;
import org.dvalin.reader.frame.FrameSection;
import org.dvalin.support.BinarySearch;
import org.dvalin.writer.elf.frame.FrameTable;

/**
 * The planned content of a linked file's frame section. No two FDEs overlap.
 *
 * @param copiedFdes the FDEs that are copied from the input section
 * @param encodedCode the code ranges that get new FDEs
 */
public record FramePlan(FrameSection input, List<Fde> copiedFdes, List<Code> encodedCode) {
    /**
     * A frame replaces an FDE with the same address range, and an overlapping FDE whose address is in {@code
     * replaceable}. Any other overlapping FDE takes precedence over the frame.
     */
    public static FramePlan of(FrameSection input, Program program, LongSet replaceable) {
        List<Code> code = program.code();
        List<Fde> copiedFdes = new ArrayList<>();
        BitSet superseded = new BitSet();
        for (Fde fde : input.readFdes()) {
            int first = findFirstEndingAfter(code, fde.address());
            if (first < code.size() && replaces(code.get(first), fde)) {
                continue;
            }
            if (replaceable.contains(fde.address()) && overlapsFrame(code, first, fde)) {
                continue;
            }
            copiedFdes.add(fde);
            // Linkers resolve the address of discarded code to zero.
            if (fde.address() != 0 && fde.size() != 0) {
                int last = findFirstEndingAfter(code, fde.address() + fde.size() - 1);
                boolean overlapsLast =
                        last < code.size() && code.get(last).address().offset() - fde.address() < fde.size();
                superseded.set(first, Math.max(first, overlapsLast ? last + 1 : last));
            }
        }
        List<Code> encodedCode = new ArrayList<>();
        for (int i = 0; i < code.size(); i++) {
            if (code.get(i).frame() != null && !superseded.get(i)) {
                encodedCode.add(code.get(i));
            }
        }
        return new FramePlan(input, copiedFdes, encodedCode);
    }

    /** Returns the new content of {@code .debug_frame}, which may be empty. */
    public ByteSource encodeDebugFrame() {
        FdeCopier copier = new FdeCopier(input, 0, false);
        copiedFdes.forEach(copier::copyFde);
        ByteSink out = copier.bytes();
        out.bytes(FrameTable.debugFrame()
                .addAll(encodedCode)
                .resolveAddresses(out.size())
                .bytes());
        return out.asSource(".debug_frame");
    }

    /** A frame cannot represent an LSDA, so an FDE that has one is not replaced. */
    private static boolean replaces(Code code, Fde fde) {
        return code.frame() != null
                && code.address().offset() == fde.address()
                && code.size() == fde.size()
                && fde.lsdaField() == Fde.NO_FIELD;
    }

    private static boolean overlapsFrame(List<Code> code, int first, Fde fde) {
        for (int i = first; i < code.size() && code.get(i).address().offset() - fde.address() < fde.size(); i++) {
            if (code.get(i).frame() != null) {
                return true;
            }
        }
        return false;
    }

    private static int findFirstEndingAfter(List<Code> code, long address) {
        return BinarySearch.findPartitionPoint(
                0,
                code.size(),
                i -> code.get(i).address().offset() + code.get(i).size() <= address);
    }
}
