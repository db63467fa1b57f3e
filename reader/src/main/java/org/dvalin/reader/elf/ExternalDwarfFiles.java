package org.dvalin.reader.elf;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.dvalin.formats.elf.ElfFile;
import org.dvalin.formats.elf.SectionHeader;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.formats.io.Cursor;
import org.dvalin.reader.dwarf.DwarfFile;
import org.dvalin.reader.dwarf.DwarfUnit;
import org.dvalin.reader.dwarf.ExternalDwarfResolver;
import org.dvalin.reader.dwarf.SkeletonUnit;
import org.dvalin.reader.section.ElfSections;
import org.jspecify.annotations.Nullable;

/** Lazily searches for {@code .dwo}, {@code .dwp} and dwz supplementary files, and reports missing ones. */
final class ExternalDwarfFiles implements ExternalDwarfResolver {
    private static final String SPLIT_INFO = ".debug_info.dwo";

    private final DebugFiles files;
    private final List<Path> directories;
    private final Consumer<String> warnings;
    private boolean searchedSupplement;
    private @Nullable DwarfFile supplement;
    private boolean searchedPackage;
    private @Nullable DwarfPackage dwarfPackage;

    ExternalDwarfFiles(DebugFiles files, List<Path> directories, Consumer<String> warnings) {
        this.files = files;
        this.directories = directories;
        this.warnings = warnings;
    }

    @Override
    public synchronized @Nullable DwarfFile findSupplementaryFile() {
        try {
            supplement = searchedSupplement ? supplement : findSupplement();
            searchedSupplement = true;
            return supplement;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * {@code .debug_sup} (DWARF 5 section 7.3.6) or {@code .gnu_debugaltlink}. The former's id is repeated in the
     * supplementary file; the latter's is that file's build id.
     */
    private record SupplementLink(String path, String id) {
        static @Nullable SupplementLink of(ElfFile file) {
            Cursor gnu = ElfSections.readSection(file, ".gnu_debugaltlink").cursor();
            Cursor standard = ElfSections.readSection(file, ".debug_sup").cursor();
            if (gnu.hasMore()) {
                return new SupplementLink(gnu.string(), HexFormat.of().formatHex(gnu.bytes(gnu.remaining())));
            }
            return standard.hasMore()
                    ? new SupplementLink(
                            standard.skip(3).string(), HexFormat.of().formatHex(standard.bytes(standard.uleb())))
                    : null;
        }
    }

    private @Nullable DwarfFile findSupplement() throws IOException {
        SupplementLink link = SupplementLink.of(files.debugFile());
        if (link == null) {
            return null;
        }
        List<Path> candidates = findExistingFiles(files.debugFile().path(), link.path(), link.path());
        candidates.addAll(DebugFiles.getBuildIdPaths(link.id(), directories));
        candidates.removeIf(candidate -> !candidate.toFile().isFile());
        for (Path candidate : candidates) {
            ElfFile file = files.registerForClose(ElfFile.open(candidate));
            SupplementLink candidateLink = SupplementLink.of(file);
            if (link.id().equals(candidateLink != null ? candidateLink.id() : file.readBuildId())) {
                return DwarfFile.of(file);
            }
        }
        reportMissing(link.path(), candidates, "names");
        return null;
    }

    @Override
    public @Nullable DwarfUnit findSplitUnit(SkeletonUnit skeleton) {
        try {
            DwarfPackage all = getDwarfPackage();
            DwarfUnit unit = all == null ? null : all.findSplitUnit(skeleton);
            List<Path> candidates = unit != null
                    ? List.of()
                    : findExistingFiles(files.binary().path(), skeleton.getPath(), skeleton.fileName());
            for (Path candidate : candidates) {
                unit = unit != null ? unit : findUnitInDwo(candidate, skeleton);
            }
            if (unit == null) {
                reportMissing(skeleton.getPath(), candidates, "inlined frames");
            }
            return unit;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private synchronized @Nullable DwarfPackage getDwarfPackage() throws IOException {
        if (!searchedPackage) {
            String name = files.binary().path().toRealPath().getFileName() + ".dwp";
            List<Path> found =
                    findExistingFiles(files.binary().path(), files.binary().path() + ".dwp", name);
            dwarfPackage =
                    found.isEmpty() ? null : new DwarfPackage(files.registerForClose(ElfFile.open(found.get(0))));
            searchedPackage = true;
        }
        return dwarfPackage;
    }

    /**
     * The number of split units may exceed the file descriptor limit, so each file is loaded into memory and closed.
     */
    private static @Nullable DwarfUnit findUnitInDwo(Path path, SkeletonUnit skeleton) throws IOException {
        Map<String, ByteSource> sections = new HashMap<>();
        List<ByteSource> unitSections = new ArrayList<>();
        try (ElfFile file = ElfFile.open(path)) {
            for (SectionHeader section : file.sections()) {
                // gcc emits a separate section for each type unit.
                if (section.name().equals(SPLIT_INFO)) {
                    unitSections.add(ElfSections.readContent(file, section).loadIntoMemory());
                } else if (section.name().endsWith(".dwo") && !sections.containsKey(section.name())) {
                    sections.put(
                            section.name(),
                            ElfSections.readContent(file, section).loadIntoMemory());
                }
            }
        }
        for (ByteSource units : unitSections) {
            DwarfUnit unit = skeleton.findSplitUnit(name -> name.equals(SPLIT_INFO)
                    ? units
                    : sections.getOrDefault(name, ByteSource.empty(path + ": " + name)));
            if (unit != null) {
                return unit;
            }
        }
        return null;
    }

    /**
     * Lists the existing files at {@code path}, and at {@code name} in the referrer's directory or a debug directory.
     */
    private List<Path> findExistingFiles(Path referrer, String path, String name) throws IOException {
        // File, unlike Path, accepts any string, and reports an invalid name as nonexistent.
        List<File> candidates = new ArrayList<>(List.of(new File(path)));
        List<Path> searchPath = new ArrayList<>(directories);
        searchPath.add(0, referrer.toRealPath().resolveSibling("."));
        for (Path directory : searchPath) {
            candidates.add(new File(directory.toFile(), name));
            candidates.add(new File(directory.toFile(), new File(name).getName()));
        }
        return new ArrayList<>(
                candidates.stream().filter(File::isFile).map(File::toPath).toList());
    }

    private void reportMissing(String path, List<Path> candidates, String missingInfo) {
        String cause = candidates.isEmpty() ? "was not found" : "belongs to another build";
        warnings.accept(
                files.binary().path() + ": " + path + " " + cause + ", so some " + missingInfo + " are missing");
    }
}
