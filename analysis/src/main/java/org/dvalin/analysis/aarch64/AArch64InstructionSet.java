package org.dvalin.analysis.aarch64;

import static org.dvalin.analysis.aarch64.A64Encoding.INSTRUCTION_SIZE;
import static org.dvalin.analysis.aarch64.A64Encoding.NOP;
import static org.dvalin.analysis.aarch64.A64Encoding.extractBits;
import static org.dvalin.analysis.aarch64.A64Encoding.extractSignedBits;
import static org.dvalin.analysis.aarch64.A64Encoding.getRd;
import static org.dvalin.analysis.aarch64.A64Encoding.getRm;
import static org.dvalin.analysis.aarch64.A64Encoding.getRn;
import static org.dvalin.analysis.aarch64.AArch64Abi.SP;
import static org.dvalin.analysis.aarch64.AArch64Abi.THREAD;
import static org.dvalin.analysis.machine.DecodedInstruction.BRANCH;
import static org.dvalin.analysis.machine.DecodedInstruction.CALL;
import static org.dvalin.analysis.machine.DecodedInstruction.MARKER_NOP;
import static org.dvalin.analysis.machine.DecodedInstruction.NO_FALL_THROUGH;
import static org.dvalin.analysis.machine.DecodedInstruction.NO_TARGET;
import static org.dvalin.analysis.machine.DecodedInstruction.PLAIN;
import static org.dvalin.analysis.machine.DecodedInstruction.RETURN;
import static org.dvalin.analysis.machine.DecodedInstruction.STACK;

import org.dvalin.analysis.machine.Abi;
import org.dvalin.analysis.machine.ControlFlowView;
import org.dvalin.analysis.machine.DataEffect;
import org.dvalin.analysis.machine.DecodedInstruction;
import org.dvalin.analysis.machine.InstructionSet;
import org.dvalin.analysis.machine.JumpTable;
import org.dvalin.analysis.machine.StackState;
import org.dvalin.model.FrameDescription;
import org.jspecify.annotations.Nullable;

/** A64, as GraalVM's compiler emits it. Encodings are those of the Arm ARM, C4.1. */
public final class AArch64InstructionSet implements InstructionSet {
    private static final int MAX_DISPATCH_INSTRUCTIONS = 6;
    private static final int LOOP_ALIGNMENT = 16;

    private final Abi abi;
    private final A64Code code = new A64Code();
    private final A64DataEffects dataEffects = new A64DataEffects(code);
    private final A64StackEffects stackEffects = new A64StackEffects(code, dataEffects);
    private final DataEffect scratchEffect = new DataEffect();
    private final A64FrameMatcher standardFrames;

    public AArch64InstructionSet(Abi abi) {
        this.abi = abi;
        standardFrames = new A64FrameMatcher(code, dataEffects, abi);
    }

    @Override
    public Abi abi() {
        return abi;
    }

    @Override
    public void load(byte[] bytes, int size) {
        code.load(bytes, size);
    }

    @Override
    public int scanPlainInstructions(int start, int limit, byte[] kinds) {
        int offset = start;
        for (; offset < limit && kinds[offset] == 0; offset += INSTRUCTION_SIZE) {
            int word = code.readWord(offset);
            if (word != NOP && (A64Encoding.isBranchOrSystem(word) || isAdr(word) || classify(offset, word) != PLAIN)) {
                break;
            }
            kinds[offset] = word == NOP ? MARKER_NOP : PLAIN;
        }
        return offset;
    }

    @Override
    public void decode(int offset, int runStart, DecodedInstruction result) {
        int word = code.readWord(offset);
        if ((word & 0xfc000000) == 0x94000000) { // bl
            result.set(CALL, INSTRUCTION_SIZE);
            result.callTarget = computeTarget(offset, extractSignedBits(word, 0, 26));
        } else if ((word & 0xfc000000) == 0x14000000) { // b
            result.set(NO_FALL_THROUGH, INSTRUCTION_SIZE);
            result.target = computeTarget(offset, extractSignedBits(word, 0, 26));
        } else if ((word & 0xff000000) == 0x54000000 || (word & 0x7e000000) == 0x34000000) { // b.cond, cbz, cbnz
            result.set(BRANCH, INSTRUCTION_SIZE);
            result.target = computeTarget(offset, extractSignedBits(word, 5, 19));
        } else if ((word & 0x7e000000) == 0x36000000) { // tbz, tbnz
            result.set(BRANCH, INSTRUCTION_SIZE);
            result.target = computeTarget(offset, extractSignedBits(word, 5, 14));
        } else if ((word & 0xfefff000) == 0xd63f0000) { // blr, blraa, blrab
            result.set(CALL, INSTRUCTION_SIZE);
        } else if (word == A64Encoding.RET || (word & 0xfffffbff) == 0xd65f0bff) { // ret, retaa, retab
            result.set(RETURN, INSTRUCTION_SIZE);
        } else if (A64Encoding.isIndirectJump(word)
                || (word & 0xfffffc1f) == 0xd65f0000) { // br; ret to another register
            long storesEnd = findSkippedStoresEnd(offset, word);
            result.set(storesEnd == NO_TARGET ? NO_FALL_THROUGH : BRANCH, INSTRUCTION_SIZE);
            result.target = storesEnd;
            result.indirectJump = storesEnd == NO_TARGET;
        } else {
            result.set(word == NOP ? MARKER_NOP : classify(offset, word), INSTRUCTION_SIZE);
            result.table = isAdr(word) ? matchDispatch(offset, word) : null;
            // An unknown instruction of the branch group may transfer control anywhere.
            result.valid = result.kind != STACK || !A64Encoding.isBranchOrSystem(word);
        }
    }

