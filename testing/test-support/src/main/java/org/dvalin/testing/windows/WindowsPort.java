package org.dvalin.testing.windows;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.dvalin.model.Code;
import org.dvalin.model.Program;
import org.dvalin.model.Target;
import org.dvalin.model.work.Workers;
import org.dvalin.reader.elf.Image;
import org.dvalin.rewriter.ImageModel;
import org.dvalin.testing.Sample;
import org.dvalin.testing.windows.ExternalPdbReader.ReportedFrame;
import org.dvalin.writer.codeview.CoffObject;
import org.dvalin.writer.codeview.InlineSites;

/** The model of a real Linux image with a Windows target, and blank code to link it with. */
public final class WindowsPort {
    private static final String ORIGIN = "origin";

    private final Path elf;
    private final Program program;
    private final Path code;

    public WindowsPort(Sample sample) throws IOException {
        // The model has the corrected lines, as the rewritten image does.
        elf = sample.getRewrittenImage();
        try (Image image = Image.open(sample.getImage())) {
            program = ImageModel.read(image, Workers.onAllCores()).program().withTarget(Target.WINDOWS_X86_64);
            long end = image.binary().segments().stream()
                    .mapToLong(segment -> segment.address() + segment.memorySize())
                    .max()
                    .orElseThrow();
            code = WindowsToolchain.assembleBlankCode(ORIGIN, end);
        }
    }

    public Program program() {
        return program;
    }

    /** Returns an object output. Once it is linked, the model's addresses are relative to {@link WindowsToolchain#TEXT}. */
    public CoffObject createObjectOutput(Path path) {
        // A few of GraalVM's stubs for Linux align their stack without a frame pointer.
        return CoffObject.at(path).including(code).origin(ORIGIN).skipUndescribableFrames(method -> {});
    }

    /**
     * Links an image without debug info, in which the model's addresses are relative to {@link WindowsToolchain#IMAGE_BASE}.
     */
    public Path linkBlankImage() {
        return WindowsToolchain.link(code);
    }

    /** Addresses spread evenly over the methods' bytes. */
    public List<Long> sampleAddresses(int count) {
        long total = program.code().stream().mapToLong(Code::size).sum();
        long[] offsets = new Random(1).longs(count, 0, total).sorted().toArray();
        List<Long> addresses = new ArrayList<>();
        long precedingBytes = 0;
        for (Code range : program.code()) {
            while (addresses.size() < count && offsets[addresses.size()] < precedingBytes + range.size()) {
                addresses.add(range.address().offset() + offsets[addresses.size()] - precedingBytes);
            }
            precedingBytes += range.size();
        }
        return addresses;
    }

    /** Describes the addresses at which llvm-symbolizer's frames differ between the PDB and the rewritten DWARF. */
    public List<String> findDifferences(Path image, long base, InlineSites layout, List<Long> addresses)
            throws IOException {
        List<List<ReportedFrame>> dwarf = ExternalPdbReader.LLVM_SYMBOLIZER.readFrames(elf, addresses);
        List<List<ReportedFrame>> pdb = ExternalPdbReader.LLVM_SYMBOLIZER.readFrames(
                image, addresses.stream().map(address -> base + address).toList());
        List<String> differences = new ArrayList<>();
        for (int i = 0; i < addresses.size(); i++) {
            List<ReportedFrame> expected =
                    layout == InlineSites.FLAT ? ExternalPdbReader.flatten(dwarf.get(i)) : dwarf.get(i);
            if (!ExternalPdbReader.matchesIgnoringQualifiers(expected, pdb.get(i))) {
                differences.add("%#x: %s, not %s".formatted(addresses.get(i), pdb.get(i), expected));
            }
        }
        return differences;
    }
}
