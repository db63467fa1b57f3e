package org.dvalin.emitter;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Replaces prefixes of source paths. A prefix matches whole path components, and the last matching rule applies. */
final class PrefixMap {
    /** The identity map. */
    static final PrefixMap NONE = new PrefixMap(List.of());

    private record Rule(String from, String to) {}

    private final List<Rule> newestFirst;

    private PrefixMap(List<Rule> newestFirst) {
        this.newestFirst = newestFirst;
    }

    /** Returns a copy with one more rule. An empty {@code to} makes the paths under {@code from} relative. */
    PrefixMap with(String from, String to) {
        if (from.isEmpty()) {
            throw new IllegalArgumentException("prefixMap: from must not be empty");
        }
        List<Rule> rules = new ArrayList<>(newestFirst);
        rules.add(0, new Rule(from, to.isEmpty() ? "." : to));
        return new PrefixMap(rules);
    }

    /** Returns {@code path} with its prefix replaced, or unchanged if no rule matches. */
    String apply(String path) {
        for (Rule rule : newestFirst) {
            String rest = stripPrefix(rule.from(), path);
            if (rest != null) {
                return rest.isEmpty() ? rule.to() : join(rule.to(), rest);
            }
        }
        return path;
    }

    /**
     * Maps {@code file}, which is absolute or relative to {@code root}. The result is relative to {@code apply(root)}
     * if it is under that directory.
     */
    String applyToFile(String root, String file) {
        if (newestFirst.isEmpty()) {
            return file;
        }
        String mapped = apply(root.isEmpty() || isAbsolute(file) ? file : join(root, file));
        String rest = root.isEmpty() ? null : stripPrefix(apply(root), mapped);
        return rest == null ? mapped : rest;
    }

    private static @Nullable String stripPrefix(String directory, String path) {
        int end = directory.length() - (isSeparator(directory, directory.length() - 1) ? 1 : 0);
        if (!path.regionMatches(0, directory, 0, end)) {
            return null;
        }
        return path.length() == end ? "" : isSeparator(path, end) ? path.substring(end + 1) : null;
    }

    private static String join(String directory, String rest) {
        return directory + (isSeparator(directory, directory.length() - 1) ? "" : "/") + rest;
    }

    private static boolean isAbsolute(String path) {
        return isSeparator(path, 0) || (path.startsWith(":", 1) && isSeparator(path, 2));
    }

    private static boolean isSeparator(String path, int index) {
        return path.startsWith("/", index) || path.startsWith("\\", index);
    }
}
