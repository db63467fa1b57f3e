package org.dvalin.reader.model;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Interns names and paths, which saves memory and lets later comparisons succeed on identity. */
final class NameInterner {
    private final Map<String, String> interned = new ConcurrentHashMap<>(1 << 16);

    @Nullable
    String intern(@Nullable String name) {
        if (name == null) {
            return null;
        }
        String first = interned.get(name);
        first = first != null ? first : interned.putIfAbsent(name, name);
        return first != null ? first : name;
    }
}
