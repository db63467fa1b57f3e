package org.dvalin.inspect.verify;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import org.dvalin.analysis.FrameRepair;
import org.dvalin.formats.elf.Elf;
import org.dvalin.formats.elf.ElfFile;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.inspect.verify.UnitCheckResult.DieRange;
import org.dvalin.model.Architecture;
import org.dvalin.model.FrameDescription;
import org.dvalin.model.RegisterRule;
import org.dvalin.model.work.Workers;
import org.dvalin.reader.dwarf.DwarfFile;
import org.dvalin.reader.dwarf.Producer;
import org.dvalin.reader.elf.Image;
import org.dvalin.reader.frame.CfiInterpreter;
import org.dvalin.reader.frame.EhFrameHeader;
import org.dvalin.reader.frame.Fde;
import org.dvalin.reader.frame.FrameConverter;
import org.jspecify.annotations.Nullable;

/**
 * Checks that each function can be unwound, for Java that its rules agree with its code, and that they equal
 * the original's.
 */
final class FrameChecks {
    private static final int FUNCTIONS_PER_TASK = 64;

    /**
     * The call frame sections of the original file.
     *
     * @param hasGraalVmUnits whether a rewrite replaces the Java rules with those derived from the machine code
     */
    record Original(List<FdeTable> tables, boolean hasGraalVmUnits) {
        static Original of(Image image, DwarfFile dwarf) {
            return new Original(
                    FdeTable.readAll(image),
                    dwarf.units().stream().anyMatch(unit -> Producer.of(unit.getRoot()) == Producer.GRAALVM));
        }
    }

    private final ElfFile binary;
    private final Architecture architecture;
    private final FdeTable ehFrame;
    private final List<FdeTable> tables;
    private final Original original;
    private final @Nullable EhFrameHeader header;
    private final AtomicInteger comparedCount;

    private FrameChecks(Image image, @Nullable Original original, AtomicInteger comparedCount) {
        this.comparedCount = comparedCount;
        this.original = original != null ? original : new Original(List.of(), false);
        binary = image.binary();
        // The code of any other machine is not analyzed.
        architecture = binary.hasSupportedArchitecture() ? binary.architecture() : Architecture.X86_64;
        tables = FdeTable.readAll(image);
        ehFrame = tables.get(0);
        header = EhFrameHeader.of(binary);
    }

    /** Returns the number of functions whose rules could be proven from their machine code. */
    static int run(
            Image image,
            @Nullable Original original,
            List<DieRange> functions,
            Workers workers,
            FindingCollector findings) {
        List<List<DieRange>> tasks = new ArrayList<>();
        for (int from = 0; from < functions.size(); from += FUNCTIONS_PER_TASK) {
            tasks.add(functions.subList(from, Math.min(functions.size(), from + FUNCTIONS_PER_TASK)));
        }
        AtomicInteger comparedCount = new AtomicInteger();
        findings.runCatching(() -> {
            FrameChecks checks = new FrameChecks(image, original, comparedCount);
            workers.<List<DieRange>, FindingCollector>map("checking frames", tasks, () -> checks.new Worker()::check)
                    .forEach(findings::add);
        });
        return comparedCount.get();
    }

    private void checkPresence(DieRange function, FindingCollector findings) {
        Fde fde = ehFrame.findFde(function.start());
        if (fde == null) {
            findings.report(Check.MISSING_EH_FRAME, function::describe);
            return;
        }
        int index = header == null ? -1 : header.findIndex(function.start());
        // A static binary has no index, and registers its table at startup.
        boolean needsIndex = header != null || binary.type() == Elf.ET_DYN;
        if (needsIndex
                && (header == null
                        || index < 0
                        || !ehFrame.section()
                                .readFdeAt(header.getFdeOffset(index))
                                .containsAddress(function.start()))) {
            findings.report(Check.EH_FRAME_INDEX, function::describe);
        }
    }

    /** One thread's interpreters for a table. */
    private record TableReader(FdeTable table, CfiInterpreter rows, FrameConverter converter) {
        static TableReader of(FdeTable table, Architecture architecture) {
            return new TableReader(
                    table, table.section().createInterpreter(), new FrameConverter(table.section(), architecture));
        }

        boolean isEhFrame() {
            return table.section().isLoaded();
        }

        @Nullable
        FrameDescription readFrame(DieRange function) {
            Fde fde = table.findFde(function.start());
            return fde == null
                    ? null
                    : converter.convert(fde, function.start(), (int) (function.end() - function.start()));
        }
    }

    private final class Worker {
        private final FrameRepair repair = new FrameRepair(architecture);
        private final FrameRuleComparison rules = new FrameRuleComparison(binary.machine() == Elf.EM_X86_64);
        private final List<TableReader> readers = tables.stream()
                .map(table -> TableReader.of(table, architecture))
                .toList();
        private final List<TableReader> originalReaders = original.tables().stream()
                .map(table -> TableReader.of(table, architecture))
                .toList();
        /** The current function's frame, if its machine code alone determines it. */
        private @Nullable FrameDescription provenFrame;

