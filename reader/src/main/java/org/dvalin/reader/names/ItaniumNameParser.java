package org.dvalin.reader.names;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the names of the Itanium C++ ABI (5.1), and GraalVM's variant with a return type after {@code J}. */
final class ItaniumNameParser {
    private static final Node STD = Node.of("std");
    private static final Map<String, String> SPECIAL_TYPE_PREFIXES =
            Map.of("TV", "vtable for ", "TT", "VTT for ", "TI", "typeinfo for ", "TS", "typeinfo name for ");
    private static final Map<String, String> SPECIAL_NAME_PREFIXES = Map.of(
            "GV", "guard variable for ",
            "TH", "thread-local initialization routine for ",
            "TW", "thread-local wrapper routine for ",
            "GTt", "transaction clone for ");

    /** In an expression, gcc mangles a name's scope as a type, which numbers the substitutions differently. */
    final boolean scopesAreTypes;

    private final MangledNameCursor in;
    private final ItaniumTypeParser types;

    /** Properties of the function's type, set by the most recently parsed name. */
    private String qualifiers = "";

    private boolean hasReturnType;
    private boolean isSpecialMember;
    /** The name of the whole symbol, once it has been read. */
    private @Nullable Node topLevelName;

    private ItaniumNameParser(String text, boolean scopesAreTypes) {
        this.scopesAreTypes = scopesAreTypes;
        in = new MangledNameCursor(text, "_Z".length());
        types = new ItaniumTypeParser(in, this);
    }

    /** @param allowPartial whether to return only the name if the parameters cannot be parsed */
    static FunctionName.@Nullable Demangled demangle(String text, boolean allowPartial) {
        FunctionName.Demangled standard = demangle(new ItaniumNameParser(text, false), false);
        return standard != null ? standard : demangle(new ItaniumNameParser(text, true), allowPartial);
    }

    private static FunctionName.@Nullable Demangled demangle(ItaniumNameParser parser, boolean allowPartial) {
        try {
            return parser.printDemangled(parser.parseSymbol());
        } catch (MangledNameCursor.DemangleException e) {
            try {
                return allowPartial && parser.topLevelName != null ? parser.printDemangled(parser.topLevelName) : null;
            } catch (MangledNameCursor.DemangleException again) {
                return null;
            }
        }
    }

    private FunctionName.Demangled printDemangled(Node symbol) {
        MangledNameCursor limits = new MangledNameCursor("", 0);
        Node name = topLevelName == null ? symbol : topLevelName;
        Node nonTemplateName = name instanceof Node.Template template ? template.name() : name;
        return new FunctionName.Demangled(
                NodePrinter.print(symbol, limits),
                NodePrinter.print(name, limits),
                nonTemplateName instanceof Node.Nested nested ? NodePrinter.print(nested.owner(), limits) : "");
    }

    private Node parseSymbol() {
        Node encoding = parseEncoding(true);
        String suffix = in.text.substring(in.position);
        MangledNameCursor.require(suffix.isEmpty() || suffix.startsWith("."));
        return suffix.isEmpty() ? encoding : Node.of(encoding, " (", suffix, ")");
    }

    Node parseEncoding(boolean isTopLevel) {
        in.enterRecursion();
        List<Node> outerArguments = types.arguments;
        types.arguments = new ArrayList<>();
        Node encoding = in.isAtAnyOf("GT") ? parseSpecialName() : parseFunction(isTopLevel);
        types.arguments = outerArguments;
        return in.leaveRecursion(encoding);
    }

    private Node parseFunction(boolean isTopLevel) {
        Node name = parseName(true);
        topLevelName = isTopLevel ? name : topLevelName;
        if (in.isAtAnyOf("\0E.")) {
            return name;
        }
        Node trailingQualifiers = Node.of(qualifiers);
        Node result = hasReturnType ? types.parseType() : Node.EMPTY;
        if (in.consume('J')) {
            // Omitting the return type makes GraalVM's and dvalin's manglings of a Java method demangle identically.
            types.parseType();
        }
        return new Node.Function(result, name, types.parseParameters(), trailingQualifiers);
    }

    private Node parseSpecialName() {
        for (Map.Entry<String, String> kind : SPECIAL_TYPE_PREFIXES.entrySet()) {
            if (in.consume(kind.getKey())) {
                return Node.of(kind.getValue(), types.parseType());
            }
        }
        for (Map.Entry<String, String> kind : SPECIAL_NAME_PREFIXES.entrySet()) {
            if (in.consume(kind.getKey())) {
                return Node.of(kind.getValue(), parseEncoding(false));
            }
        }
        in.expect('T');
        boolean covariant = in.consume('c');
        String kind = covariant ? "covariant return" : in.peek(0) == 'v' ? "virtual" : "non-virtual";
        for (int adjustments = covariant ? 2 : 1; adjustments > 0; adjustments--) {
            MangledNameCursor.require(in.isAtAnyOf("hv"));
            for (int offsets = in.next() == 'v' ? 2 : 1; offsets > 0; offsets--) {
                in.consume('n');
                in.readDigits();
                in.expect('_');
            }
        }
        return Node.of(kind, " thunk to ", parseEncoding(false));
    }

