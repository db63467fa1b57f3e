package org.dvalin.rewriter;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.dvalin.emitter.Emitter;
import org.dvalin.formats.macho.MachOFile;
import org.dvalin.model.Architecture;
import org.dvalin.model.Code;
import org.dvalin.model.ModelException;
import org.dvalin.reader.macho.MachOImage;
import org.dvalin.reader.model.ModelReader;
import org.dvalin.rewriter.recovery.MetadataImporter;
import org.jspecify.annotations.Nullable;

/** Rewrites a Mach-O image: it writes a dSYM for all its slices, and does not modify the binary. */
record MachORewriter(Emitter emitter, List<Path> classPath) {

    /** Writes {@code output} and its dSYM or, if {@code output} is null, the dSYM of {@code input}. */
    RewriteSummary rewrite(Path input, @Nullable Path output) throws IOException {
        List<Architecture> architectures = MachOFile.listArchitectures(MachOImage.resolveBundle(input));
        try (MachOOutput files = new MachOOutput(input, output)) {
            List<MachOModel> models = new ArrayList<>();
            long bytesBefore = 0;
            long bytesAfter = 0;
            for (Architecture architecture : architectures) {
                MachOImage image = files.openSlice(architecture);
                MachOModel model = MachOModel.read(image, classPath, emitter.workers());
                models.add(model);
                bytesBefore += image.listDebugSections().stream()
                        .mapToLong(MachOFile.SectionEntry::size)
                        .sum();
                // A lines-only input has no class layouts, and must not get empty ones.
                boolean isLinesOnly = model.recovery() == null && ModelReader.isLinesOnly(model.dwarf());
                bytesAfter += files.addSlice(
                        image,
                        isLinesOnly ? emitter.linesOnly() : emitter,
                        model.program(),
                        symbol -> {
                            throw new ModelException(symbol, "unknown symbol");
                        },
                        model.dwarf(),
                        model.otherUnits());
            }
            return summarize(files.commit(), models, bytesBefore, bytesAfter);
        }
    }

    private static RewriteSummary summarize(List<Path> files, List<MachOModel> models, long before, long after) {
        List<MetadataImporter.Result> recoveries = models.stream()
                .map(MachOModel::recovery)
                .filter(Objects::nonNull)
                .toList();
        List<Code> code = models.stream()
                .flatMap(model -> model.program().code().stream())
                .toList();
        int unprovenFrames = recoveries.stream()
                .mapToInt(MetadataImporter.Result::unprovenFrames)
                .sum();
        int signatures = recoveries.stream()
                .mapToInt(MetadataImporter.Result::signatures)
                .sum();
        return new RewriteSummary(
                files,
                models.stream()
                        .mapToInt(model -> model.program().classes().size())
                        .sum(),
                code.size(),
                code.stream().mapToLong(Code::inlineCount).sum(),
                models.stream().mapToInt(model -> model.otherUnits().size()).sum(),
                before,
                after,
                new ImageModel.Repairs(0, unprovenFrames, 0, 0, List.of()),
                models.stream().mapToInt(MachOModel::skippedClassFiles).sum(),
                recoveries.isEmpty() ? null : new RewriteSummary.Recovery(signatures, null));
    }
}
