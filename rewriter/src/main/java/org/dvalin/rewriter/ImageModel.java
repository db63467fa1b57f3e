package org.dvalin.rewriter;

import java.util.List;
import java.util.Objects;
import org.dvalin.analysis.Callee;
import org.dvalin.analysis.CodeRefiner;
import org.dvalin.analysis.RuntimeCall;
import org.dvalin.formats.elf.ElfFile;
import org.dvalin.formats.object.ObjectFile;
import org.dvalin.model.Architecture;
import org.dvalin.model.ClassRef;
import org.dvalin.model.CodeColumns;
import org.dvalin.model.Method;
import org.dvalin.model.Primitive;
import org.dvalin.model.Program;
import org.dvalin.model.ProgramBuilder;
import org.dvalin.model.work.Workers;
import org.dvalin.reader.dwarf.DwarfFile;
import org.dvalin.reader.dwarf.DwarfUnit;
import org.dvalin.reader.dwarf.Producer;
import org.dvalin.reader.elf.Image;
import org.dvalin.reader.frame.FrameImporter;
import org.dvalin.reader.frame.FrameSection;
import org.dvalin.reader.model.ModelReader;
import org.dvalin.rewriter.recovery.GapFiller;
import org.dvalin.support.AsyncTask;

/**
 * The Java part of a linked image as a program, with its frames. What GraalVM wrote for x86-64 is first made to agree
 * with the machine code; so is what the first revision of dvalin made of it.
 *
 * @param otherUnits the units of other compilers
 * @param debugFrame the input's section, which may be empty
 */
public record ImageModel(
        Program program, DwarfFile dwarf, List<DwarfUnit> otherUnits, FrameSection debugFrame, Repairs repairs) {

    /**
     * The corrections from machine code analysis.
     *
     * @param correctedFrames the number of methods whose unwind rules yielded a wrong caller at some instruction
     * @param unprovenFrames the number of methods that retain the input's rule at some instruction, because the
     *     analysis is inconclusive there
     * @param mergedFragments the number of scopes merged into another scope of the same inlined call
     * @param correctedRanges the number of live ranges whose location the code did not prove at every instruction
     * @param missingBuildOptions the options of the image builder that would add lines or variables
     */
    public record Repairs(
            int correctedFrames,
            int unprovenFrames,
            long mergedFragments,
            long correctedRanges,
            List<String> missingBuildOptions) {}

    public static ImageModel read(Image image, Workers workers) {
        ProgramBuilder builder = Program.builder(ModelReader.getTarget(image.binary()));
        Architecture architecture = builder.target().architecture();
        FrameSection debugFrame = FrameSection.ofDebugFrame(image.debug());
        DwarfFile dwarf;
        FrameImporter frameReader;
        try (AsyncTask<FrameImporter> frames = workers.submitAsync(
                () -> new FrameImporter(architecture, debugFrame, FrameSection.ofEhFrame(image.binary())))) {
            dwarf = DwarfFile.of(image.debug());
            frameReader = frames.awaitResult();
        }
        builder.refineCode(frameReader);
        RuntimeMethods runtime = new RuntimeMethods(dwarf);
        CodeRefiner refiner =
                new CodeRefiner(new LoadedCode(builder, image.binary(), new Callees(dwarf, frameReader), runtime));
        List<DwarfUnit> nonJavaUnits;
        try (GapFiller gapFiller = new GapFiller(ObjectFile.of(image.binary()), dwarf, builder, workers)) {
            nonJavaUnits = ModelReader.read(
                    dwarf, builder, workers, refiner.andThen(gapFiller), Producer.isGraalVmImage(image.binary()));
        }
        runtime.addHeapBaseGlobal(image.binary(), builder);
        Repairs repairs = new Repairs(
                refiner.correctedFrames(),
                refiner.unprovenFrames(),
                refiner.mergedFragments(),
                refiner.getLocationStatistics().getCorrectedRangeCount(),
                refiner.getLocationStatistics().findMissingBuildOptions());
        return new ImageModel(builder.build(), dwarf, nonJavaUnits, debugFrame, repairs);
    }

    private record LoadedCode(ProgramBuilder program, ElfFile binary, Callees callees, RuntimeMethods runtime)
            implements CodeRefiner.MachineCode {
        /** This method writes the code base register, so GraalVM can compile it only if that register is reserved. */
        private static final Method.Signature INIT_CODE_BASE = new Method.Signature(
                ClassRef.of("com.oracle.svm.core.graal.snippets.CEntryPointSnippets"),
                "initCodeBase",
                List.of(),
                Primitive.VOID,
                null,
                false);

        @Override
        public RuntimeCall classifyRuntimeCall(long address) {
            return runtime.classifyCall(address);
        }

        @Override
        public Architecture getArchitecture() {
            return binary.architecture();
        }

        @Override
        public boolean hasCodeBaseRegister() {
            return program.findMethod(INIT_CODE_BASE) != null;
        }

        @Override
        public Callee classifyCallee(long address) {
            return callees.classify(address);
        }

        @Override
        public boolean mayContain(CodeColumns code) {
            return binary.findLoadedBytes(code.address().offset(), code.size()) != null;
        }

        @Override
        public boolean read(CodeColumns code, byte[] buffer) {
            Objects.requireNonNull(binary.findLoadedBytes(code.address().offset(), code.size()))
                    .read(0, buffer, 0, code.size());
            return true;
        }
    }
}
