package org.dvalin.reader.names;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Demangles Rust names: the legacy scheme, which is valid Itanium mangling, and v0 through {@link RustV0Demangler}. */
final class RustDemangler {
    private static final int HASH_LENGTH = 17;

    private RustDemangler() {}

    static FunctionName.@Nullable Demangled demangle(String name) {
        try {
            String path = name.startsWith("_R")
                    ? RustV0Demangler.demangle(name)
                    : name.startsWith("_ZN") && name.contains("17h") ? demangleLegacy(name) : null;
            return path == null
                    ? null
                    : new FunctionName.Demangled(path, path, path.substring(0, Math.max(0, path.lastIndexOf("::"))));
        } catch (MangledNameCursor.DemangleException e) {
            return null;
        }
    }

    private static String demangleLegacy(String name) {
        MangledNameCursor in = new MangledNameCursor(name, "_ZN".length());
        List<String> parts = new ArrayList<>();
        do {
            parts.add(in.readCharacters(in.readDecimal()));
        } while (!in.consume('E'));
        String hash = parts.remove(parts.size() - 1);
        MangledNameCursor.require(in.isAtAnyOf("\0.") && hash.length() == HASH_LENGTH && hash.matches("h[0-9a-f]+"));
        parts.replaceAll(part -> Escapes.PATTERN
                .matcher(part.startsWith("_$") ? part.substring(1) : part)
                .replaceAll(escape -> Matcher.quoteReplacement(Escapes.decodeEscape(escape))));
        return String.join("::", parts);
    }

    /** A holder class, so that the pattern is not compiled for a binary without Rust code. */
    private static final class Escapes {
        static final Pattern PATTERN = Pattern.compile("\\$u([0-9a-f]{2,5})\\$|\\$[A-Z]{1,2}\\$|\\.\\.");
        static final Map<String, String> NAMED = Map.of(
                "$SP$", "@", "$BP$", "*", "$RF$", "&", "$LT$", "<", "$GT$", ">", "$LP$", "(", "$RP$", ")", "$C$", ",",
                "..", "::");

        static String decodeEscape(MatchResult escape) {
            return escape.group(1) != null
                    ? Character.toString(Integer.parseInt(escape.group(1), 16))
                    : NAMED.getOrDefault(escape.group(), escape.group());
        }
    }
}
