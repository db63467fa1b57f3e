package org.dvalin.rewriter;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.dvalin.emitter.Emitter;
import org.dvalin.formats.dwarf.DebugSection;
import org.dvalin.formats.elf.Elf;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.model.Program;
import org.dvalin.model.work.Workers;
import org.dvalin.reader.elf.DebugLink;
import org.dvalin.reader.elf.Image;
import org.dvalin.rewriter.foreign.NonJavaNameIndexer;
import org.dvalin.support.OutputFile;
import org.dvalin.writer.elf.dwarf.DwarfOutput;
import org.dvalin.writer.elf.dwarf.DwarfSections;
import org.dvalin.writer.elf.file.ElfEditor;
import org.dvalin.writer.elf.file.SplitDebug;
import org.dvalin.writer.elf.index.GdbIndex;
import org.jspecify.annotations.Nullable;

/** The edited copy of an image, as one file or as a pair. No file is visible until all are complete. */
final class ImageOutput implements Closeable {
    /** Accelerator tables that contain offsets into the input's units. They are redundant with the units. */
    private static final List<String> INDEX_SECTIONS = List.of(
            ".debug_names",
            Elf.GDB_INDEX,
            ".debug_pubnames",
            ".debug_pubtypes",
            ".debug_gnu_pubnames",
            ".debug_gnu_pubtypes");

    private final Image image;
    private final OutputPaths paths;
    private final ElfEditor binary;
    private final ElfEditor debug;
    private final OutputFile binaryFile;
    private final OutputFile debugFile;
    private @Nullable GdbIndex index;

    /** Creates the temporary files immediately, so that an unwritable path is reported before any processing. */
    ImageOutput(Image image, OutputPaths paths) throws IOException {
        this.image = image;
        this.paths = paths;
        if (paths.isPair()) {
            binary = image.isPair() ? new ElfEditor(image.binary()) : SplitDebug.stripDebugInfo(image.binary());
            debug = image.isPair() ? new ElfEditor(image.debug()) : SplitDebug.extractDebugFile(image.binary());
        } else {
            binary = image.isPair()
                    ? SplitDebug.joinDebugFile(image.binary(), image.debug())
                    : new ElfEditor(image.binary());
            debug = binary;
        }
        binaryFile = createFile(paths.binary(), image.binary().path());
        try {
            debugFile = paths.isPair() ? createDebugFile() : binaryFile;
        } catch (IOException | RuntimeException e) {
            binaryFile.close();
            throw e;
        }
    }

    private static OutputFile createFile(Path target, Path original) throws IOException {
        OutputFile file = OutputFile.create(target).withAttributesOf(original);
        return OutputFile.replaces(target, original)
                ? file.withClearedAttributesOf(original, "capabilities and access control list", SystemAttributes::copy)
                : file;
    }

    private OutputFile createDebugFile() throws IOException {
        Path original = image.debug().path();
        OutputFile file = createFile(paths.debug(), original);
        // Debug info that is split off in place must stay readable to the owner of the binary.
        return OutputFile.replaces(paths.binary(), original) ? file.withOwnerOf(original) : file;
    }

    /** Returns the binary's editor and, for a pair, the debug file's. */
    List<ElfEditor> getEditors() {
        return paths.isPair() ? List.of(binary, debug) : List.of(binary);
    }

    /** Encodes a program's units after the copied non-Java units. Also indexes all units, except in lines-only mode. */
    DwarfSections encodeUnits(
            Emitter emitter, Program program, DwarfOutput units, Map<DebugSection, ByteSource> copiedSections)
            throws IOException {
        index = emitter.isLinesOnly() || program.classes().isEmpty()
                ? null
                : NonJavaNameIndexer.buildIndex(copiedSections);
        return emitter.emit(program, units.after(copiedSections, index));
    }

    Path getScratchDirectory() {
        return binaryFile.directory();
    }

    /** An index becomes invalid when a unit is moved or added. */
    void removeIndexes() {
        debug.remove(INDEX_SECTIONS::contains);
    }

    /** Replaces the input's debug sections with these, and writes the files. */
    void write(DwarfSections dwarf, ByteSource frames, Compression compression, Workers workers) throws IOException {
        // Rust puts its scripts in a loadable section, which cannot grow, and gdb reads only the first section of this
        // name.
        debug.renameLoaded(DebugSection.GDB_SCRIPTS.sectionName(), ".rodata.gdb_scripts");
        for (DebugSection section : DebugSection.values()) {
            if (section != DebugSection.FRAME) {
                debug.remove(section.sectionName()::equals);
            }
        }
        try (SectionCompressor compressor =
                new SectionCompressor(compression, image.debug(), workers, getScratchDirectory())) {
            for (DebugSection section : dwarf.sections()) {
                compressor.putSection(debug, section.sectionName(), dwarf.content(section));
            }
            if (!frames.isEmpty()) {
                compressor.putSection(debug, DebugSection.FRAME.sectionName(), frames);
            }
            ByteSource indexBytes =
                    index == null ? null : index.encode(image.binary().sections());
            if (indexBytes != null) {
                // gdb reads this section only if it is not compressed.
                debug.put(Elf.GDB_INDEX, indexBytes, 0, Integer.BYTES, 0);
            }
            writeFiles();
        }
    }

    /** A dangling debug link would make some debuggers ignore the debug info in the binary. */
    void removeDebugLink() {
        binary.remove(DebugLink.SECTION::equals);
    }

    private void writeFiles() throws IOException {
        if (!paths.isPair()) {
            binary.write(binaryFile.channel());
            commit(binaryFile);
            return;
        }
        debug.write(debugFile.channel());
        int checksum = DebugLink.computeChecksum(ByteSource.of(paths.debug().toString(), debugFile.channel()));
        DebugLink link = new DebugLink(String.valueOf(paths.debug().getFileName()), checksum);
        binary.put(DebugLink.SECTION, link.encode(), 0, 4, 0).write(binaryFile.channel());
        commit(debugFile, binaryFile);
    }

    private void commit(OutputFile... files) throws IOException {
        // Windows cannot replace a file that is open.
        image.close();
        OutputFile.commitTogether(files);
    }

    @Override
    public void close() throws IOException {
        try (debugFile) {
            binaryFile.close();
        }
    }
}
