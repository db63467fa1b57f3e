package org.dvalin.cli;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.dvalin.formats.elf.ElfFile;
import org.dvalin.model.Target;
import org.dvalin.reader.model.ModelReader;

/**
 * Runs the commands on a minimal program. The launcher stores the loaded classes in a CDS archive, which halves the
 * time of a short run. The binary is a copy of the java launcher, with synthetic debug info at its entry point.
 */
public final class CdsTrainingRun {
    private CdsTrainingRun() {}

    /** Runs in the empty directory specified by the only argument. */
    public static void main(String[] arguments) throws IOException, ClassNotFoundException {
        PrintWriter ignored = new PrintWriter(Writer.nullWriter());
        Main.run(ignored, ignored, "--help");
        Main.run(ignored, ignored, "rewrite", "--help");
        new WarmUp("rewrite").run();
        for (String[] command : prepareCommands(Path.of(arguments[0]))) {
            Main.run(ignored, ignored, command);
        }
        loadAllClasses();
    }

    /**
     * The training run does not load every class, and the first class missing from the archive makes the JVM open the
     * jars.
     */
    private static void loadAllClasses() throws IOException, ClassNotFoundException {
        Path lib = Path.of(System.getProperty("java.class.path")).resolveSibling("");
        try (DirectoryStream<Path> jars = Files.newDirectoryStream(lib, "dvalin-*.jar")) {
            for (Path path : jars) {
                try (ZipFile jar = new ZipFile(path.toFile())) {
                    for (String name : jar.stream().map(ZipEntry::getName).toList()) {
                        if (name.startsWith("org/") && name.endsWith(".class")) {
                            Class.forName(
                                    name.replace(".class", "").replace('/', '.'),
                                    false,
                                    CdsTrainingRun.class.getClassLoader());
                        }
                    }
                }
            }
        }
    }

    /** Writes the inputs, and returns the command lines in dependency order. */
    static List<String[]> prepareCommands(Path directory) throws IOException {
        Path java = Path.of(System.getProperty("java.home"), "bin", "java");
        Path model = directory.resolve("model");
        Path windowsModel = directory.resolve("windows-model");
        long entry;
        try (ElfFile binary = ElfFile.open(java)) {
            entry = binary.entry();
            CdsTrainingInputs.writeModel(ModelReader.getTarget(binary), entry, model);
        }
        CdsTrainingInputs.writeModel(Target.WINDOWS_X86_64, 0, windowsModel);
        String image = directory.resolve("image").toString();
        String output = directory.resolve("output").toString();
        return List.of(
                new String[] {"emit", model.toString(), "-o", output},
                new String[] {"emit", model.toString(), "--attach", java.toString(), "-o", image},
                new String[] {"emit", windowsModel.toString(), "--origin", "start", "-o", output},
                new String[] {"rewrite", image, "-o", output, "--compress", "zstd"},
                new String[] {"symbolize", output, "0x" + Long.toHexString(entry)},
                new String[] {"dump", output},
                new String[] {"sources", output, directory.toString(), "-o", directory.toString()},
                new String[] {"verify", output, "--against", image},
                new String[] {"stats", output});
    }
}
