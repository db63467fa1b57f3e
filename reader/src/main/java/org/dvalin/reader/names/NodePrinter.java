package org.dvalin.reader.names;

import java.util.List;

/**
 * Prints C++ names in LLVM's layout. A declarator wraps around what it declares, so a type has a left part and a
 * right part: {@code void (*} and {@code )(int)}.
 */
final class NodePrinter {
    private static final int NO_PACK = -1;
    private static final Node LVALUE = new Node.Text("&");
    private static final Node RVALUE = new Node.Text("&&");

    private final MangledNameCursor limits;
    private final StringBuilder out = new StringBuilder();
    /** The current element index of the innermost pack expansion, and the size of its pack. */
    private int packIndex = NO_PACK;

    private int packSize = NO_PACK;

    private NodePrinter(MangledNameCursor limits) {
        this.limits = limits;
    }

    static String print(Node node, MangledNameCursor limits) {
        NodePrinter printer = new NodePrinter(limits);
        printer.printNode(node);
        return printer.out.toString();
    }

    private void printNode(Node node) {
        printLeft(node);
        printRight(node);
    }

    /** Returns the argument that a template parameter is currently bound to. */
    private Node resolveParameter(Node node) {
        if (!(node instanceof Node.Parameter parameter)) {
            return node;
        }
        limits.enterRecursion();
        MangledNameCursor.require(parameter.index() < parameter.arguments().size());
        Node argument = parameter.arguments().get(parameter.index());
        if (argument instanceof Node.Pack pack) {
            packSize = packSize == NO_PACK ? pack.elements().size() : packSize;
            int index = Math.max(0, packIndex);
            argument = index < pack.elements().size() ? pack.elements().get(index) : Node.EMPTY;
        }
        return limits.leaveRecursion(resolveParameter(argument));
    }

    /** A reference to a reference is one reference, and an rvalue only if both are. */
    private Node.Pointer collapseReferences(Node.Pointer outer) {
        if (isReference(outer)
                && resolveParameter(outer.target()) instanceof Node.Pointer inner
                && isReference(inner)) {
            limits.enterRecursion();
            Node symbol = outer.symbol().equals(RVALUE) ? inner.symbol() : LVALUE;
            return limits.leaveRecursion(collapseReferences(new Node.Pointer(inner.target(), symbol)));
        }
        return outer;
    }

    private static boolean isReference(Node.Pointer pointer) {
        return pointer.symbol() instanceof Node.Text symbol && symbol.text().startsWith("&");
    }

    private Node stripQualifiers(Node node) {
        Node type = resolveParameter(node);
        limits.enterRecursion();
        return limits.leaveRecursion(
                type instanceof Node.Qualified qualified ? stripQualifiers(qualified.type()) : type);
    }

    private boolean hasRightPart(Node node) {
        Node type = stripQualifiers(node);
        limits.enterRecursion();
        return limits.leaveRecursion(
                type instanceof Node.Pointer pointer ? hasRightPart(pointer.target()) : needsParentheses(type));
    }

    private static boolean needsParentheses(Node type) {
        return type instanceof Node.Array || type instanceof Node.Function;
    }

    private void printLeft(Node unresolved) {
        Node node = resolveParameter(unresolved);
        limits.enterRecursion();
        if (node instanceof Node.Text text) {
            out.append(text.text());
        } else if (node instanceof Node.Nested nested) {
            printNode(nested.owner());
            out.append("::");
            printNode(nested.name());
        } else if (node instanceof Node.Pointer pointer) {
            printPointerLeft(collapseReferences(pointer));
        } else if (node instanceof Node.Function function) {
            printLeft(function.result());
            boolean isType = function.name().equals(Node.EMPTY);
            out.append(function.result().equals(Node.EMPTY) || (!isType && hasRightPart(function.result())) ? "" : " ");
            printNode(function.name());
        } else if (node instanceof Node.Template template) {
            printNode(template.name());
            printCommaList("<", template.arguments(), ">");
        } else if (node instanceof Node.Qualified qualified) {
            printLeft(qualified.type());
            out.append(qualified.qualifiers());
        } else if (node instanceof Node.Sequence sequence) {
            sequence.parts().forEach(this::printNode);
        } else if (node instanceof Node.CommaList commas) {
            printCommaList("", commas.parts(), "");
        } else if (node instanceof Node.Pack pack) {
            printCommaList("", pack.elements(), "");
        } else if (node instanceof Node.Tagged tagged) {
            printNode(tagged.name());
            out.append("[abi:").append(tagged.tag()).append(']');
        } else if (node instanceof Node.Array array) {
            printLeft(array.element());
        } else if (node instanceof Node.Operation operation) {
            printNode(operation.text());
        } else if (node instanceof Node.Expansion expansion) {
            printPackExpansion(expansion.pattern());
        }
        MangledNameCursor.require(limits.leaveRecursion(out.length() <= MangledNameCursor.MAX_RESULT_LENGTH));
    }

    private void printPointerLeft(Node.Pointer pointer) {
        printLeft(pointer.target());
        Node target = stripQualifiers(pointer.target());
        boolean toMember = !(pointer.symbol() instanceof Node.Text);
        if (needsParentheses(target)) {
            out.append(target instanceof Node.Array && !toMember ? " (" : "(");
        } else if (toMember) {
            out.append(' ');
        }
        printNode(pointer.symbol());
    }

    private void printRight(Node unresolved) {
        Node node = resolveParameter(unresolved);
        limits.enterRecursion();
        if (node instanceof Node.Pointer pointer) {
            Node target = collapseReferences(pointer).target();
            out.append(needsParentheses(stripQualifiers(target)) ? ")" : "");
            printRight(target);
        } else if (node instanceof Node.Function function) {
            printCommaList("(", function.parameters(), ")");
            printRight(function.result());
            printNode(function.qualifiers());
        } else if (node instanceof Node.Qualified qualified) {
            printRight(qualified.type());
        } else if (node instanceof Node.Array array) {
            out.append(!out.isEmpty() && out.charAt(out.length() - 1) == ']' ? "[" : " [");
            printNode(array.size());
            out.append(']');
            printRight(array.element());
        }
        limits.leaveRecursion(node);
    }

    private void printCommaList(String open, List<Node> parts, String close) {
        int start = out.append(open).length();
        for (Node part : parts) {
            int before = out.length();
            int after = out.append(before == start ? "" : ", ").length();
            printNode(part);
            out.setLength(out.length() == after ? before : out.length());
        }
        out.append(close);
    }

    private void printPackExpansion(Node pattern) {
        int outerIndex = packIndex;
        int outerSize = packSize;
        int start = out.length();
        packIndex = 0;
        packSize = NO_PACK;
        printNode(pattern);
        if (packSize == NO_PACK) {
            out.append("...");
        } else if (packSize == 0) {
            out.setLength(start);
        }
        for (packIndex = 1; packIndex < packSize; packIndex++) {
            out.append(", ");
            printNode(pattern);
        }
        packIndex = outerIndex;
        packSize = outerSize;
    }
}