        FindingCollector check(List<DieRange> functions) {
            FindingCollector findings = new FindingCollector();
            for (DieRange function : functions) {
                findings.runCatching(() -> checkFunction(function, findings));
            }
            return findings;
        }

        private void checkFunction(DieRange function, FindingCollector findings) {
            checkPresence(function, findings);
            boolean isAnalyzable = binary.hasSupportedArchitecture()
                    && Producer.of(function.unit().getRoot()).isJava()
                    && function.isWhole();
            ByteSource code =
                    isAnalyzable ? binary.findLoadedBytes(function.start(), function.end() - function.start()) : null;
            @Nullable FrameDescription[] frames = new FrameDescription[readers.size()];
            provenFrame = null;
            if (code != null) {
                Arrays.setAll(frames, i -> readers.get(i).readFrame(function));
                checkRules(function, code, frames, findings);
            }
            if (hasFde(originalReaders, function)) {
                FrameDescription repaired =
                        code != null && original.hasGraalVmUnits() ? repairOriginal(function, code) : null;
                compareWithOriginal(function, frames, repaired, findings);
            }
        }

        private void checkRules(
                DieRange function, ByteSource code, @Nullable FrameDescription[] frames, FindingCollector findings) {
            boolean isCounted = false;
            for (int i = 0; i < frames.length; i++) {
                FrameDescription declared = frames[i];
                if (declared == null || matches(provenFrame, declared, readers.get(i))) {
                    continue;
                }
                FrameDescription derived =
                        Objects.requireNonNull(repair.repair(code.toArray(), (int) code.size(), declared));
                comparedCount.addAndGet(!isCounted && repair.isProven() ? 1 : 0);
                isCounted = true;
                provenFrame = repair.isProven() ? derived : null;
                String error = repair.firstWrongOffset() != FrameRepair.NONE
                        ? FindingCollector.formatHex(repair.firstWrongOffset())
                        : matches(derived, declared, readers.get(i))
                                ? null
                                : FrameRuleComparison.findContradiction(declared, derived);
                if (error != null) {
                    String section = tables.get(i).name();
                    findings.report(Check.FRAME_RULE, () -> function.describe() + "+" + error + ", in " + section);
                    return;
                }
            }
        }

        private boolean matches(
                @Nullable FrameDescription expected, @Nullable FrameDescription actual, TableReader reader) {
            return expected != null && actual != null && rules.isEquivalent(expected, actual, reader.isEhFrame());
        }

        /** Returns the frame that a rewrite derives from the original's. */
        private @Nullable FrameDescription repairOriginal(DieRange function, ByteSource code) {
            FrameDescription declared = originalReaders.get(1).readFrame(function);
            declared = declared != null ? declared : originalReaders.get(0).readFrame(function);
            // A proven frame depends on the declared one only in whether it is the outermost.
            return provenFrame != null && declared != null && isOutermost(declared) == isOutermost(provenFrame)
                    ? provenFrame
                    : repair.repair(code.toArray(), (int) code.size(), declared);
        }

        private void compareWithOriginal(
                DieRange function,
                @Nullable FrameDescription[] frames,
                @Nullable FrameDescription repaired,
                FindingCollector findings) {
            if (!hasFde(readers, function)) {
                findings.report(Check.CHANGED_FRAME, () -> function.describe() + " has an FDE only in the original");
            }
            for (int i = 0; i < frames.length; i++) {
                TableReader reader = readers.get(i);
                String difference = matches(repaired, frames[i], reader) ? null : findDifference(function, reader);
                if (difference != null) {
                    findings.report(
                            Check.CHANGED_FRAME,
                            () -> function.describe() + " differs in " + difference + ", in "
                                    + reader.table().name());
                    return;
                }
            }
        }

        /** Returns null if the function's FDE is absent, or equals the original's. */
        private @Nullable String findDifference(DieRange function, TableReader reader) {
            Fde fde = reader.table().findFde(function.start());
            String difference = null;
            for (TableReader expected : originalReaders) {
                Fde expectedFde = expected.table().findFde(function.start());
                if (fde != null && expectedFde != null) {
                    boolean hasOmissions = reader.isEhFrame() && !expected.isEhFrame();
                    difference = rules.findDifference(
                            expected.rows(), expectedFde, reader.rows(), fde, function, hasOmissions);
                    // A rewrite derives .eh_frame from .debug_frame, or else copies it.
                    if (difference == null && reader.isEhFrame()) {
                        break;
                    }
                }
            }
            return difference;
        }
    }

    private static boolean hasFde(List<TableReader> readers, DieRange function) {
        return readers.stream().anyMatch(reader -> reader.table().findFde(function.start()) != null);
    }

    private boolean isOutermost(FrameDescription frame) {
        return frame.state(0).registers().get(architecture.returnAddress()) == RegisterRule.Simple.LOST;
    }
}
