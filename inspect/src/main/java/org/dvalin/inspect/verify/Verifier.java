package org.dvalin.inspect.verify;

import java.io.IOException;
import java.nio.file.Path;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.elf.Elf;
import org.dvalin.formats.elf.ElfFile;
import org.dvalin.formats.elf.SectionHeader;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.formats.pe.PeFile;
import org.dvalin.model.work.Workers;
import org.dvalin.reader.dwarf.CodeBounds;
import org.dvalin.reader.dwarf.DwarfFile;
import org.dvalin.reader.dwarf.Producer;
import org.dvalin.reader.elf.DebugLink;
import org.dvalin.reader.elf.DwzSupplementaryFile;
import org.dvalin.reader.elf.Image;
import org.dvalin.reader.macho.MachOImage;
import org.dvalin.reader.section.ElfSections;
import org.jspecify.annotations.Nullable;

/**
 * Checks that a linked binary's debug and unwind info is consistent and that tools will interpret it correctly. It
 * reads the DWARF directly rather than through the model, so it also detects errors in the rewriter's reader.
 *
 * <pre>{@code
 * VerifyReport report = new Verifier(Workers.onAllCores()).verify(Path.of("app-fast"), Path.of("app"));
 * }</pre>
 */
public final class Verifier {
    private final Workers workers;

    /**
     * Creates a verifier.
     *
     * @param workers the thread count and progress listener
     */
    public Verifier(Workers workers) {
        this.workers = workers;
    }

    /**
     * Runs every {@link Check}.
     *
     * @param file a binary with embedded debug info, either a binary or its separate debug file, or a Windows image that has a PDB
     * @param original a binary with the same code whose debug info to compare with, or null to skip the comparison
     * @return the findings and the counts of what was checked
     * @throws BadInputException if a file is not such a binary, or if the two have different code
     * @throws IOException if a file cannot be read
     */
    public VerifyReport verify(Path file, @Nullable Path original) throws IOException {
        if (MachOImage.isMachO(file)) {
            if (original != null) {
                throw new BadInputException(file, "is a Mach-O file, and --against compares only ELF files");
            }
            return DsymVerifier.verify(file, workers);
        }
        if (PeFile.isPe(file)) {
            return PdbChecks.verify(file, original);
        }
        try (Image image = Image.open(file);
                Image originalImage = original == null ? null : Image.open(original)) {
            if (originalImage != null) {
                requireSameCode(image.binary(), originalImage.binary());
                if (DwzSupplementaryFile.isUsedBy(image) != DwzSupplementaryFile.isUsedBy(originalImage)) {
                    throw new BadInputException(
                            (DwzSupplementaryFile.isUsedBy(image) ? image : originalImage)
                                    .debug()
                                    .path(),
                            "cannot be compared, since dwz has moved part of its debug info to a shared file");
                }
            }
            DwarfFile dwarf = DwarfFile.of(image.debug());
            CodeBounds code = CodeBounds.of(image.binary());
            FindingCollector findings = new FindingCollector();
            FileChecks fileChecks = new FileChecks(dwarf, code, Producer.isGraalVmImage(image.binary()), findings);
            DebugLinkCheck.run(image, findings);
            fileChecks.run(ElfSections.readSection(image.debug(), Elf.GDB_INDEX), workers);
            DwarfFile originalDwarf = originalImage == null || findings.has(Check.UNREADABLE)
                    ? null
                    : DwarfFile.of(originalImage.debug());
            FrameChecks.Original originalFrames = originalImage == null || originalDwarf == null
                    ? null
                    : FrameChecks.Original.of(originalImage, originalDwarf);
            int compared = FrameChecks.run(image, originalFrames, fileChecks.functions(), workers, findings);
            boolean isX64 = image.binary().machine() == Elf.EM_X86_64;
            boolean compares = originalDwarf != null && !findings.has(Check.UNREADABLE);
            boolean hasRenamedParameters = originalDwarf != null
                    && compares
                    && TypeComparison.run(originalDwarf, dwarf, isX64, workers, findings);
            UnitNormalizer.Options options = new UnitNormalizer.Options(code, isX64, hasRenamedParameters);
            boolean checksLocations = !findings.has(Check.UNREADABLE)
                    && LocationChecks.appliesTo(image.binary(), originalDwarf != null ? originalDwarf : dwarf);
            if (originalDwarf != null && compares) {
                CodeComparison.run(originalDwarf, dwarf, options, checksLocations, workers, findings);
            }
            if (checksLocations) {
                LocationChecks.run(
                        image.binary(), dwarf, originalDwarf, fileChecks.functions(), options, workers, findings);
            }
            return new VerifyReport(
                    file,
                    original,
                    fileChecks.unitCount(),
                    fileChecks.functions().size(),
                    compared,
                    findings.toList(),
                    findings.getCorrections());
        }
    }

    private static void requireSameCode(ElfFile file, ElfFile original) {
        for (SectionHeader section : original.sections()) {
            if ((section.flags() & Elf.SHF_EXECINSTR) != 0 && section.fileSize() != 0) {
                ByteSource code = file.findLoadedBytes(section.address(), section.size());
                if (code == null
                        || DebugLink.computeChecksum(code)
                                != DebugLink.computeChecksum(original.getContents(section))) {
                    throw new BadInputException(
                            original.path(),
                            "is not the original of " + file.path() + ": the code in " + section.name() + " differs");
                }
            }
        }
    }
}
