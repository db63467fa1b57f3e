package org.dvalin.unwind;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dvalin.formats.dwarf.CallFrames.*;
import static org.dvalin.formats.dwarf.Dwarf.*;
import static org.dvalin.model.Architecture.AARCH64;
import static org.dvalin.model.Architecture.X86_64;
import static org.dvalin.unwind.FakeProcess.*;
import static org.dvalin.unwind.WalkEnd.*;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.EnumSet;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class DwarfWalkerTest {
    private static final int RBX = 3;
    private static final int RBP = 6;

    private final FakeProcess process = new FakeProcess(X86_64);
    private final DwarfWalker walker = new DwarfWalker(X86_64);
    private final long root = process.addOutermostFunction();
    private final long leaf = process.addFunction();
    private final long framed = process.addFunction(DW_CFA_def_cfa, RBP, 16, DW_CFA_offset | RBP, 2);
    private final long savesRbp = process.addFunction(DW_CFA_def_cfa_offset, 48, DW_CFA_offset | RBP, 2);
    private final long savesRbx = process.addFunction(DW_CFA_def_cfa_offset, 16, DW_CFA_offset | RBX, 2);
    private final long fromRbx = process.addFunction(DW_CFA_def_cfa, RBX, 8);
    /** The interrupted frame's pc and sp are the first two words. */
    private final long trampoline = process.addSignalTrampoline(
            DW_CFA_def_cfa_expression,
            3,
            DW_OP_breg0 + 7,
            8,
            DW_OP_deref,
            DW_CFA_expression,
            16,
            2,
            DW_OP_breg0 + 7,
            0);

    private void setUpLeafWithTwoFramedCallers() {
        process.stopAt(leaf, STACK, STACK + 0x20);
        process.store(0, framed);
        process.store(0x20, STACK + 0x60, framed + 4);
        process.store(0x60, 0, root);
    }

    @Test
    void verifiesFramePointersOnceAndThenUsesThem() {
        setUpLeafWithTwoFramedCallers();
        AddressSpace space = process.buildAddressSpace();
        for (int i = 0; i < 10; i++) {
            assertThat(process.walk(walker, space)).isEqualTo(ROOT_REACHED);
            assertThat(process.trace.toArray()).containsExactly(leaf, framed, framed + 4, root);
        }
        assertThat(walker.counts()).isEqualTo(new WalkCounts(20, 10, 0, 0, 4, 1));
    }

    @Test
    void fallsBackToTablesWhenCoincidentalFramePointerDiffers() {
        AddressSpace space = process.buildAddressSpace();
        process.store(0, 0, leaf, leaf, 0, 0, root);
        process.stopAt(savesRbp, STACK, STACK + 32);
        process.walk(walker, space);
        assertThat(walker.counts().byFramePointer()).isOne();
        process.stopAt(savesRbp, STACK, STACK);
        assertThat(process.walk(walker, space)).isEqualTo(ROOT_REACHED);
        assertThat(process.trace.toArray()).containsExactly(savesRbp, root);
        assertThat(walker.counts().byTables()).isOne();
    }

    @Test
    void remappingInvalidatesCachedRules() {
        AddressSpace first = process.buildAddressSpace();
        process.store(0, root);
        process.stopAt(leaf, STACK, 0);
        process.walk(walker, first);
        assertThat(process.trace.toArray()).containsExactly(leaf, root);

        CodeModule moved = CodeModule.of(FUNCTION_SIZE, first.moduleAt(leaf).tables());
        AddressSpace second = first.load(CODE + FUNCTION_SIZE, GENERATED, moved);
        assertThat(process.walk(walker, second)).isEqualTo(ROOT_REACHED);
        assertThat(process.trace.toArray()).containsExactly(leaf);
        assertThat(process.walk(walker, second.unload(CODE, GENERATED))).isEqualTo(NO_INFORMATION);
        assertThat(walker.counts().generations()).isEqualTo(3);
    }

    @Test
    void followsFramePointersInCodeWithoutTables() {
        process.stopAt(GENERATED + 8, STACK, STACK + 0x20);
        process.store(0x20, STACK + 0x40, GENERATED + 0x80);
        process.store(0x40, 0, leaf, root);
        assertThat(process.walk(walker, process.buildAddressSpace())).isEqualTo(ROOT_REACHED);
        assertThat(process.trace.toArray()).containsExactly(GENERATED + 8, GENERATED + 0x80, leaf, root);
        assertThat(process.trace.isGuessed(2)).isTrue();
        assertThat(process.trace.isGuessed(3)).isFalse();
        assertThat(walker.counts().withoutTables()).isEqualTo(2);
    }

    @Test
    void ignoresFramePointerOutsideStack() {
        process.store(0, 0, root);
        process.store(STACK_SIZE - 8, root);
        for (long fp : new long[] {0, STACK, STACK + 0x21, STACK + STACK_SIZE - 8, Long.MAX_VALUE - 7}) {
            process.stopAt(GENERATED + 8, STACK + 0x10, fp);
            assertThat(process.walk()).isEqualTo(NO_INFORMATION);
            assertThat(process.trace.size()).isOne();
        }
    }

    @Test
    void slowPathRecoversRegisterSavedInFastPathFrame() {
        process.stopAt(savesRbx, STACK, 0);
        process.registers.set(RBX, 0xbad);
        process.store(0, STACK + 0x80, fromRbx);
        process.store(0x80, root);
        assertThat(process.walk()).isEqualTo(ROOT_REACHED);
        assertThat(process.trace.toArray()).containsExactly(savesRbx, fromRbx, root);
    }

    @Test
    void poppedRegisterBelowStackCopyKeepsItsValue() {
        long returning = process.addFunction(DW_CFA_offset | RBP, 2);
        setUpLeafWithTwoFramedCallers();
        process.stopAt(returning, STACK, STACK + 0x20);
        assertThat(process.walk()).isEqualTo(ROOT_REACHED);
        assertThat(process.trace.toArray()).containsExactly(returning, framed, framed + 4, root);
    }

    @Test
    void looksUpInterruptedFrameAtExactAddress() {
        long firstInstruction = leaf - 0x10;
        process.stopAt(leaf, STACK + 0x100, 0);
        process.store(0x100, trampoline, firstInstruction, STACK);
        process.store(0, root);
        assertThat(process.walk()).isEqualTo(ROOT_REACHED);
        assertThat(process.trace.toArray()).containsExactly(leaf, trampoline, firstInstruction, root);
        assertThat(process.trace.codeAddress(2)).isEqualTo(firstInstruction);
        assertThat(process.trace.codeAddress(3)).isEqualTo(root - 1);
    }

    @Test
    void cyclesEndWithNoProgress() {
        process.stopAt(framed, STACK, STACK + 0x20);
        process.store(0x20, STACK + 0x20, framed);
        assertThat(process.walk()).isEqualTo(NO_PROGRESS);
        assertThat(process.trace.size()).isEqualTo(2);

        process.stopAt(leaf, STACK, 0);
        process.store(0, trampoline, leaf, STACK);
        assertThat(process.walk()).isEqualTo(NO_PROGRESS);
        assertThat(process.trace.toArray()).containsExactly(leaf, trampoline);
    }

    @Test
    void truncatedStackCopyEndsWithUnreadableMemory() {
        setUpLeafWithTwoFramedCallers();
        process.memory.wrap(STACK, process.stack, 0x6f);
        assertThat(process.walk()).isEqualTo(UNREADABLE_MEMORY);
        assertThat(process.trace.toArray()).containsExactly(leaf, framed, framed + 4);
    }

    @Test
    void dropsReturnAddressOutsideModules() {
        process.stopAt(leaf, STACK, 0);
        process.store(0, 0x4141414141414141L);
        assertThat(process.walk()).isEqualTo(NO_INFORMATION);
        assertThat(process.trace.toArray()).containsExactly(leaf);
    }

    @Test
    void reportsDepthLimitOnlyWhenFramesRemain() {
        setUpLeafWithTwoFramedCallers();
        assertThat(walker.walk(process.buildAddressSpace(), process.registers, process.memory, new StackTrace(3)))
                .isEqualTo(DEPTH_LIMIT);
        assertThat(walker.walk(process.buildAddressSpace(), process.registers, process.memory, new StackTrace(4)))
                .isEqualTo(ROOT_REACHED);
    }

    @Test
    void corruptRulesAndInfiniteLoopsEndWalk() {
        long corrupt = process.addFunction(DW_CFA_restore_state);
        long endless = process.addFunction(DW_CFA_def_cfa_expression, 3, DW_OP_skip, 0xfd, 0xff);
        for (long pc : new long[] {endless, corrupt}) {
            process.stopAt(pc, STACK, 0);
            assertThat(process.walk()).isEqualTo(NO_INFORMATION);
        }
        assertThat(process.errors).singleElement().asString().contains("no state to restore");
    }

    @Test
    void recoversAArch64StackPointerAfterCodeWithoutTables() {
        FakeProcess aarch64 = new FakeProcess(AARCH64);
        long outermost = aarch64.addOutermostFunction();
        long armLeaf = aarch64.addFunction();
        long recordAtBottom =
                aarch64.addFunction(DW_CFA_def_cfa_offset, 48, DW_CFA_offset | 29, 6, DW_CFA_offset | 30, 5);
        long noRecord = aarch64.addFunction(DW_CFA_def_cfa_offset, 16, DW_CFA_offset | 30, 2);
        long signature = 0x0035_0000_0000_0000L;
        aarch64.stopAt(armLeaf, STACK, STACK + 0x10);
        aarch64.registers.set(30, GENERATED + 8);
        aarch64.store(0x10, STACK + 0x80, recordAtBottom | signature);
        aarch64.store(0x80, 0, noRecord | signature);
        aarch64.store(0x80 + 48, outermost | signature);
        assertThat(aarch64.walk()).isEqualTo(ROOT_REACHED);
        assertThat(aarch64.trace.toArray())
                .containsExactly(armLeaf, GENERATED + 8, recordAtBottom, noRecord, outermost);
    }

    @Test
    void cachedWalkDoesNotAllocate() {
        process.stopAt(GENERATED + 8, STACK, STACK);
        process.store(0x40, STACK + 0x80, fromRbx);
        process.store(0x80, framed);
        process.store(0x100, 0, root);
        process.store(0, STACK + 0x100, leaf, leaf, trampoline, savesRbx, STACK + 0x40);
        AddressSpace space = process.buildAddressSpace();
        process.walk(walker, space);
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long before = threads.getCurrentThreadAllocatedBytes();
        for (int i = 0; i < 1000; i++) {
            process.walk(walker, space);
        }
        assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(1000);
        assertThat(process.trace.toArray()).contains(trampoline, fromRbx, framed, root);
    }

    @Test
    void cacheDoesNotChangeResultsOnRandomStacks() {
        long[] code = {root, leaf, framed, framed, savesRbp, savesRbp, savesRbx, fromRbx, trampoline, GENERATED + 8, 0};
        AddressSpace space = process.buildAddressSpace();
        Random random = new Random(1);
        Set<WalkEnd> seen = EnumSet.noneOf(WalkEnd.class);
        for (int round = 0; round < 20_000; round++) {
            for (int offset = 0; offset < 0x100; offset += 8) {
                long pointer = STACK + offset + 8L * (random.nextInt(10) - 2);
                long word = random.nextInt(3) == 0 ? pointer : code[random.nextInt(code.length)];
                process.store(offset, random.nextInt(40) == 0 ? random.nextLong() : word);
            }
            process.memory.wrap(STACK, process.stack, 0x100);
            process.stopAt(code[random.nextInt(code.length)], STACK, STACK + 8L * random.nextInt(6));
            WalkEnd end = process.walk(DwarfWalker.withoutFramePointerCache(X86_64), space);
            long[] frames = process.trace.toArray();
            assertThat(process.walk(walker, space)).isEqualTo(end);
            assertThat(process.trace.toArray()).isEqualTo(frames);
            for (int i = 1; i < frames.length; i++) {
                boolean interrupted = frames[i - 1] == trampoline;
                assertThat(interrupted || space.moduleAt(frames[i] - 1) != null).isTrue();
            }
            seen.add(end);
        }
        assertThat(seen).containsExactly(ROOT_REACHED, UNREADABLE_MEMORY, NO_PROGRESS, NO_INFORMATION);
    }
}
