package org.dvalin.writer.elf.printers;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.model.ClassDef;
import org.dvalin.model.ClassRef;
import org.dvalin.model.Program;
import org.dvalin.model.ReferenceEncoding;
import org.dvalin.model.Type;
import org.jspecify.annotations.Nullable;

/**
 * The Python pretty-printers for gdb and lldb. They find an object's class through the {@code hub} field of its {@code
 * _objhdr}, as in GraalVM's layout, so a program with another object header gets none.
 */
public final class Printers {
    /** Starts an entry of {@code .debug_gdb_scripts} that is Python text: its name, a newline, the text and a zero. */
    private static final String ENTRY = "\4dvalin-printers\n";

    private static final Pattern DVALIN_ENTRY = Pattern.compile("(?<![^\0])" + ENTRY + "[^\0]*\0");
    private static final String SETTINGS =
            "BASE_REGISTER, REFERENCE_ENCODING, HUB_ENCODING = \"%s\", (%d, %d), (%d, %d)\n";
    private static final String SIZES = "REFERENCE_SIZE, HUB_SIZE = %d, %d\n";
    private static final Pattern SIZES_LINE = Pattern.compile(SIZES.replace("%d", "[48]"));
    private static final Pattern SETTINGS_LINE = Pattern.compile(SETTINGS.replace("(", "\\(")
            .replace(")", "\\)")
            .replace("%s", "[a-z0-9]*")
            .replace("%d", "\\d+"));

    private Printers() {}

    /** Returns {@code .debug_gdb_scripts}: {@code existing} without dvalin's printers, followed by this program's. */
    public static ByteSource encodeGdbScripts(Program program, ByteSource existing) {
        String settings = formatSettings(program);
        String section = removePrinters(decodeSection(existing));
        if (settings != null) {
            // gdb runs all scripts in one namespace, so this script defines its names inside a function.
            String script =
                    "def _dvalin():\n" + assembleScript(settings, "for_gdb.py").indent(1) + "_dvalin()\n";
            section += ENTRY + script + "\0";
        }
        return encodeSection(section);
    }

    /** Returns {@code .debug_gdb_scripts} without dvalin's printers. */
    public static ByteSource removeDvalinScripts(ByteSource existing) {
        return encodeSection(removePrinters(decodeSection(existing)));
    }

    /**
     * Returns the module for lldb, which loads no script from an ELF file, or null if {@code gdbScripts} has no dvalin
     * printers. Only a register name and six numbers are read from the section, and no code.
     */
    public static @Nullable String createLldbModule(ByteSource gdbScripts) {
        String section = decodeSection(gdbScripts);
        Matcher settings = SETTINGS_LINE.matcher(section);
        Matcher sizes = SIZES_LINE.matcher(section);
        // The scripts of release 0.1.0 have no sizes.
        String sizesLine = sizes.find() ? sizes.group() : String.format(Locale.ROOT, SIZES, 8, 8);
        return settings.find() ? assembleScript(settings.group() + sizesLine, "for_lldb.py") : null;
    }

    private static @Nullable String formatSettings(Program program) {
        ReferenceEncoding references =
                Objects.requireNonNullElse(program.references(), new ReferenceEncoding(8, null, 0, 0));
        ClassDef header = program.findDefinition(ClassRef.of("_objhdr"));
        Type hubType = header == null
                ? null
                : header.fields().stream()
                        .filter(field -> field.name().equals("hub"))
                        .map(field -> field.type())
                        .findFirst()
                        .orElse(null);
        if (hubType == null) {
            return null;
        }
        ReferenceEncoding hub = hubType instanceof Type.Encoded encoded ? encoded.encoding() : references;
        String base = references.base() == null ? "" : references.base().name().toLowerCase(Locale.ROOT);
        return String.format(
                        Locale.ROOT,
                        SETTINGS,
                        base,
                        references.tagBits(),
                        references.shift(),
                        hub.tagBits(),
                        hub.shift())
                + String.format(Locale.ROOT, SIZES, references.size(), hub.size());
    }

    private static String removePrinters(String section) {
        return DVALIN_ENTRY.matcher(section).replaceAll("");
    }

    private static String assembleScript(String settings, String debugger) {
        StringBuilder script = new StringBuilder(settings);
        for (String part : new String[] {"heap.py", "containers.py", "text.py", debugger}) {
            try (InputStream in = Objects.requireNonNull(Printers.class.getResourceAsStream(part), part)) {
                script.append('\n').append(new String(in.readAllBytes(), ISO_8859_1));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return script.toString();
    }

    /** Latin-1 round-trips every byte of other scripts. */
    private static String decodeSection(ByteSource section) {
        return new String(section.toArray(), ISO_8859_1);
    }

    private static ByteSource encodeSection(String section) {
        return ByteSource.of(".debug_gdb_scripts", section.getBytes(ISO_8859_1));
    }
}
