package org.dvalin.rewriter.frames;

import static org.dvalin.formats.elf.Elf.ET_DYN;

import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.Arrays;
import java.util.List;
import org.dvalin.formats.elf.ElfFile;
import org.dvalin.formats.elf.SectionHeader;
import org.dvalin.formats.io.ByteSink;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.model.Program;
import org.dvalin.reader.frame.EhFrameHeader;
import org.dvalin.reader.frame.Fde;
import org.dvalin.reader.frame.FrameSection;
import org.dvalin.writer.elf.file.ElfEditor;
import org.dvalin.writer.elf.file.UnwindSegment;
import org.dvalin.writer.elf.frame.EhFrameIndex;
import org.dvalin.writer.elf.frame.FrameTable;

/** Adds a program's FDEs to the unwind tables used at run time: {@code .eh_frame} and {@code .eh_frame_hdr}. */
public final class EhFrameUpdater {
    private final ElfFile binary;
    private final Program program;
    private final LongSet previouslyAdded;
    private final FramePlan plan;
    private final FrameTable table;

    public EhFrameUpdater(ElfFile binary, Program program) {
        this.binary = binary;
        this.program = program;
        FrameSection ehFrame = FrameSection.ofEhFrame(binary);
        previouslyAdded = findPreviouslyAdded(binary, ehFrame);
        plan = FramePlan.of(ehFrame, program, previouslyAdded);
        table = FrameTable.ehFrame().addAll(plan.encodedCode());
    }

    /** Returns the start addresses of the FDEs that a previous run added to the linker's. */
    private static LongSet findPreviouslyAdded(ElfFile binary, FrameSection ehFrame) {
        LongSet addresses = new LongOpenHashSet();
        if (UnwindSegment.isPresentIn(binary)) {
            ehFrame.readFdes().forEach(fde -> addresses.add(fde.address()));
            SectionHeader linked = binary.findSection(UnwindSegment.EH_FRAME + UnwindSegment.LINKED_SUFFIX);
            if (linked != null) {
                FrameSection.ofEhFrame(binary.getContents(linked).loadIntoMemory(), linked.address())
                        .readFdes()
                        .forEach(fde -> addresses.remove(fde.address()));
            }
        }
        return addresses;
    }

    /** Returns the new {@code .debug_frame}, in which the program's FDEs also replace those of a previous run. */
    public ByteSource encodeDebugFrame(FrameSection input) {
        return FramePlan.of(input, program, previouslyAdded).encodeDebugFrame();
    }

    /** Whether the binary's index already references an FDE with the same rules for each frame. */
    public boolean isUpToDate() {
        EhFrameHeader header = EhFrameHeader.of(binary);
        if (header == null
                || header.count() < plan.encodedCode().size()
                || header.ehFrameAddress() != plan.input().address()) {
            return plan.encodedCode().isEmpty();
        }
        FrameSection encoded = FrameSection.ofEhFrame(table.bytes().asSource(UnwindSegment.EH_FRAME), 0);
        for (FrameTable.Entry entry : table.entries()) {
            int index = header.findIndex(entry.address().offset());
            if (index < 0 || header.getCodeAddress(index) != entry.address().offset()) {
                return false;
            }
            Fde actual = plan.input().readFdeAt(header.getFdeOffset(index));
            Fde expected = encoded.readFdeAt(entry.offset());
            if (!Arrays.equals(readCie(plan.input(), actual), readCie(encoded, expected))
                    || !Arrays.equals(readRules(plan.input(), actual), readRules(encoded, expected))) {
                return false;
            }
        }
        return true;
    }

    private static byte[] readCie(FrameSection section, Fde fde) {
        return readUnpadded(
                section, fde.cie().offset() + Integer.BYTES, fde.cie().end());
    }

    /** Reads the fields after an FDE's initial location, which is 32 bits wide if the CIE equals dvalin's. */
    private static byte[] readRules(FrameSection section, Fde fde) {
        return readUnpadded(section, fde.addressField() + Integer.BYTES, fde.end());
    }

    /** Linkers change the number of trailing {@code DW_CFA_nop} instructions. */
    private static byte[] readUnpadded(FrameSection section, long start, long end) {
        byte[] bytes = section.bytes().cursor(start).bytes(end - start);
        int length = bytes.length;
        while (length > 0 && bytes[length - 1] == 0) {
            length--;
        }
        return Arrays.copyOf(bytes, length);
    }

    /**
     * Adds the FDEs, unless they are already present.
     *
     * @param files the binary and its debug file, if any
     * @param keepBuildId false to assign a new build id if the FDEs are added
     */
    public void addTo(List<ElfEditor> files, boolean keepBuildId) {
        if (isUpToDate()) {
            return;
        }
        UnwindSegment segment = new UnwindSegment(binary, keepBuildId);
        long address = segment.framesAddress();
        try {
            FdeCopier copier = new FdeCopier(plan.input(), address, binary.type() == ET_DYN);
            EhFrameIndex index = new EhFrameIndex();
            for (Fde fde : plan.copiedFdes()) {
                // An empty FDE would shadow the real one at its address in a binary search.
                if (fde.size() != 0) {
                    index.add(fde.address(), address + copier.copyFde(fde));
                }
            }
            ByteSink out = copier.bytes();
            long tableAddress = address + out.size();
            table.resolveAddresses(tableAddress);
            for (FrameTable.Entry entry : table.entries()) {
                index.add(entry.address().offset(), tableAddress + entry.offset());
            }
            int terminator = 0;
            ByteSource frames = out.bytes(table.bytes()).u32(terminator).asSource(UnwindSegment.EH_FRAME);
            ByteSink encoded = index.encode(segment.computeIndexAddress(frames.size()), address);
            segment.addTo(files, frames, encoded.asSource(UnwindSegment.EH_FRAME_HDR));
        } catch (IllegalArgumentException e) {
            throw segment.createError(String.valueOf(e.getMessage()));
        }
    }
}
