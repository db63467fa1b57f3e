package org.dvalin.formats;

/** Keeps line breaks and terminal escape sequences in names from an input out of the output. */
public final class ControlCharacters {
    private ControlCharacters() {}

    /**
     * Replaces each C0 or C1 control character, and DEL, with U+FFFD.
     *
     * @param text a name or a single line
     * @return {@code text} itself if it has no control character
     */
    public static String replaceAll(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (Character.isISOControl(text.charAt(i))) {
                return text.replaceAll("\\p{Cc}", "\uFFFD");
            }
        }
        return text;
    }
}
