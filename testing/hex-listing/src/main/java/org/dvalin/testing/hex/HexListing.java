package org.dvalin.testing.hex;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Bytes as commented text, in file order.
 *
 * <pre>
 * 0500 08    # pairs of hexadecimal digits
 * 'main' 00  # UTF-8 text, with no implicit terminator
 * 00*12      # a repeated byte
 * ....       # in an assertion, two bytes of any value
 * </pre>
 */
public final class HexListing {
    private static final Pattern TOKEN =
            Pattern.compile("\\s+|#.*|'(?<text>[^']*)'|(?<octet>[0-9a-f]{2}|\\.\\.)(?:\\*(?<count>\\d+))?");

    private HexListing() {}

    /** Returns the bytes of {@code listing}, which must have no wildcard. */
    public static byte[] parse(String listing) {
        return HexFormat.of().parseHex(expandListing(listing));
    }

    /** Throws an {@link AssertionError} that names the first differing offset unless {@code actual} matches. */
    public static void assertBytes(byte[] actual, String expectedListing) {
        String expected = expandListing(expectedListing);
        String digits = HexFormat.of().formatHex(actual);
        int index = 0;
        while (index < Math.min(expected.length(), digits.length())
                && (expected.charAt(index) == '.' || expected.charAt(index) == digits.charAt(index))) {
            index++;
        }
        if (index != expected.length() || index != digits.length()) {
            throw new AssertionError(
                    "bytes differ at offset " + index / 2 + "\nexpected: " + expected + "\n  actual: " + digits);
        }
    }

    private static String expandListing(String listing) {
        StringBuilder digits = new StringBuilder();
        Matcher token = TOKEN.matcher(listing);
        for (int index = 0; index < listing.length(); index = token.end()) {
            if (!token.region(index, listing.length()).lookingAt()) {
                throw new IllegalArgumentException("invalid listing at: " + listing.substring(index));
            }
            if (token.group("text") != null) {
                digits.append(HexFormat.of().formatHex(token.group("text").getBytes(UTF_8)));
            } else if (token.group("octet") != null) {
                String count = token.group("count");
                digits.append(token.group("octet").repeat(count == null ? 1 : Integer.parseInt(count)));
            }
        }
        return digits.toString();
    }
}
