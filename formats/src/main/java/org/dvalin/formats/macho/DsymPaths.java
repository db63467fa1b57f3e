package org.dvalin.formats.macho;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Set;
import org.dvalin.support.OutputFile;

/**
 * The layout of a dSYM bundle.
 *
 * @param bundle the directory, such as {@code app.dSYM}
 * @param name the file name of the binary
 */
public record DsymPaths(Path bundle, String name) {
    public static final String SUFFIX = ".dSYM";
    public static final String DWARF_DIRECTORY = "Contents/Resources/DWARF";

    private static final Set<String> PYTHON_KEYWORDS = Set.of(
            ("False None True and as assert async await break class continue def del elif else except finally for from"
                            + " global if import in is lambda nonlocal not or pass raise return try while with yield")
                    .split(" "));

    /** Returns the bundle in the directory of {@code binary}, or of the file that it is a symbolic link to. */
    public static DsymPaths ofBinary(Path binary) throws IOException {
        Path resolved = OutputFile.resolveLink(binary);
        String name = String.valueOf(resolved.getFileName());
        return new DsymPaths(resolved.resolveSibling(name + SUFFIX), name);
    }

    public Path getDwarfFile() {
        return bundle.resolve(DWARF_DIRECTORY).resolve(name);
    }

    public Path getPropertyList() {
        return bundle.resolve("Contents/Info.plist");
    }

    /** Returns the script that lldb's Darwin platform imports. It derives the module name from the binary's. */
    public Path getScript() {
        String module = name.replaceAll("[. -]", "_");
        return bundle.resolve("Contents/Resources/Python")
                .resolve((PYTHON_KEYWORDS.contains(module) ? "_" : "") + module + ".py");
    }
}
