package org.dvalin.unwind.binary;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.dvalin.formats.BadInputException;
import org.dvalin.reader.names.FunctionName;
import org.dvalin.unwind.capture.Mapping;
import org.dvalin.unwind.symbols.SourceFrame;

/**
 * perf's cached copy of {@code /proc/kallsyms}. It may be from another boot, which relocates the kernel as a whole but
 * each module independently, so only the kernel's own symbols are used.
 */
final class KernelSymbols implements Binary {
    private static final int NAME_COLUMN = 19;

    private final TreeMap<Long, String> names = new TreeMap<>();
    private final Map<String, Long> anchors = new HashMap<>();

    KernelSymbols(Path kallsyms) throws IOException {
        try (BufferedReader in = Files.newBufferedReader(kallsyms, ISO_8859_1)) {
            for (String line = in.readLine(); line != null; line = in.readLine()) {
                // Sixteen hex digits, a type letter and the name. A module's name follows after a tab.
                if (line.length() > NAME_COLUMN
                        && "tTwW".indexOf(line.charAt(NAME_COLUMN - 2)) >= 0
                        && line.indexOf('\t') < 0) {
                    long address = HexFormat.fromHexDigitsToLong(line, 0, NAME_COLUMN - 3);
                    String name = line.substring(NAME_COLUMN);
                    names.put(address, name);
                    if (name.equals("_text") || name.equals("_stext")) {
                        anchors.put("]" + name, address);
                    }
                }
            }
        } catch (IllegalArgumentException e) {
            throw new BadInputException(kallsyms, "not a list of kernel symbols");
        }
    }

    @Override
    public long computeBias(Mapping mapping) {
        Long anchor = anchors.get(mapping.path().substring(mapping.path().indexOf(']')));
        return anchor == null ? 0 : mapping.offset() - anchor;
    }

    @Override
    public List<SourceFrame> findFrames(long address) {
        Map.Entry<Long, String> symbol = names.floorEntry(address);
        return symbol == null || names.higherKey(address) == null
                ? List.of()
                : List.of(new SourceFrame(new FunctionName(symbol.getValue()), null, 0, 0, false));
    }
}
