package org.dvalin.unwind.binary;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.elf.ElfFile;
import org.dvalin.formats.pe.PeFile;
import org.dvalin.reader.elf.DebugFiles;
import org.dvalin.unwind.capture.Mapping;
import org.dvalin.unwind.capture.Mapping.Kind;
import org.jspecify.annotations.Nullable;

/**
 * Finds and opens the files of a capture's mappings, each when a stack first reaches it. A file from a different build
 * is never used, since it would produce wrong frames. Thread-safe.
 */
public final class BinaryResolver implements Closeable {
    private record Key(String path, @Nullable String identity, boolean embedded) {}

    private final BinarySearchPath candidates;
    private final List<Path> debugDirectories;
    private final Consumer<String> warnings;
    private final Map<Key, Binary> opened = new ConcurrentHashMap<>();
    private final Set<Path> used = ConcurrentHashMap.newKeySet();
    private final Set<Path> unchecked = ConcurrentHashMap.newKeySet();

    /** @param searchPaths binaries, and directories to search for them */
    public BinaryResolver(
            Path capture, List<Path> searchPaths, List<Path> debugDirectories, Consumer<String> warnings) {
        candidates = new BinarySearchPath(capture, searchPaths);
        this.debugDirectories = debugDirectories;
        this.warnings = warnings;
    }

    public MappedCode createModule(Mapping mapping) {
        return new MappedCode(mapping, this, warnings);
    }

    /** The files that were opened so far. */
    public Set<Path> getUsedFiles() {
        return Set.copyOf(used);
    }

    /** The opened files that were matched by name only, because the capture has no build id for them. */
    public List<Path> getUncheckedFiles() {
        return unchecked.stream().sorted().toList();
    }

    /** The explicitly specified files that have not been opened so far. */
    public List<Path> getUnusedFiles() {
        return candidates.getExplicitFiles().stream()
                .filter(file -> !used.contains(file))
                .toList();
    }

    Binary resolveBinary(Mapping mapping) {
        return mapping.kind() == Kind.ANONYMOUS
                ? Binary.MISSING
                : opened.computeIfAbsent(
                        new Key(mapping.path(), mapping.identity(), mapping.image() != null),
                        key -> findBinary(mapping));
    }

    private Binary findBinary(Mapping mapping) {
        List<String> rejections = new ArrayList<>();
        try {
            if (mapping.image() != null) {
                return new ElfBinary(
                        DebugFiles.ofSymbolsOnly(ElfFile.of(Path.of("[vdso]"), mapping.image())), warnings);
            }
        } catch (BadInputException | IOException e) {
            rejections.add(e.getMessage());
        }
        List<Path> matches = findMatches(mapping, rejections);
        for (int first = 0; first < matches.size(); first++) {
            List<Path> remaining = matches.subList(first, mapping.identity() == null ? first + 1 : matches.size());
            try {
                Binary binary = open(remaining, mapping);
                used.addAll(remaining);
                return binary;
            } catch (BadInputException | IOException | UncheckedIOException e) {
                rejections.add(e.getMessage());
            }
        }
        if (mapping.kind() != Kind.KERNEL) {
            String expectedIdentity =
                    mapping.identity() == null ? "" : " (" + describeIdentity(mapping, mapping.identity()) + ")";
            warnings.accept(mapping.path() + expectedIdentity + ": not found"
                    + (rejections.isEmpty() ? "" : "; " + rejections.get(0)));
        }
        return Binary.MISSING;
    }

    /** Lists the candidates of the mapping's build, or all readable ones if the capture has no build id. */
    private List<Path> findMatches(Mapping mapping, List<String> rejections) {
        List<Path> matches = new ArrayList<>();
        for (Path candidate : candidates.findCandidates(mapping)) {
            try {
                if (isSameBuild(candidate, mapping, rejections)) {
                    matches.add(candidate);
                }
            } catch (BadInputException | IOException | UncheckedIOException e) {
                if (BinarySearchPath.hasName(candidate, mapping)) {
                    rejections.add(e.getMessage());
                }
            }
        }
        return matches;
    }

    private boolean isSameBuild(Path path, Mapping mapping, List<String> rejections) throws IOException {
        if (mapping.kind() == Kind.KERNEL) {
            return path.endsWith("kallsyms");
        }
        List<String> identities = readIdentities(path, mapping);
        String expected = mapping.identity();
        boolean same = expected == null || identities.stream().anyMatch(found -> matches(expected, found));
        if (!same && BinarySearchPath.hasName(path, mapping)) {
            String identity = identities.isEmpty() ? null : identities.get(0);
            rejections.add(path + " does not match (" + describeIdentity(mapping, identity) + ")");
        }
        return same;
    }

    /** The file's own identity, if it has one, and then those of the files that it was rewritten from. */
    private static List<String> readIdentities(Path path, Mapping mapping) throws IOException {
        return mapping.kind() == Kind.PE ? List.of(readPeIdentity(path)) : readBuildIds(path);
    }

    private Binary open(List<Path> matches, Mapping mapping) throws IOException {
        Path path = matches.get(0);
        if (mapping.kind() == Kind.KERNEL) {
            return new KernelSymbols(path);
        } else if (mapping.identity() == null && !readIdentities(path, mapping).isEmpty()) {
            unchecked.add(path);
        }
        if (mapping.kind() != Kind.PE) {
            return ElfBinary.open(
                    ElfSelection.of(matches, candidates.getDebugDirectories(mapping, debugDirectories)), warnings);
        }
        PeFile file = PeFile.open(path);
        try {
            return new PeBinary(file, candidates.getDebugDirectories(mapping, debugDirectories), warnings);
        } catch (RuntimeException e) {
            file.close();
            throw e;
        }
    }

    /** perf stores 20 bytes of a build id. It truncates a longer one, and old versions pad a shorter one with zeros. */
    private static boolean matches(String expected, String found) {
        return expected.equals(found) || (expected.length() == 40 && (found + "0".repeat(40)).startsWith(expected));
    }

    private static String describeIdentity(Mapping mapping, @Nullable String identity) {
        return identity == null ? "no build id" : (mapping.kind() == Kind.PE ? "code id " : "build id ") + identity;
    }

    private static List<String> readBuildIds(Path path) throws IOException {
        try (ElfFile file = ElfFile.open(path)) {
            return file.readAllBuildIds();
        }
    }

    private static String readPeIdentity(Path path) throws IOException {
        try (PeFile file = PeFile.open(path)) {
            return Mapping.formatPeIdentity(
                    file.readHeaderField(PeFile.TIME_DATE_STAMP), file.readHeaderField(PeFile.SIZE_OF_IMAGE));
        }
    }

    @Override
    public void close() throws IOException {
        for (Binary binary : opened.values()) {
            binary.close();
        }
    }
}
