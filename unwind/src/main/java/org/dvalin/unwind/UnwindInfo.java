package org.dvalin.unwind;

import static org.dvalin.formats.pe.Pe.*;

import java.util.ArrayList;
import java.util.List;
import org.dvalin.formats.io.Cursor;
import org.dvalin.formats.pe.PeFile;
import org.dvalin.unwind.FunctionTable.RuntimeFunction;
import org.jspecify.annotations.Nullable;

/**
 * A decoded {@code UNWIND_INFO} (Microsoft, "x64 exception handling").
 *
 * @param frameRegister the hardware encoding, or 0 for none
 * @param codes the prologue's operations, in reverse order
 * @param parent the chained entry, whose prologue executed before this one's
 */
record UnwindInfo(
        int prologueSize,
        int frameRegister,
        int frameOffset,
        List<UnwindCode> codes,
        @Nullable RuntimeFunction parent) {

    /**
     * One {@code UNWIND_CODE}, with the short and long forms of an operation normalized to one.
     *
     * @param prologueOffset the offset of the instruction after the operation
     * @param amount bytes allocated, or the offset of a saved register
     */
    record UnwindCode(int prologueOffset, int operation, int info, long amount) {}

    /** Set in an entry's unwind data address when it points at another entry. */
    private static final int RUNTIME_FUNCTION_INDIRECT = 1;

    static UnwindInfo read(PeFile image, long rva) {
        if ((rva & RUNTIME_FUNCTION_INDIRECT) != 0) {
            Cursor parent = image.requireBytesAt(rva - 1, RuntimeFunction.SIZE, "unwind data")
                    .cursor();
            return new UnwindInfo(0, 0, 0, List.of(), RuntimeFunction.read(parent));
        }
        String description = "unwind data at RVA 0x" + Long.toHexString(rva);
        Cursor header = image.requireBytesAt(rva, 4, description).cursor();
        int versionAndFlags = header.u8();
        int version = versionAndFlags & 7;
        if (version != 1 && version != 2) {
            throw header.error("version " + version + " is not supported");
        }
        int prologueSize = header.u8();
        int slotCount = header.u8();
        int frame = header.u8();
        List<UnwindCode> codes = readCodes(
                image.requireBytesAt(rva + 4, 2L * slotCount, description).cursor(), version);
        RuntimeFunction parent = (versionAndFlags >> 3 & UNW_FLAG_CHAININFO) == 0
                ? null
                : RuntimeFunction.read(
                        image.requireBytesAt(rva + 4 + 2L * (slotCount + 1 & ~1), RuntimeFunction.SIZE, description)
                                .cursor());
        return new UnwindInfo(prologueSize, frame & 0xf, (frame >> 4) * 16, codes, parent);
    }

    private static List<UnwindCode> readCodes(Cursor in, int version) {
        List<UnwindCode> codes = new ArrayList<>();
        while (in.hasMore()) {
            int prologueOffset = in.u8();
            int code = in.u8();
            int operation = code & 0xf;
            int info = code >> 4;
            switch (operation) {
                case UWOP_PUSH_NONVOL, UWOP_SET_FPREG, UWOP_PUSH_MACHFRAME ->
                    codes.add(new UnwindCode(prologueOffset, operation, info, 0));
                case UWOP_ALLOC_SMALL -> codes.add(new UnwindCode(prologueOffset, UWOP_ALLOC_LARGE, 0, 8L * info + 8));
                case UWOP_ALLOC_LARGE ->
                    codes.add(new UnwindCode(prologueOffset, operation, 0, info == 0 ? 8L * in.u16() : in.u32()));
                case UWOP_SAVE_NONVOL -> codes.add(new UnwindCode(prologueOffset, operation, info, 8L * in.u16()));
                case UWOP_SAVE_NONVOL_FAR ->
                    codes.add(new UnwindCode(prologueOffset, UWOP_SAVE_NONVOL, info, in.u32()));
                case UWOP_SAVE_XMM128 -> in.skip(2);
                case UWOP_SAVE_XMM128_FAR, UWOP_SPARE_CODE -> in.skip(4);
                // Version 2 lists the epilogues, which can also be recognized from their instructions.
                case UWOP_EPILOG -> in.skip(version == 1 ? 2 : 0);
                default -> throw in.error("unknown unwind code " + operation);
            }
        }
        return List.copyOf(codes);
    }

    /** Whether the frame is empty at the first instruction: true for a function's entry, false for a split-off part. */
    boolean startsFunction() {
        return parent == null && codes.stream().allMatch(code -> code.prologueOffset() > 0);
    }
}
