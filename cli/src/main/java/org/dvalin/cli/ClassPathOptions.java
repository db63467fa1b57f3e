package org.dvalin.cli;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.dvalin.cli.CommandSyntax.Value;
import org.dvalin.formats.BadInputException;
import org.dvalin.model.Program;
import org.dvalin.model.work.Workers;
import org.dvalin.reader.classfile.Completion;
import org.dvalin.support.OutputFile;

/** The option of the commands that complete a program from class files. */
final class ClassPathOptions {
    private final Value<List<String>> paths;

    ClassPathOptions(CommandSyntax syntax) {
        paths = syntax.addRepeatedOption(
                "--class-path",
                "PATH",
                String.class,
                "Jars, directories or JDK homes that supply missing source files, members and parameter names.");
    }

    List<Path> getEntries() {
        return paths.orElse(List.of()).stream()
                .flatMap(path -> List.of(path.split(File.pathSeparator, -1)).stream())
                .filter(entry -> !entry.isEmpty())
                .map(Path::of)
                .toList();
    }

    /**
     * Rejects an output that is a jar on the class path, or a class file or JDK module image in one of its directories.
     */
    void requireNotInput(Path target) throws IOException {
        for (Path entry : getEntries()) {
            boolean isClassFile = Files.exists(target)
                    && Files.isDirectory(entry)
                    && target.toRealPath().startsWith(entry.toRealPath())
                    && target.toRealPath().toString().endsWith(".class");
            if (isClassFile
                    || OutputFile.replaces(target, entry)
                    || OutputFile.replaces(target, entry.resolve("lib/modules"))) {
                throw new BadInputException(target, "is an input on the class path; specify another output");
            }
        }
    }

    Program complete(Program program, Workers workers, Consumer<String> warnings) throws IOException {
        Completion.Result result = Completion.complete(program, getEntries(), workers);
        if (result.skippedClassFiles() > 0) {
            warnings.accept("--class-path: " + Completion.formatSkippedCount(result.skippedClassFiles()));
        }
        return result.program();
    }
}
