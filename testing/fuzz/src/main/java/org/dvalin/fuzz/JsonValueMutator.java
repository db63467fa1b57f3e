package org.dvalin.fuzz;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Mutates the values of a JSON text and keeps its syntax valid, which byte-level mutation rarely does. An edit has one
 * byte per value: zero keeps the value, and any other selects a replacement of the same type.
 */
final class JsonValueMutator {
    private static final Pattern VALUE = Pattern.compile("(?<=:)(\"[^\"]*\"|-?\\d+)");
    private static final List<String> NUMBERS = List.of(
            "0 1 2 3 4 7 8 16 127 128 255 4096 65535 65536 16777216 536870911 2147483640 2147483647 4294967295 9223372036854775807 -1 -8 -2147483648 -9223372036854775808 null"
                    .split(" ", -1));

    private final String text;
    private final List<MatchResult> values;
    private final List<String> strings = new ArrayList<>(
            List.of("\"\"", "null", "\"void\"", "\"\\ud800\"", "\"a.\"", "\"[]\"", "\"rsp\"", "\"sp\""));

    JsonValueMutator(String text) {
        this.text = text;
        values = VALUE.matcher(text).results().toList();
        values.stream()
                .map(MatchResult::group)
                .filter(JsonValueMutator::isString)
                .distinct()
                .forEach(strings::add);
    }

    /** The edit that changes nothing. */
    byte[] createIdentityEdit() {
        return new byte[values.size()];
    }

    String apply(byte[] edit) {
        StringBuilder edited = new StringBuilder();
        int copied = 0;
        for (int i = 0; i < Math.min(edit.length, values.size()); i++) {
            if (edit[i] != 0) {
                MatchResult value = values.get(i);
                List<String> choices = isString(value.group()) ? strings : NUMBERS;
                edited.append(text, copied, value.start()).append(choices.get((edit[i] & 0xff) % choices.size()));
                copied = value.end();
            }
        }
        return edited.append(text, copied, text.length()).toString();
    }

    private static boolean isString(String value) {
        return value.startsWith("\"");
    }
}
