package org.dvalin.rewriter;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.dvalin.formats.elf.Elf;
import org.dvalin.formats.elf.ElfFile;
import org.dvalin.formats.elf.SectionHeader;
import org.dvalin.model.Code;
import org.dvalin.model.Program;
import org.dvalin.reader.classfile.Completion;
import org.dvalin.reader.elf.Image;
import org.jspecify.annotations.Nullable;

/**
 * What a rewrite did. Its text is one line for a person.
 *
 * @param files the one or two files that were written
 * @param inlinedCalls those in the model, before any depth limit
 * @param otherUnits the units of other compilers, which were carried over
 * @param bytesBefore the size of the {@code .debug_*} sections and of gdb's index, as stored in the input
 * @param skippedClassFiles the class files that were not used, because they disagree with the image
 * @param recovery null if the input had Java debug info
 */
public record RewriteSummary(
        List<Path> files,
        int classes,
        int methods,
        long inlinedCalls,
        int otherUnits,
        long bytesBefore,
        long bytesAfter,
        ImageModel.Repairs repairs,
        int skippedClassFiles,
        @Nullable Recovery recovery) {

    /**
     * How the debug info was recovered from the runtime metadata.
     *
     * @param signatures the number of methods whose signature the class path supplied
     * @param missingDebugFile the file that the input's debug link names and that was not found, or null
     */
    public record Recovery(int signatures, @Nullable String missingDebugFile) {
        @Override
        public String toString() {
            return "recovered from the runtime metadata"
                    + (missingDebugFile == null ? "" : ", since the debug file " + missingDebugFile + " is missing")
                    + (signatures == 0
                            ? ""
                            : String.format(Locale.ROOT, ", with %,d signatures from the class path", signatures));
        }
    }

    static RewriteSummary of(Image input, OutputPaths paths, ImportedImage imported) throws IOException {
        ImageModel model = imported.model();
        Program program = model.program();
        try (ElfFile written = ElfFile.open(paths.debug())) {
            return new RewriteSummary(
                    paths.toList(),
                    program.classes().size(),
                    program.code().size(),
                    program.code().stream().mapToLong(Code::inlineCount).sum(),
                    model.otherUnits().size(),
                    computeDebugSize(input.debug()),
                    computeDebugSize(written),
                    model.repairs(),
                    imported.skippedClassFiles(),
                    imported.recovery());
        }
    }

    private static long computeDebugSize(ElfFile file) {
        return file.sections().stream()
                .filter(section ->
                        section.name().startsWith(".debug_") || section.name().equals(Elf.GDB_INDEX))
                .mapToLong(SectionHeader::fileSize)
                .sum();
    }

    private String formatRepairs() {
        return repairs.correctedFrames() == 0 && repairs.unprovenFrames() == 0
                ? ""
                : String.format(
                        Locale.ROOT,
                        "; frames of %,d methods corrected, %,d unproven",
                        repairs.correctedFrames(),
                        repairs.unprovenFrames());
    }

    @Override
    public String toString() {
        return String.format(
                Locale.ROOT,
                "%s: %,d classes, %,d methods, %,d inlined calls%s%s%s%s%s; debug info %.1f MB -> %.1f MB",
                files.stream().map(Path::toString).collect(Collectors.joining(" and ")),
                classes,
                methods,
                inlinedCalls,
                recovery == null ? "" : " " + recovery,
                otherUnits == 0 ? "" : ", " + otherUnits + " other units kept",
                formatRepairs(),
                repairs.correctedRanges() == 0
                        ? ""
                        : String.format(Locale.ROOT, "; %,d variable ranges corrected", repairs.correctedRanges()),
                skippedClassFiles == 0 ? "" : "; " + Completion.formatSkippedCount(skippedClassFiles),
                bytesBefore / 1e6,
                bytesAfter / 1e6);
    }
}
