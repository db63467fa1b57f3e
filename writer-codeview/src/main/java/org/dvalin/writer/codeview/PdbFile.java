package org.dvalin.writer.codeview;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Objects;
import org.dvalin.emitter.Emission;
import org.dvalin.emitter.Output;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.pe.PdbReference;
import org.dvalin.formats.pe.PeFile;
import org.dvalin.support.OutputFile;
import org.dvalin.writer.codeview.pdb.PdbWriter;
import org.dvalin.writer.codeview.records.OmissionCounts;

/**
 * A PDB file for a linked executable or DLL, written without a linker, and a copy of the image that references it.
 *
 * <pre>{@code
 * Emitter.withDefaults().emit(program, PdbFile.attach(Path.of("linked.exe"), Path.of("shop.exe")));  // and shop.pdb
 * }</pre>
 *
 * <p>Symbolic addresses are resolved against the image's symbols and exports. A constant address is a virtual address
 * at the image's preferred base or, if it is less than that base, an RVA.
 */
public final class PdbFile implements Output<Omissions> {
    private final Path image;
    private final Path output;
    private final InlineSites inlineSites;
    private final boolean keepsImage;

    private PdbFile(Path image, Path output, InlineSites inlineSites, boolean keepsImage) {
        this.keepsImage = keepsImage;
        this.image = image;
        this.output = output;
        this.inlineSites = inlineSites;
    }

    /**
     * Creates an output for a linked image.
     *
     * @param image the input executable or DLL
     * @param output the copy of {@code image} to write, without DWARF; the PDB is written to {@link #beside
     *     beside(output)}
     * @return an output with the default options
     */
    public static PdbFile attach(Path image, Path output) {
        return new PdbFile(image, output, InlineSites.FLAT, false);
    }

    /**
     * Sets the layout of inlined calls.
     *
     * @param layout the layout; {@link InlineSites#FLAT} by default
     * @return a copy with this option
     */
    public PdbFile inlineSites(InlineSites layout) {
        return new PdbFile(image, output, layout, keepsImage);
    }

    /**
     * Leaves the image's bytes unchanged, as a signature requires. The image must already reference a PDB. That PDB is
     * written to {@link #resolveReferencedPdb}, with the GUID and age of the reference.
     *
     * @return a copy with this option
     */
    public PdbFile keepImage() {
        return new PdbFile(image, output, inlineSites, true);
    }

    /**
     * Returns the PDB path for an image that is not modified.
     *
     * @param image the input image
     * @param output the path of its copy
     * @return the sibling of {@code output} with the file name that {@code image} references
     * @throws BadInputException if {@code image} references no PDB, or one whose name is not a portable PDB file name
     */
    public static Path resolveReferencedPdb(PeFile image, Path output) {
        PdbReference reference = image.readPdbReference();
        if (reference == null || reference.path().isEmpty()) {
            throw new BadInputException(
                    image.path(),
                    image.isSigned()
                            ? "is signed and names no PDB, and any change would void the signature; sign it afterwards"
                            : "names no PDB");
        }
        // The name comes from the input, so it must not select a device, a drive or a file of another type.
        if (reference.getFileName().matches("(?i)[^\\p{Cntrl}:*?\"<>|]+\\.pdb")) {
            try {
                return output.resolveSibling(reference.getFileName());
            } catch (InvalidPathException e) {
                // The locale cannot encode the name.
            }
        }
        throw new BadInputException(
                image.path(),
                "names the PDB '" + reference.getFileName() + "', which is not a valid name of a .pdb file");
    }

    /**
     * Returns the PDB path for an image.
     *
     * @param image the executable or DLL
     * @return the sibling path with the extension {@code .pdb}
     */
    public static Path beside(Path image) {
        return image.resolveSibling(String.valueOf(image.getFileName()).replaceFirst("(?<=.)\\.[^.]*$", "") + ".pdb");
    }

    @Override
    @SuppressWarnings("try") // The input is closed before the commit.
    public Omissions write(Emission emission) throws IOException {
        try (PeFile original = PeFile.open(image)) {
            Path pdb = keepsImage ? resolveReferencedPdb(original, output) : beside(output);
            if (pdb.toString().equalsIgnoreCase(output.toString())
                    || OutputFile.replaces(pdb, output)
                    || OutputFile.replaces(pdb, image)) {
                throw new FileSystemException(
                        pdb.toString(), null, "would be both the image and its PDB; name the image .exe or .dll");
            }
            boolean nested = inlineSites == InlineSites.NESTED;
            if (keepsImage) {
                return Omissions.of(writeReferenced(emission, nested, original, pdb));
            }
            try (OutputFile copy = OutputFile.create(output).withAttributesOf(image);
                    OutputFile file = OutputFile.create(pdb)) {
                String name = String.valueOf(pdb.getFileName());
                OmissionCounts omissions =
                        PdbWriter.write(emission, nested, original, copy.channel(), file.channel(), name);
                // Windows cannot replace a file that is open.
                original.close();
                // Commit the image last: it may replace the only other copy of the debug info.
                OutputFile.commitTogether(file, copy);
                return Omissions.of(omissions);
            }
        }
    }

    private OmissionCounts writeReferenced(Emission emission, boolean nested, PeFile original, Path pdb)
            throws IOException {
        try (OutputFile file = OutputFile.create(pdb)) {
            OmissionCounts omissions = PdbWriter.writeReferenced(
                    emission, nested, original, Objects.requireNonNull(original.readPdbReference()), file.channel());
            if (OutputFile.replaces(output, image)) {
                file.commit();
                return omissions;
            }
            try (OutputFile copy = OutputFile.create(output).withAttributesOf(image)) {
                original.bytes().writeTo(copy.channel());
                OutputFile.commitTogether(file, copy);
                return omissions;
            }
        }
    }
}
