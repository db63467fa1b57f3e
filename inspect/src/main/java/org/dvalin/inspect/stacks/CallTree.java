package org.dvalin.inspect.stacks;

import java.io.IOException;
import java.io.Writer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.dvalin.formats.ControlCharacters;
import org.dvalin.unwind.WalkEnd;
import org.dvalin.unwind.stacks.Frame;
import org.dvalin.unwind.stacks.Stack;

/**
 * Stacks merged from their roots: the thread's name, then its functions. An incomplete stack is placed under a node
 * that states the reason, so that its outermost frame is not mistaken for a root.
 */
public final class CallTree {
    /** The kind of a node, which determines its color. */
    enum Kind {
        THREAD,
        FUNCTION,
        INLINED,
        KERNEL,
        INCOMPLETE
    }

    static final class Node {
        final String name;
        final int depth;
        /** A function that is inlined in only some of its stacks counts as not inlined. */
        Kind kind;

        long total;
        long self;
        private Map<String, Node> children = Map.of();

        private Node(String name, int depth, Kind kind) {
            this.name = name;
            this.depth = depth;
            this.kind = kind;
        }

        private Node addChildSample(String childName, Kind childKind) {
            Node child = children.get(childName);
            if (child == null) {
                child = new Node(childName, depth + 1, childKind);
                children = children.isEmpty() ? new HashMap<>(2) : children;
                children.put(childName, child);
            } else if (child.kind == Kind.INLINED) {
                child.kind = childKind;
            }
            child.total++;
            return child;
        }
    }

    private final Node root = new Node("all", 0, Kind.THREAD);

    public void add(Stack stack) {
        root.total++;
        Node node = root.addChildSample(
                stack.threadName().isEmpty() ? "thread " + stack.threadId() : stack.threadName(), Kind.THREAD);
        if (stack.end() != WalkEnd.ROOT_REACHED) {
            node = node.addChildSample("[incomplete: " + stack.end() + "]", Kind.INCOMPLETE);
        }
        for (int i = stack.frames().size() - 1; i >= 0; i--) {
            Frame frame = stack.frames().get(i);
            Kind kind = frame.isInlined()
                    ? Kind.INLINED
                    : frame.binary().equals(Frame.KERNEL) ? Kind.KERNEL : Kind.FUNCTION;
            node = node.addChildSample(frame.name(), kind);
        }
        node.self++;
    }

    /** Returns the nodes in preorder, with children sorted by name. A stack can be too deep for recursion. */
    List<Node> listNodes() {
        List<Node> nodes = new ArrayList<>();
        Deque<Node> pending = new ArrayDeque<>(List.of(root));
        Comparator<Node> descendingByName = (a, b) -> b.name.compareTo(a.name);
        while (!pending.isEmpty()) {
            Node node = pending.pop();
            nodes.add(node);
            List<Node> children = new ArrayList<>(node.children.values());
            children.sort(descendingByName);
            children.forEach(pending::push);
        }
        return nodes;
    }

    /** Writes a line for each distinct stack: its names from the root, joined by semicolons, then its count. */
    public void writeFolded(Writer out) throws IOException {
        Map<String, String> folded = new HashMap<>();
        StringBuilder line = new StringBuilder();
        List<Integer> lengths = new ArrayList<>(List.of(0));
        List<Node> nodes = listNodes();
        for (Node node : nodes.subList(1, nodes.size())) {
            lengths.subList(node.depth, lengths.size()).clear();
            line.setLength(lengths.get(node.depth - 1));
            line.append(node.depth > 1 ? ";" : "");
            line.append(folded.computeIfAbsent(
                    node.name, name -> ControlCharacters.replaceAll(name).replace(';', ':')));
            lengths.add(line.length());
            if (node.self > 0) {
                out.append(line).append(' ').append(Long.toString(node.self)).append('\n');
            }
        }
    }

    /**
     * Writes a flame graph with zoom and search, as a self-contained page.
     *
     * @param unit the singular noun for one stack, such as {@code sample}
     */
    public void writeHtml(Writer out, String title, String unit) throws IOException {
        FlameGraphPage.write(listNodes(), title, unit, out);
    }
}
