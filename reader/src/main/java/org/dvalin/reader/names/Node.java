package org.dvalin.reader.names;

import java.util.List;

/** A part of a demangled C++ name. {@link NodePrinter} turns it into text. */
sealed interface Node {
    Node EMPTY = new Text("");

    record Text(String text) implements Node {}

    /** Parts that are printed one after the other. */
    record Sequence(List<Node> parts) implements Node {}

    /** A comma-separated list, which omits parts that print as empty. */
    record CommaList(List<Node> parts) implements Node {}

    record Nested(Node owner, Node name) implements Node {}

    record Template(Node name, List<Node> arguments) implements Node {}

    record Tagged(Node name, String tag) implements Node {}

    /** A pointer, reference or pointer to member, with its declarator symbol. */
    record Pointer(Node target, Node symbol) implements Node {}

    record Qualified(Node type, String qualifiers) implements Node {}

    record Array(Node element, Node size) implements Node {}

    /** A function or, with an empty name, its type. */
    record Function(Node result, Node name, List<Node> parameters, Node qualifiers) implements Node {}

    /** A template parameter, which a conversion operator uses before its argument is known. */
    record Parameter(List<Node> arguments, int index) implements Node {}

    /** The arguments of a variadic template parameter. */
    record Pack(List<Node> elements) implements Node {}

    /** A pattern that is repeated for each element of the packs in it. */
    record Expansion(Node pattern) implements Node {}

    /** An expression with an operator. A higher precedence binds more loosely. */
    record Operation(Node text, int precedence) implements Node {}

    /** A sequence of nodes and strings. */
    static Node of(Object... parts) {
        Node[] nodes = new Node[parts.length];
        for (int i = 0; i < parts.length; i++) {
            nodes[i] = parts[i] instanceof Node node ? node : new Text((String) parts[i]);
        }
        return nodes.length == 1 ? nodes[0] : new Sequence(List.of(nodes));
    }
}