    private static long computeTarget(int offset, int instructionCount) {
        return offset + (long) instructionCount * INSTRUCTION_SIZE;
    }

    /** Classifies an instruction that is not a branch. An unknown one counts as a change of the stack pointer. */
    private byte classify(int offset, int word) {
        if (A64Encoding.isTrap(word)) {
            return NO_FALL_THROUGH;
        }
        dataEffects.decode(offset, scratchEffect);
        return (scratchEffect.writtenRegisters >> SP & 1) != 0 ? STACK : PLAIN;
    }

    private static boolean isAdr(int word) {
        return (word & 0x9f000000) == 0x10000000;
    }

    /**
     * Matches {@code adr}, a load of an entry with a scaled index, and {@code br}. No index bound is needed: an
     * instruction word, read as an entry, is no offset in the method.
     */
    private @Nullable JumpTable matchDispatch(int offset, int adr) {
        long start = computeTarget(offset, extractSignedBits(adr, 5, 19));
        int load = code.readWord(offset + INSTRUCTION_SIZE);
        int form = load & 0xffe01c00;
        int entrySize = form == 0xb8a01800 ? Integer.BYTES : form == 0xf8601800 ? Long.BYTES : 0; // ldrsw; ldr
        boolean isAligned = extractBits(adr, 29, 2) == 0;
        if (entrySize == 0 || getRn(load) != getRd(adr) || !isAligned || start <= offset || start >= code.size()) {
            return null;
        }
        for (int i = 2; i < MAX_DISPATCH_INSTRUCTIONS; i++) {
            int jump = offset + i * INSTRUCTION_SIZE;
            if (A64Encoding.isIndirectJump(code.readWord(jump))) {
                // In a hashed switch, a 32-bit key precedes the distance.
                return new JumpTable(
                        jump + INSTRUCTION_SIZE, (int) start, entrySize, entrySize - Integer.BYTES, Integer.MAX_VALUE);
            }
        }
        return null;
    }

    /**
     * The array fill stubs jump into an unrolled loop with {@code adr}, {@code sub} and {@code br}. The loop only
     * advances a pointer and stores through it, so for data flow the jump equals a conditional branch over all of it.
     */
    private long findSkippedStoresEnd(int offset, int jump) {
        int adr = code.readWord(offset - 2 * INSTRUCTION_SIZE);
        int subtraction = code.readWord(offset - INSTRUCTION_SIZE);
        int register = getRn(jump);
        long end = computeTarget(offset - 2 * INSTRUCTION_SIZE, extractSignedBits(adr, 5, 19));
        boolean matches = (adr & 0xff00001f) == (0x10000000 | register)
                && (subtraction & 0xffe003ff) == (0xcb000000 | register << 5 | register)
                && end > offset
                && end < code.size();
        for (int skipped = offset + INSTRUCTION_SIZE; matches && skipped < end; skipped += INSTRUCTION_SIZE) {
            int word = code.readWord(skipped);
            dataEffects.decode(skipped, scratchEffect);
            boolean advances = A64Encoding.isAddImmediate(word) && getRd(word) == getRn(word) && getRd(word) != SP;
            boolean stores = scratchEffect.writesHeap && scratchEffect.writtenRegisters == 0;
            matches = word == NOP || advances || (stores && scratchEffect.stackWriteSize == 0);
        }
        return matches ? end : NO_TARGET;
    }

    @Override
    public long readJumpTarget(JumpTable table, int entry) {
        int distance = code.readWord(entry + table.targetOffset());
        return distance % INSTRUCTION_SIZE == 0 ? (long) table.start() + distance : -1;
    }

    @Override
    public int skipCallPadding(int offset) {
        return skipNop(offset);
    }

    @Override
    public int skipNop(int offset) {
        return code.readWord(offset) == NOP ? offset + INSTRUCTION_SIZE : offset;
    }

    @Override
    public int skipTrap(int offset) {
        return code.containsWord(offset) && A64Encoding.isTrap(code.readWord(offset))
                ? offset + INSTRUCTION_SIZE
                : offset;
    }

    @Override
    public int findFrameSetupEnd() {
        return standardFrames.findFrameSetupEnd();
    }

    /** {@code ldr xN, [x28, #limit]} and {@code cmp sp, xN}. */
    @Override
    public int skipStackLimitComparison(int offset) {
        int load = code.readWord(offset);
        int comparison = code.readWord(offset + INSTRUCTION_SIZE);
        boolean matches = (load & 0xffc00000) == 0xf9400000
                && getRn(load) == THREAD
                && (comparison & 0xffe0ffff) == 0xeb2063ff
                && getRm(comparison) == getRd(load);
        return matches ? offset + 2 * INSTRUCTION_SIZE : offset;
    }

    @Override
    public boolean mayBeAlignment(int offset, ControlFlowView flow) {
        int aligned = offset + LOOP_ALIGNMENT & -LOOP_ALIGNMENT;
        int end = offset;
        while (end < aligned && skipNop(end) > end) {
            end += INSTRUCTION_SIZE;
        }
        return end == aligned && aligned - offset < LOOP_ALIGNMENT && flow.findTarget(aligned) == aligned;
    }

    @Override
    public void decodeDataEffect(int offset, DataEffect effect) {
        dataEffects.decode(offset, effect);
    }

    @Override
    public StackState applyStackEffect(StackState state, int offset) {
        return stackEffects.apply(state, offset);
    }

    @Override
    public boolean collectStandardFrame(ControlFlowView flow, FrameDescription.Collector frame) {
        return standardFrames.collect(flow, frame);
    }
}
