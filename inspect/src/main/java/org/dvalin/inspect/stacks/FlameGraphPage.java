package org.dvalin.inspect.stacks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.dvalin.inspect.stacks.CallTree.Node;

/** Fills the page's data block with JSON. The page's script inserts names only as text. */
final class FlameGraphPage {
    private static final String PLACEHOLDER = "{{profile}}";

    private FlameGraphPage() {}

    static void write(List<Node> nodes, String title, String unit, Writer out) throws IOException {
        String page;
        try (InputStream in = Objects.requireNonNull(FlameGraphPage.class.getResourceAsStream("flame-graph.html"))) {
            page = new String(in.readAllBytes(), UTF_8);
        }
        int placeholderIndex = page.indexOf(PLACEHOLDER);
        out.write(page, 0, placeholderIndex);
        out.write("{\"title\":" + quote(title) + ",\"unit\":" + quote(unit) + ",\"nodes\":[");
        Map<String, Integer> names = new LinkedHashMap<>();
        for (Node node : nodes) {
            int name = names.computeIfAbsent(node.name, key -> names.size());
            out.write((node.depth == 0 ? "" : ",") + node.depth + "," + name + "," + node.total + ","
                    + node.kind.ordinal());
        }
        out.write("],\"names\":[");
        for (Map.Entry<String, Integer> name : names.entrySet()) {
            out.write((name.getValue() == 0 ? "" : ",\n") + quote(name.getKey()));
        }
        out.write("]}" + page.substring(placeholderIndex + PLACEHOLDER.length()));
    }

    /** Returns a JSON string with {@code <} escaped, so that a name cannot close the script element. */
    private static String quote(String text) {
        StringBuilder json = new StringBuilder("\"");
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (Character.isISOControl(c) || c == '"' || c == '\\' || c == '<') {
                json.append("\\u").append(HexFormat.of().toHexDigits(c));
            } else {
                json.append(c);
            }
        }
        return json.append('"').toString();
    }
}
