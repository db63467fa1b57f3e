package org.dvalin.testing.windows;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.dvalin.formats.pe.PeFile;
import org.dvalin.testing.Project;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.Tool;

/** The readers of PDB files that run on Linux. */
public enum ExternalPdbReader {
    LLVM_SYMBOLIZER,
    LLDB,
    DBGHELP;

    /** A frame at an address. A file that is not known is empty. */
    public record ReportedFrame(String function, String file, int line) {
        /** Wine turns paths into those of its drive Z, and readers differ in what they print for no file. */
        public ReportedFrame {
            file = file.matches("\\?\\?|None|.*<unknown>")
                    ? ""
                    : file.replace('\\', '/').replaceFirst("^Z:", "");
        }

        @Override
        public String toString() {
            return function + " " + file + ":" + line;
        }
    }

    private static final class DbgHelpProbe {
        static final Path PROGRAM = TempFiles.createPath("frames.exe");

        static {
            Tool.of(
                            WindowsToolchain.GCC,
                            Project.resolveResource("windows/dbghelp-frames.c"),
                            "-ldbghelp",
                            "-o",
                            PROGRAM)
                    .runForOutput();
        }
    }

    /** For each address, its frames from the innermost out. llvm-symbolizer reads DWARF too. */
    public List<List<ReportedFrame>> readFrames(Path image, List<Long> addresses) throws IOException {
        Path list = TempFiles.write(
                "addresses",
                addresses.stream()
                        .map(address -> "0x" + Long.toHexString(address) + "\n")
                        .collect(Collectors.joining()));
        Tool tool = switch (this) {
            case LLVM_SYMBOLIZER ->
                Tool.of("llvm-symbolizer-19", "--functions=short", "--no-demangle", "--obj", image)
                        .input(list);
            case LLDB -> {
                Object load = "command script import " + Project.resolveResource("windows/lldb_frames.py");
                yield createLldbCommand(
                        image, "-Q", "-o", load, "-o", "script lldb_frames.show(lldb.target, '" + list + "')");
            }
            case DBGHELP -> {
                try (PeFile file = PeFile.open(image)) {
                    yield Wine.createCommand(DbgHelpProbe.PROGRAM, image.getFileName(), file.imageBase())
                            .inDirectory(image.resolveSibling(""))
                            .input(list);
                }
            }
        };
        List<List<ReportedFrame>> stacks =
                parseStacks(tool.timeout(Duration.ofMinutes(15)).runForOutput());
        if (stacks.size() != addresses.size()) {
            throw new IllegalStateException(this + " answered " + stacks.size() + " of " + addresses.size());
        }
        return stacks;
    }

    /** lldb on an image that it does not run, with its own reader of PDB files. */
    public static Tool createLldbCommand(Path image, Object... arguments) {
        return Tool.of("lldb-19", "--no-lldbinit", "--batch", arguments, image)
                .env("LLDB_USE_NATIVE_PDB_READER", 1)
                .env("PYTHONDONTWRITEBYTECODE", 1);
    }

    private static List<List<ReportedFrame>> parseStacks(String output) {
        List<String> lines = output.lines()
                .filter(line -> !line.startsWith("(lldb)") && !line.startsWith("Current executable"))
                .toList();
        List<List<ReportedFrame>> stacks = new ArrayList<>();
        for (int i = 0; i < lines.size(); i++) {
            List<ReportedFrame> stack = new ArrayList<>();
            for (; !lines.get(i).isEmpty(); i += 2) {
                String location = lines.get(i + 1);
                int column = location.lastIndexOf(':');
                int line = location.lastIndexOf(':', column - 1);
                stack.add(new ReportedFrame(
                        lines.get(i), location.substring(0, line), Integer.parseInt(location, line + 1, column, 10)));
            }
            stacks.add(stack);
        }
        return stacks;
    }

    /**
     * Compares stacks by suffix: PDB function names are qualified, unlike DW_AT_name, and Wine makes paths absolute.
     */
    public static boolean matchesIgnoringQualifiers(List<ReportedFrame> dwarf, List<ReportedFrame> pdb) {
        boolean same = dwarf.size() == pdb.size();
        for (int i = 0; same && i < pdb.size(); i++) {
            ReportedFrame expected = dwarf.get(i);
            ReportedFrame actual = pdb.get(i);
            same = ("::" + actual.function()).endsWith("::" + expected.function())
                    && Path.of(actual.file())
                            .normalize()
                            .endsWith(Path.of(expected.file()).normalize())
                    && actual.line() == expected.line();
        }
        return same;
    }

    /** Returns the frames that flat inline sites retain: the innermost and the outermost. */
    public static List<ReportedFrame> flatten(List<ReportedFrame> stack) {
        return stack.size() <= 2 ? stack : List.of(stack.get(0), stack.get(stack.size() - 1));
    }
}
