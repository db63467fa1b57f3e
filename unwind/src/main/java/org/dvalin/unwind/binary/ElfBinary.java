package org.dvalin.unwind.binary;

import static org.dvalin.formats.elf.Elf.ET_EXEC;
import static org.dvalin.formats.elf.Elf.PF_X;
import static org.dvalin.formats.elf.Elf.PT_LOAD;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.elf.ElfFile;
import org.dvalin.formats.elf.ProgramHeader;
import org.dvalin.reader.elf.DebugFiles;
import org.dvalin.unwind.FrameTable;
import org.dvalin.unwind.UnwindTables;
import org.dvalin.unwind.capture.Mapping;
import org.dvalin.unwind.symbols.SourceFrame;
import org.dvalin.unwind.symbols.Symbolizer;

/** An ELF executable or shared library, with its debug file. */
final class ElfBinary implements Binary {
    private final ElfFile file;
    private final Symbolizer symbolizer;
    private final FrameTable table;

    ElfBinary(DebugFiles files, Consumer<String> warnings) throws IOException {
        file = files.binary();
        symbolizer = Symbolizer.of(files, warnings);
        try {
            table = FrameTable.of(file, files.debugFile(), error -> warnings.accept(error.getMessage()));
            table.setFallback(symbolizer.getRecoveredImage());
        } catch (BadInputException e) {
            symbolizer.close();
            throw e;
        }
    }

    static ElfBinary open(ElfSelection selection, Consumer<String> warnings) throws IOException {
        Path path = selection.binary();
        try {
            return new ElfBinary(DebugFiles.open(path, selection.search(), warnings), warnings);
        } catch (BadInputException e) {
            ElfBinary symbolsOnly = new ElfBinary(DebugFiles.ofSymbolsOnly(ElfFile.open(path)), warnings);
            warnings.accept(e.getMessage() + "; names come from symbols");
            return symbolsOnly;
        }
    }

    @Override
    public long computeBias(Mapping mapping) {
        // The file offsets of a non-PIE executable may differ from those of the original that was captured.
        if (file.type() == ET_EXEC) {
            return 0;
        }
        if (mapping.kind() == Mapping.Kind.ELF_BY_ENTRY) {
            return mapping.start() + mapping.offset() - file.entry();
        }
        // Adjacent segments can share a file page, so select the one that overlaps the mapping most.
        long mappedEnd = mapping.offset() + mapping.end() - mapping.start();
        long bias = mapping.start() - mapping.offset();
        long maxOverlap = 0;
        for (ProgramHeader segment : file.segments()) {
            long overlap = Math.min(mappedEnd, segment.offset() + segment.fileSize())
                    - Math.max(mapping.offset(), segment.offset());
            if (segment.type() == PT_LOAD && (segment.flags() & PF_X) != 0 && overlap > maxOverlap) {
                maxOverlap = overlap;
                bias = mapping.start() - mapping.offset() + segment.offset() - segment.address();
            }
        }
        return bias;
    }

    @Override
    public UnwindTables tables() {
        return table;
    }

    @Override
    public List<SourceFrame> findFrames(long address) {
        return symbolizer.frames(address);
    }

    @Override
    public void close() throws IOException {
        symbolizer.close();
    }
}
