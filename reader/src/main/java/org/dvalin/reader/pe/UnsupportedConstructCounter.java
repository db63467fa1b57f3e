package org.dvalin.reader.pe;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Counts the DWARF constructs that the model cannot represent. Thread-safe. */
final class UnsupportedConstructCounter {
    enum Kind {
        SPLIT_UNITS("units whose entries are in a .dwo file, left with lines only"),
        UNNAMED_CALLS("inlined calls that name no function, shown as <unnamed>"),
        SHARED_CODE("functions that share their code with another, left to that one"),
        VARIABLES_OF_FUNCTION("functions whose variables contradict each other, left without them"),
        LOCATIONS("locations that are constant, computed or in pieces, shown as optimized out"),
        VARIABLES("variables that their function does not declare, left out"),
        ENUMERATIONS("enumerations, shown as integers"),
        MEMBERS("bit fields, virtual bases and variant parts, left out"),
        TYPES("types with no counterpart, shown as bytes");

        private final String message;

        Kind(String message) {
            this.message = message;
        }
    }

    private final Map<Kind, Long> counts = new EnumMap<>(Kind.class);

    synchronized void add(Kind kind) {
        counts.merge(kind, 1L, Long::sum);
    }

    synchronized List<String> formatMessages() {
        return counts.entrySet().stream()
                .map(count -> count.getKey().message + ": " + count.getValue())
                .toList();
    }
}
