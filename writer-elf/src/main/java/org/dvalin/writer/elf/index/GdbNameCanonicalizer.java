package org.dvalin.writer.elf.index;

import org.jspecify.annotations.Nullable;

/**
 * Computes gdb's canonical form of one component of a qualified name. gdb reformats any name that its C++ parser
 * accepts, and looks up the result.
 */
final class GdbNameCanonicalizer {
    /** A scope that collides with no canonical name. */
    static final String OUTER_SCOPE = "@::";

    private static final String SYNTAX = " *&~,:@<>()[]";

    private GdbNameCanonicalizer() {}

    /** Returns the canonical name, or null if gdb's parser may reformat or split {@code part} unpredictably. */
    static @Nullable String canonicalize(String part) {
        // No C++ name starts with an angle bracket, so names such as <clinit> are unchanged.
        boolean bracketed = part.startsWith("<") && part.endsWith(">");
        int end = part.length();
        while (part.startsWith("[]", end - 2)) {
            end -= 2;
        }
        boolean identifier = !bracketed && end > 0;
        for (int i = bracketed ? 1 : 0; i < (bracketed ? end - 1 : end); i++) {
            char c = part.charAt(i);
            if (c < 0x80 && c != '_' && c != '$' && !Character.isLetterOrDigit(c)) {
                boolean inPair = part.startsWith("[]", c == ']' ? i - 1 : i);
                if (SYNTAX.indexOf(c) >= 0 && !inPair) {
                    return null;
                }
                identifier = false;
            }
        }
        if (part.endsWith("operator") && (part.length() == "operator".length() || part.endsWith(".operator"))) {
            return null;
        }
        return identifier && end < part.length() ? part.substring(0, end) + " " + part.substring(end) : part;
    }
}
