package org.dvalin.reader.names;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads the operators and expressions of the Itanium C++ ABI (5.1.3, 5.1.6), as far as signatures commonly use them. */
final class ItaniumExpressionParser {
    private static final int POSTFIX = 1;
    private static final int UNARY = 2;
    private static final int CONDITIONAL = 14;
    private static final int COMMA = 16;
    /** The mangled code and the symbol of each operator, by precedence. */
    private static final String[] OPERATORS_BY_PRECEDENCE = {
        "nw:new na:new[] dl:delete da:delete[] aw:co_await",
        "cl:() ix:[] pt:-> dt:.",
        "ps:+ ng:- ad:& de:* co:~ nt:! pp:++ mm:--",
        "pm:->* ds:.*",
        "ml:* dv:/ rm:%",
        "pl:+ mi:-",
        "ls:<< rs:>>",
        "ss:<=>",
        "lt:< gt:> le:<= ge:>=",
        "eq:== ne:!=",
        "an:&",
        "eo:^ or:|",
        "aa:&&",
        "oo:||",
        "qu:?",
        "aS:= pL:+= mI:-= mL:*= dV:/= rM:%= aN:&= oR:|= eO:^= lS:<<= rS:>>=",
        "cm:,"
    };

    private static final Map<String, Operator> OPERATORS = new HashMap<>();
    private static final Map<String, String> CASTS =
            Map.of("sc", "static_cast", "dc", "dynamic_cast", "rc", "reinterpret_cast", "cc", "const_cast");
    private static final String INTEGER_CODES = "ijlmxy";
    private static final String[] INTEGER_SUFFIXES = {"", "u", "l", "ul", "ll", "ull"};

    static {
        for (int level = 0; level < OPERATORS_BY_PRECEDENCE.length; level++) {
            for (String entry : OPERATORS_BY_PRECEDENCE[level].split(" ", -1)) {
                OPERATORS.put(entry.substring(0, 2), new Operator(entry.substring(3), level));
            }
        }
    }

    private record Operator(String symbol, int precedence) {}

    private final MangledNameCursor in;
    private final ItaniumNameParser names;
    private final ItaniumTypeParser types;

    ItaniumExpressionParser(MangledNameCursor in, ItaniumNameParser names, ItaniumTypeParser types) {
        this.in = in;
        this.names = names;
        this.types = types;
    }

    Node parseOperatorName() {
        if (in.consume("cv")) {
            return Node.of("operator ", types.parseConversionType());
        } else if (in.consume("li")) {
            return Node.of("operator\"\" ", names.parseSourceName());
        }
        Operator operator = requireOperator(in.readCharacters(2));
        return Node.of(operator.precedence() == 0 ? "operator " : "operator", operator.symbol());
    }

    private static Operator requireOperator(String code) {
        Operator operator = OPERATORS.get(code);
        if (operator == null) {
            throw new MangledNameCursor.DemangleException();
        }
        return operator;
    }

    Node parseExpression() {
        in.enterRecursion();
        if (in.consume('L')) {
            Node literal = in.consume("_Z") ? names.parseEncoding(false) : parseLiteral();
            in.expect('E');
            return in.leaveRecursion(literal);
        } else if (in.peek(0) == 'T') {
            return in.leaveRecursion(types.parseDependentPrefix());
        }
        return in.leaveRecursion(
                in.isAtDigit() || in.consume("on") ? parseSimpleName() : parseExpressionByCode(in.readCharacters(2)));
    }

    private Node parseLiteral() {
        if (in.consume("b0") || in.consume("b1")) {
            return Node.of(in.text.charAt(in.position - 1) == '1' ? "true" : "false");
        } else if (in.consume("Dn")) {
            in.consume('0');
            return Node.of("nullptr");
        }
        int integer = INTEGER_CODES.indexOf(in.peek(0));
        Node type = types.parseType();
        String value = (in.consume('n') ? "-" : "") + in.readDigits();
        return integer >= 0 ? Node.of(value, INTEGER_SUFFIXES[integer]) : Node.of("(", type, ")", value);
    }

