package org.dvalin.unwind;

import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.elf.Elf;
import org.dvalin.formats.elf.ElfFile;
import org.dvalin.formats.elf.ProgramHeader;
import org.dvalin.model.Architecture;
import org.dvalin.model.FrameDescription;
import org.dvalin.reader.frame.CfiInterpreter;
import org.dvalin.reader.frame.Fde;
import org.dvalin.reader.frame.FdeIndex;
import org.dvalin.reader.frame.FrameSection;
import org.dvalin.support.BinarySearch;
import org.dvalin.unwind.symbols.RecoveredImage;
import org.jspecify.annotations.Nullable;

/**
 * A binary's call frame information (DWARF 5 section 6.4), at link-time addresses. A section is indexed on its first
 * lookup, and an FDE is compiled into a flat table of {@link PackedUnwindRule}s when a walk first reaches it.
 */
public final class FrameTable implements UnwindTables {
    private final Architecture architecture;
    private final Consumer<BadInputException> errorHandler;
    private final List<LazySection> sections = new ArrayList<>();
    private final List<ProgramHeader> segments;
    private @Nullable RecoveredRules fallback;

    private FrameTable(
            Architecture architecture, List<ProgramHeader> segments, Consumer<BadInputException> errorHandler) {
        this.segments = segments;
        this.architecture = architecture;
        this.errorHandler = errorHandler;
    }

    /**
     * Creates the table of a binary's {@code .eh_frame}, with its {@code .debug_frame} as the fallback. The rules of a
     * GraalVM image are checked against its machine code. The files must stay open while the table is in use.
     *
     * @param binary the executable or shared library
     * @param debugFile the separate debug file, or null
     * @param errorHandler receives an error for each corrupt record that a walk reaches; the affected code is treated as
     *     having no tables
     * @return the table
     * @throws BadInputException if the architecture of {@code binary} is not supported
     */
    public static FrameTable of(ElfFile binary, @Nullable ElfFile debugFile, Consumer<BadInputException> errorHandler) {
        Architecture architecture = binary.architecture();
        FrameTable table = new FrameTable(architecture, binary.segments(), errorHandler);
        ElfFile debug = debugFile == null || binary.findSection(".debug_frame") != null ? binary : debugFile;
        table.addSection(() -> FrameSection.ofEhFrame(binary), null);
        table.addSection(() -> FrameSection.ofDebugFrame(debug), GraalFrameRepairer.appliesTo(binary) ? binary : null);
        return table;
    }

    /** Creates the table of one section, such as a JIT compiler holds in memory. */
    public static FrameTable of(
            Architecture architecture, FrameSection section, Consumer<BadInputException> errorHandler) {
        FrameTable table = new FrameTable(architecture, List.of(), errorHandler);
        table.addSection(() -> section, null);
        return table;
    }

    /** Sets the runtime metadata that supplies the rules of Java methods without an FDE, or null for none. */
    public synchronized void setFallback(@Nullable RecoveredImage image) {
        fallback = image == null ? null : new RecoveredRules(image, errorHandler);
    }

    private void addSection(Supplier<FrameSection> source, @Nullable ElfFile toRepair) {
        sections.add(new LazySection(source, toRepair));
    }

    /** Whether the binary is known to have no executable segment at {@code address}. */
    boolean isData(long address) {
        return !segments.isEmpty()
                && segments.stream()
                        .noneMatch(segment -> segment.type() == Elf.PT_LOAD
                                && (segment.flags() & Elf.PF_X) != 0
                                && Long.compareUnsigned(address - segment.address(), segment.memorySize()) < 0);
    }

    synchronized long findPackedRule(long address) {
        CompiledFde function = findFunction(address);
        UnwindRow recovered = function == null && fallback != null ? fallback.findRow(address) : null;
        if (recovered != null) {
            return PackedUnwindRule.of(recovered, architecture);
        }
        return function == null || function.starts.length == 0
                ? PackedUnwindRule.NO_TABLES
                : function.rules[BinarySearch.findFloorIndex(function.starts, address)];
    }

