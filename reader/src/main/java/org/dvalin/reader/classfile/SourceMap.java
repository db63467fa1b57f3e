package org.dvalin.reader.classfile;

import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The default stratum of a class's source map (JSR 45). Kotlin assigns inline functions line numbers past the end of
 * the calling file, and maps them to their original positions here.
 */
final class SourceMap {
    private static final Pattern FILE = Pattern.compile("(\\+ )?(\\d{1,9}) (.+)");
    private static final Pattern LINES =
            Pattern.compile("(\\d{1,9})(?:#(\\d{1,9}))?(?:,(\\d{1,9}))?:(\\d{1,9})(?:,(\\d{1,9}))?");

    private final Map<Integer, String> files = new HashMap<>();
    private final NavigableMap<Integer, LineInfo> lineInfos = new TreeMap<>();

    /** A source position; {@code file} is null if unknown. */
    record Position(@Nullable String file, int line) {
        boolean isIn(@Nullable String source) {
            return Objects.equals(file, source);
        }
    }

    /** Maps {@code count} input lines, starting at {@code first}, to {@code increment} output lines each. */
    private record LineInfo(int file, int first, int count, int increment) {}

    private SourceMap() {}

    /**
     * {@code SourceDebugExtension} may contain any text (JVMS 4.7.11); text that is not an SMAP yields an empty map.
     */
    static SourceMap parse(@Nullable String text) {
        SourceMap map = new SourceMap();
        if (text != null && text.startsWith("SMAP")) {
            map.parseLines(text.lines().skip(2).map(String::strip).iterator());
        }
        return map;
    }

    private void parseLines(Iterator<String> lines) {
        String stratum = "*S " + (lines.hasNext() ? lines.next() : "");
        boolean inStratum = false;
        String section = "";
        int file = 0;
        while (lines.hasNext()) {
            String line = lines.next();
            Matcher entry = (section.equals("*F") ? FILE : LINES).matcher(line);
            if (line.startsWith("*")) {
                inStratum = line.startsWith("*S") ? line.equals(stratum) : inStratum;
                section = inStratum ? line : "";
            } else if (section.equals("*F") && entry.matches()) {
                // Kotlin specifies a class's path, so only its directory is used.
                String path = entry.group(1) != null && lines.hasNext() ? lines.next() : "";
                files.put(parseGroup(entry, 2, 0), path.substring(0, path.lastIndexOf('/') + 1) + entry.group(3));
            } else if (section.equals("*L") && entry.matches()) {
                file = parseGroup(entry, 2, file);
                LineInfo lineInfo =
                        new LineInfo(file, parseGroup(entry, 1, 0), parseGroup(entry, 3, 1), parseGroup(entry, 5, 1));
                lineInfos.putIfAbsent(parseGroup(entry, 4, 0), lineInfo);
            }
        }
    }

    private static int parseGroup(Matcher entry, int group, int defaultValue) {
        return entry.group(group) == null ? defaultValue : Integer.parseInt(entry.group(group));
    }

    /** Maps a line number of the class, whose source file is {@code source}, to its original position. */
    Position mapLine(@Nullable String source, int line) {
        Map.Entry<Integer, LineInfo> entry = lineInfos.floorEntry(line);
        if (entry == null) {
            return new Position(source, line);
        }
        LineInfo lineInfo = entry.getValue();
        int distance = line - entry.getKey();
        String file = files.get(lineInfo.file);
        if (file == null || distance >= (long) lineInfo.count * lineInfo.increment) {
            return new Position(source, line);
        }
        // Kotlin marks code that has no line as line 1 of a file that does not exist.
        if (file.equals("kotlin/jvm/internal/fake.kt")) {
            return new Position(source, 0);
        }
        boolean isSameFile = source != null && (source.equals(file) || source.endsWith("/" + file));
        return new Position(isSameFile ? source : file, lineInfo.first + distance / lineInfo.increment);
    }
}