    private Node parseExpressionByCode(String code) {
        return switch (code) {
            case "fp" -> {
                types.parseQualifiers();
                String number = in.readDigits();
                yield Node.of(in.next() == 'T' ? "this" : "fp" + number);
            }
            case "sr" -> parseUnresolvedName();
            case "gs" -> Node.of("::", parseExpression());
            case "sp" -> new Node.Expansion(parseExpression());
            case "sZ" -> Node.of("sizeof...(", new Node.Expansion(parseExpression()), ")");
            case "st", "at" -> Node.of(code.equals("st") ? "sizeof (" : "alignof (", types.parseType(), ")");
            case "sz", "az" -> Node.of(code.equals("sz") ? "sizeof (" : "alignof (", parseExpression(), ")");
            case "nx" -> Node.of("noexcept (", parseExpression(), ")");
            case "cl" -> Node.of(parseOperand(POSTFIX), "(", parseExpressionList(), ")");
            case "cv" ->
                Node.of("(", types.parseType(), ")(", in.consume('_') ? parseExpressionList() : parseExpression(), ")");
            case "tl" -> Node.of(types.parseType(), "{", parseExpressionList(), "}");
            case "il" -> Node.of("{", parseExpressionList(), "}");
            case "ix" -> Node.of(parseOperand(POSTFIX), "[", parseExpression(), "]");
            case "sc", "dc", "rc", "cc" ->
                Node.of(CASTS.getOrDefault(code, ""), "<", types.parseType(), ">(", parseExpression(), ")");
            case "qu" ->
                new Node.Operation(
                        Node.of(parseOperand(CONDITIONAL - 1), " ? ", parseExpression(), " : ", parseExpression()),
                        CONDITIONAL);
            default -> parseOperation(requireOperator(code));
        };
    }

    private Node parseOperation(Operator operator) {
        String symbol = operator.symbol();
        int level = operator.precedence();
        MangledNameCursor.require(level != 0);
        if (level == UNARY) {
            boolean postfix = symbol.length() == 2 && !in.consume('_');
            return new Node.Operation(
                    postfix ? Node.of(parseOperand(POSTFIX), symbol) : Node.of(symbol, parseOperand(POSTFIX)), level);
        }
        String spaced = level <= UNARY + 1 ? symbol : level == COMMA ? ", " : " " + symbol + " ";
        Node text = Node.of(parseOperand(level), spaced, parseOperand(level - 1));
        // Without parentheses, these operators would terminate a template argument list.
        return symbol.equals(">") || symbol.equals(">>") ? Node.of("(", text, ")") : new Node.Operation(text, level);
    }

    private Node parseOperand(int maxPrecedence) {
        Node operand = parseExpression();
        return operand instanceof Node.Operation operation && operation.precedence() > maxPrecedence
                ? Node.of("(", operand, ")")
                : operand;
    }

    private Node parseExpressionList() {
        List<Node> items = new ArrayList<>();
        while (!in.consume('E')) {
            items.add(parseExpression());
        }
        return new Node.CommaList(items);
    }

    /** A name in a scope that depends on template parameters. */
    private Node parseUnresolvedName() {
        boolean isNested = !names.scopesAreTypes && in.consume('N');
        boolean hasLevels = isNested || (!names.scopesAreTypes && in.isAtDigit());
        Node scope = hasLevels && !isNested ? parseSimpleName() : types.parseType();
        Node start = scope instanceof Node.Template template ? template.name() : scope;
        MangledNameCursor.require(!isNested || !(start instanceof Node.Text || start instanceof Node.Nested));
        while (hasLevels && !in.consume('E')) {
            scope = new Node.Nested(scope, parseSimpleName());
        }
        in.consume("on");
        return new Node.Nested(scope, parseSimpleName());
    }

    private Node parseSimpleName() {
        Node name = names.parseUnqualifiedName(null);
        return in.peek(0) == 'I' ? types.parseTemplate(name, false) : name;
    }
}