    /** @param isFunctionName whether this names the function, so that template parameters refer to its arguments */
    Node parseName(boolean isFunctionName) {
        in.enterRecursion();
        if (in.consume('N')) {
            return in.leaveRecursion(parseNestedName(isFunctionName));
        } else if (in.consume('Z')) {
            return in.leaveRecursion(parseLocalName(isFunctionName));
        }
        boolean substituted = in.peek(0) == 'S' && in.peek(1) != 't';
        Node name = substituted ? types.parseSubstitution(false) : parseUnqualifiedName(in.consume("St") ? STD : null);
        boolean special = isSpecialMember;
        boolean isTemplate = in.peek(0) == 'I';
        if (isTemplate) {
            name = types.parseTemplate(substituted ? name : types.addSubstitution(name), isFunctionName);
        }
        qualifiers = "";
        hasReturnType = isTemplate && (substituted || !special);
        return in.leaveRecursion(name);
    }

    private Node parseNestedName(boolean isFunctionName) {
        String trailingQualifiers = types.parseQualifiers() + (in.consume('R') ? " &" : in.consume('O') ? " &&" : "");
        Node name = null;
        boolean special = false;
        boolean isTemplate = false;
        while (!in.consume('E')) {
            isTemplate = in.peek(0) == 'I';
            if (name == null && in.peek(0) == 'S') {
                name = in.consume("St") ? STD : types.parseSubstitution(true);
                continue;
            } else if (name == null && (in.peek(0) == 'T' || in.peek(0) == 'D')) {
                name = types.parseDependentPrefix();
            } else if (name != null && isTemplate) {
                name = types.parseTemplate(name, isFunctionName);
            } else {
                name = parseUnqualifiedName(name);
                special = isSpecialMember;
            }
            in.consume('M');
            if (in.peek(0) != 'E') {
                types.addSubstitution(name);
            }
        }
        if (name == null) {
            throw new MangledNameCursor.DemangleException();
        }
        qualifiers = trailingQualifiers;
        hasReturnType = isTemplate && !special;
        return name;
    }

    private Node parseLocalName(boolean isFunctionName) {
        Node function = parseEncoding(false);
        in.expect('E');
        if (in.consume('d')) {
            in.readDigits();
            in.expect('_');
        }
        Node entity = in.consume('s') ? Node.of("string literal") : parseName(isFunctionName);
        if (in.consume("__")) {
            in.readDigits();
            in.expect('_');
        } else if (in.peek(0) == '_' && Character.isDigit(in.peek(1))) {
            in.position += 2;
        }
        return new Node.Nested(function, entity);
    }

    Node parseUnqualifiedName(@Nullable Node owner) {
        in.consume('L');
        boolean special = in.isAtAnyOf("CD") || in.text.startsWith("cv", in.position);
        Node name;
        if (in.isAtDigit()) {
            name = parseSourceName();
        } else if (in.consume('U')) {
            name = parseUnnamedType();
        } else if (owner != null && in.isAtAnyOf("CD")) {
            name = Node.of(in.next() == 'D' ? "~" : "", getConstructorName(owner));
            boolean inherited = in.consume('I');
            in.next();
            if (inherited) {
                parseName(false);
            }
        } else {
            name = types.expressions.parseOperatorName();
        }
        while (in.consume('B')) {
            name = new Node.Tagged(name, in.readCharacters(in.readDecimal()));
        }
        isSpecialMember = special;
        return owner == null ? name : new Node.Nested(owner, name);
    }

    Node parseSourceName() {
        String text = in.readCharacters(in.readDecimal());
        return new Node.Text(text.startsWith("_GLOBAL__N") ? "(anonymous namespace)" : text);
    }

    private Node parseUnnamedType() {
        Node kind = Node.of("'unnamed");
        Node signature = Node.EMPTY;
        if (!in.consume('t')) {
            in.expect('l');
            kind = Node.of("'lambda");
            signature = Node.of("(", new Node.CommaList(types.parseLambdaParameters()), ")");
            in.expect('E');
        }
        String number = in.readDigits();
        in.expect('_');
        return Node.of(kind, number, "'", signature);
    }

    /** The name that the constructors of a class have. */
    private static Node getConstructorName(Node owner) {
        Node name = owner;
        while (true) {
            if (name instanceof Node.Nested nested) {
                name = nested.name();
            } else if (name instanceof Node.Template template) {
                name = template.name();
            } else if (name instanceof Node.Tagged tagged) {
                name = tagged.name();
            } else {
                return name instanceof Node.Text ? name : Node.EMPTY;
            }
        }
    }
}
