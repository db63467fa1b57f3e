package org.dvalin.unwind.stacks;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.elf.ElfFile;
import org.dvalin.formats.io.InputFile;
import org.dvalin.formats.pe.PeFile;
import org.dvalin.model.work.Workers;
import org.dvalin.unwind.binary.BinaryResolver;
import org.dvalin.unwind.binary.MappedCode;
import org.dvalin.unwind.capture.Capture;
import org.dvalin.unwind.capture.Capture.WalkResult;
import org.dvalin.unwind.capture.Mapping;
import org.dvalin.unwind.pdb.PdbSymbolizer;
import org.jspecify.annotations.Nullable;

/**
 * The stacks in an ELF core file, a Windows minidump or a {@code perf.data}, with names and inlined frames.
 *
 * <pre>{@code
 * try (Stacks stacks = Stacks.open(Path.of("core"), List.of(), List.of())) {
 *     stacks.forEach(Workers.onAllCores(), stack -> System.out.println(stack.frames().get(0).name()));
 *     stacks.warnings().forEach(System.err::println);
 * }
 * }</pre>
 */
public final class Stacks implements Closeable {
    /** Large enough for a worker to read the file mostly sequentially. */
    private static final int BATCH_SIZE = 256;

    private final Path path;
    private final InputFile file;
    private final Set<String> warnings = ConcurrentHashMap.newKeySet();
    private final BinaryResolver binaries;
    private final Capture capture;

    private Stacks(Path path, InputFile file, List<Path> searchPath, List<Path> debugDirectories) throws IOException {
        this.path = path;
        this.file = file;
        binaries = new BinaryResolver(path, searchPath, debugDirectories, warnings::add);
        capture = Capture.read(path, file.bytes(), new Capture.ReaderContext(binaries::createModule, warnings::add));
    }

    /**
     * Opens a file and detects its format from its content.
     *
     * @param path a core file, minidump or perf recording
     * @param binaries files and directories that are searched before the recorded paths
     * @param debugDirectories additional directories to search for separate debug files
     * @return the stacks, which the caller must close
     * @throws BadInputException if the file has no readable stack, or an element of {@code binaries} does not exist
     * @throws IOException if the file cannot be read
     */
    public static Stacks open(Path path, List<Path> binaries, List<Path> debugDirectories) throws IOException {
        for (Path searchPath : binaries) {
            if (!Files.exists(searchPath)) {
                throw new BadInputException(searchPath, "no such file or directory");
            }
        }
        InputFile file = InputFile.open(path);
        try {
            return new Stacks(path, file, binaries, debugDirectories);
        } catch (IOException | RuntimeException e) {
            file.close();
            throw e;
        }
    }

    /**
     * Distinguishes a recording from a dump.
     *
     * @return whether the stacks are samples over time rather than the threads of a snapshot
     */
    public boolean isSampled() {
        return capture.isSampled();
    }

    /**
     * Walks and symbolizes the stacks.
     *
     * @param workers the thread count and progress listener
     * @param sink receives samples in time order, or threads with the faulting one first
     * @throws IOException if {@code sink} throws it, or the thread is interrupted
     */
    public void forEach(Workers workers, Workers.Sink<Stack> sink) throws IOException {
        int batchSize = capture.isSampled() ? BATCH_SIZE : 1;
        List<Integer> starts = IntStream.range(0, (capture.getStackCount() + batchSize - 1) / batchSize)
                .mapToObj(batch -> batch * batchSize)
                .toList();
        Mapping kernel = capture.kernel();
        MappedCode kernelCode = kernel == null ? null : binaries.createModule(kernel);
        // Walking one thread of a minidump can mark a module as distrusted, which affects later threads.
        Workers pool = capture.isSampled() ? workers : new Workers(1, workers.progress());
        pool.<Integer, List<Stack>>stream(
                "walking stacks", starts, () -> createBatchReader(batchSize, kernelCode), batch -> {
                    for (Stack stack : batch) {
                        sink.accept(stack);
                    }
                });
    }

    private Function<Integer, List<Stack>> createBatchReader(int batchSize, @Nullable MappedCode kernel) {
        IntFunction<@Nullable WalkResult> walker = capture.newWalker();
        StackSymbolizer symbolizer = new StackSymbolizer(kernel);
        return start -> {
            List<Stack> stacks = new ArrayList<>();
            for (int index = start; index < Math.min(start + batchSize, capture.getStackCount()); index++) {
                WalkResult result = walker.apply(index);
                if (result != null) {
                    stacks.add(symbolizer.symbolize(result));
                }
            }
            return stacks;
        };
    }

    /**
     * Returns the warnings so far.
     *
     * @return one message for each missing, corrupt or mismatched input
     */
    public List<String> warnings() {
        List<String> lines = new ArrayList<>(warnings.stream().sorted().toList());
        List<String> unchecked =
                binaries.getUncheckedFiles().stream().map(Path::toString).toList();
        if (!unchecked.isEmpty()) {
            lines.add(path + ": has no build id to check these files by: " + String.join(", ", unchecked));
        }
        binaries.getUnusedFiles()
                .forEach(searchPath -> lines.add(searchPath + ": not used, as it matches no binary in these stacks"));
        return lines;
    }

    /** The file itself, and the binaries that were opened so far. */
    public Set<Path> inputs() {
        Set<Path> inputs = new HashSet<>(binaries.getUsedFiles());
        inputs.add(path);
        return inputs;
    }

    /** Whether a file has a format that provides symbols: ELF, PE or PDB. */
    public static boolean isBinary(Path path) throws IOException {
        try (InputFile file = InputFile.open(path)) {
            return ElfFile.isElf(file.bytes()) || PeFile.isPe(file.bytes()) || PdbSymbolizer.isPdb(file.bytes());
        }
    }

    @Override
    public void close() throws IOException {
        try (file;
                binaries) {
            capture.close();
        }
    }
}