    /** Returns the full row for {@code address}. Rows are not cached, since few are needed. */
    synchronized @Nullable UnwindRow findRow(long address) {
        CompiledFde function = findFunction(address);
        if (function == null || function.starts.length == 0) {
            return function == null && fallback != null ? fallback.findRow(address) : null;
        } else if (function.repaired != null) {
            return UnwindRow.of(function.repaired.getStateAt((int) (address - function.fde.address())));
        }
        function.rows.seek(function.fde, address);
        return UnwindRow.of(function.rows, function.fde.cie(), true);
    }

    private @Nullable CompiledFde findFunction(long address) {
        for (LazySection section : sections) {
            CompiledFde function = section.findFunction(address);
            if (function != null) {
                return function;
            }
        }
        return null;
    }

    /** A walk must not throw, so a failed read is reported like corrupt data. */
    static BadInputException toBadInputException(RuntimeException failure) {
        return failure instanceof BadInputException bad
                ? bad
                : new BadInputException("cannot read unwind tables", String.valueOf(failure.getMessage()));
    }

    private final class LazySection {
        private final Supplier<FrameSection> source;
        private final @Nullable ElfFile toRepair;
        private @Nullable GraalFrameRepairer repair;
        private boolean indexed;
        private @Nullable CfiInterpreter rows;
        private @Nullable FdeIndex fdes;
        private @Nullable CompiledFde[] compiled = {};

        LazySection(Supplier<FrameSection> source, @Nullable ElfFile toRepair) {
            this.source = source;
            this.toRepair = toRepair;
        }

        @Nullable
        CompiledFde findFunction(long address) {
            if (!indexed) {
                buildIndex();
            }
            int index = fdes == null ? -1 : fdes.findIndex(address);
            if (rows == null || fdes == null || index < 0) {
                return null;
            }
            if (compiled[index] == null) {
                CompiledFde function = new CompiledFde(fdes.fdes().get(index), rows);
                try {
                    function.compile(repair == null ? null : repair.repairFrame(function.fde));
                } catch (BadInputException | UncheckedIOException e) {
                    errorHandler.accept(toBadInputException(e));
                }
                compiled[index] = function;
            }
            return compiled[index];
        }

        private void buildIndex() {
            indexed = true;
            try {
                FrameSection section = source.get();
                rows = section.createInterpreter();
                FdeIndex index = new FdeIndex(section);
                repair = toRepair == null ? null : new GraalFrameRepairer(toRepair, section, index.fdes());
                compiled = new CompiledFde[index.fdes().size()];
                fdes = index;
            } catch (BadInputException | UncheckedIOException e) {
                errorHandler.accept(toBadInputException(e));
            }
        }
    }

    /** One FDE, compiled. It has no rules if it is corrupt. */
    private final class CompiledFde {
        final Fde fde;
        final CfiInterpreter rows;
        long[] starts = {};
        long[] rules = {};

        @Nullable
        FrameDescription repaired;

        CompiledFde(Fde fde, CfiInterpreter rows) {
            this.fde = fde;
            this.rows = rows;
        }

        void compile(@Nullable FrameDescription frame) {
            LongArrayList newStarts = new LongArrayList();
            LongArrayList newRules = new LongArrayList();
            if (frame == null) {
                for (rows.start(fde); rows.next(); ) {
                    newStarts.add(rows.address());
                    newRules.add(PackedUnwindRule.of(UnwindRow.of(rows, fde.cie(), false), architecture));
                }
            } else {
                for (int i = 0; i < frame.count(); i++) {
                    newStarts.add(fde.address() + frame.offset(i));
                    newRules.add(PackedUnwindRule.of(UnwindRow.of(frame.state(i)), architecture));
                }
            }
            repaired = frame;
            starts = newStarts.toLongArray();
            rules = newRules.toLongArray();
        }
    }
}
