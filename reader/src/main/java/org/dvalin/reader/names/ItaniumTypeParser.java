package org.dvalin.reader.names;

import java.util.ArrayList;
import java.util.List;

/** Reads the types, template arguments and substitutions of the Itanium C++ ABI (5.1.5, 5.1.10). */
final class ItaniumTypeParser {
    private static final String BUILTIN_CODES = "vwbcahstijlmxynofdegz";
    private static final String[] BUILTINS = ("void,wchar_t,bool,char,signed char,unsigned char,short,unsigned short,"
                    + "int,unsigned int,long,unsigned long,long long,unsigned long long,__int128,unsigned __int128,"
                    + "float,double,long double,__float128,...")
            .split(",", -1);
    private static final String EXTENDED_CODES = "defhisuacn";
    private static final String[] EXTENDED =
            "decimal64,decimal128,decimal32,half,char32_t,char16_t,char8_t,auto,decltype(auto),std::nullptr_t"
                    .split(",", -1);
    private static final String STANDARD_CODES = "absiod";
    private static final String[] STANDARD = {"allocator", "basic_string", "string", "istream", "ostream", "iostream"};

    final ItaniumExpressionParser expressions;
    /** The template arguments of the function that is being read. */
    List<Node> arguments = new ArrayList<>();

    private final MangledNameCursor in;
    private final ItaniumNameParser names;
    private final List<Node> substitutions = new ArrayList<>();
    private boolean inLambda;
    private boolean inConversion;

    ItaniumTypeParser(MangledNameCursor in, ItaniumNameParser names) {
        this.in = in;
        this.names = names;
        expressions = new ItaniumExpressionParser(in, names, this);
    }

    Node addSubstitution(Node node) {
        substitutions.add(node);
        return node;
    }

    Node parseType() {
        int builtin = BUILTIN_CODES.indexOf(in.peek(0));
        int extended = in.peek(0) == 'D' ? EXTENDED_CODES.indexOf(in.peek(1)) : -1;
        if (builtin >= 0 || extended >= 0) {
            in.position += builtin >= 0 ? 1 : 2;
            return new Node.Text(builtin >= 0 ? BUILTINS[builtin] : EXTENDED[extended]);
        } else if (in.consume("DF")) {
            String bits = in.readDigits();
            return Node.of(in.next() == 'b' ? "std::bfloat16_t" : "_Float" + bits);
        }
        in.enterRecursion();
        if (in.peek(0) == 'S' && in.peek(1) != 't') {
            Node substituted = parseSubstitution(false);
            return in.leaveRecursion(
                    in.peek(0) == 'I' && !inConversion
                            ? addSubstitution(parseTemplate(substituted, false))
                            : substituted);
        }
        return in.leaveRecursion(addSubstitution(parseCompoundType()));
    }

    private Node parseCompoundType() {
        if (in.isAtAnyOf("rVKF") || (in.peek(0) == 'D' && in.peek(1) == 'o')) {
            String qualifiers = parseQualifiers() + (in.consume("Do") ? " noexcept" : "");
            return in.consume('F') ? parseFunctionType(qualifiers) : new Node.Qualified(parseType(), qualifiers);
        } else if (in.consume("Dp")) {
            return new Node.Expansion(parseType());
        } else if (in.consume("Dv")) {
            Node size = parseDimension();
            return Node.of(parseType(), " vector[", size, "]");
        } else if (in.isAtAnyOf("TD")) {
            Node prefix = parseDependentPrefix();
            return in.peek(0) == 'I' && !inConversion ? parseTemplate(addSubstitution(prefix), false) : prefix;
        } else if (!in.isAtAnyOf("PROCGAMu")) {
            MangledNameCursor.require(in.isAtDigit() || in.isAtAnyOf("NZSUL"));
            return names.parseName(false);
        }
        return switch (in.next()) {
            case 'P' -> new Node.Pointer(parseType(), new Node.Text("*"));
            case 'R' -> new Node.Pointer(parseType(), new Node.Text("&"));
            case 'O' -> new Node.Pointer(parseType(), new Node.Text("&&"));
            case 'C' -> Node.of(parseType(), " complex");
            case 'G' -> Node.of(parseType(), " imaginary");
            case 'A' -> {
                Node size = parseDimension();
                yield new Node.Array(parseType(), size);
            }
            case 'M' -> {
                Node owner = parseType();
                yield new Node.Pointer(parseType(), Node.of(owner, "::*"));
            }
            default -> {
                Node name = names.parseSourceName();
                yield in.consume('I') ? Node.of(name, "(", new Node.CommaList(parseArgumentList()), ")") : name;
            }
        };
    }

    private Node parseDimension() {
        Node size = in.isAtDigit() || in.peek(0) == '_' ? Node.of(in.readDigits()) : expressions.parseExpression();
        in.expect('_');
        return size;
    }

    private Node parseFunctionType(String qualifiers) {
        in.consume('Y');
        Node result = parseType();
        List<Node> parameters = parseParameters();
        String reference = in.consume('R') ? " &" : in.consume('O') ? " &&" : "";
        in.expect('E');
        return new Node.Function(result, Node.EMPTY, parameters, Node.of(qualifiers, reference));
    }

    List<Node> parseParameters() {
        List<Node> parameters = new ArrayList<>();
        if (!in.consume('v')) {
            while (!in.isAtAnyOf("\0E.") && !(in.isAtAnyOf("RO") && in.peek(1) == 'E')) {
                parameters.add(parseType());
            }
        }
        return parameters;
    }

    List<Node> parseLambdaParameters() {
        boolean outer = inLambda;
        inLambda = true;
        List<Node> parameters = parseParameters();
        inLambda = outer;
        return parameters;
    }

    /** Template arguments after this type belong to the operator. */
    Node parseConversionType() {
        boolean outer = inConversion;
        inConversion = true;
        Node type = parseType();
        inConversion = outer;
        return type;
    }

    String parseQualifiers() {
        String restrict = in.consume('r') ? " restrict" : "";
        String isVolatile = in.consume('V') ? " volatile" : "";
        return (in.consume('K') ? " const" : "") + isVolatile + restrict;
    }

    /** A template parameter or a {@code decltype}. */
    Node parseDependentPrefix() {
        if (in.consume("Dt") || in.consume("DT")) {
            Node expression = expressions.parseExpression();
            in.expect('E');
            return Node.of("decltype(", expression, ")");
        }
        in.expect('T');
        int index = in.isAtDigit() ? in.readDecimal() + 1 : 0;
        in.expect('_');
        return inLambda ? Node.of("auto") : new Node.Parameter(arguments, index);
    }

    Node parseTemplate(Node name, boolean isFunctionName) {
        in.expect('I');
        List<Node> parsedArguments = parseArgumentList();
        if (isFunctionName) {
            // Parameters in an outer class's arguments keep their binding. Those of a conversion operator are bound
            // here.
            arguments = arguments.isEmpty() ? arguments : new ArrayList<>();
            arguments.addAll(parsedArguments);
        }
        return new Node.Template(name, parsedArguments);
    }

    List<Node> parseArgumentList() {
        in.enterRecursion();
        List<Node> list = new ArrayList<>();
        while (!in.consume('E')) {
            list.add(parseArgument());
        }
        return in.leaveRecursion(list);
    }

    private Node parseArgument() {
        // Clang emits a parameter declaration before an argument whose kind the template does not determine.
        if (in.consume("Tn") || in.consume("TpTn")) {
            parseType();
        } else if (in.consume("Tk")) {
            names.parseName(false);
        } else if (!in.consume("Ty")) {
            in.consume("TpTy");
        }
        if (in.consume('X')) {
            Node expression = expressions.parseExpression();
            in.expect('E');
            return expression;
        } else if (in.consume('J') || in.consume('I')) {
            return new Node.Pack(parseArgumentList());
        }
        return in.peek(0) == 'L' ? expressions.parseExpression() : parseType();
    }

    Node parseSubstitution(boolean isPrefix) {
        in.expect('S');
        int standard = STANDARD_CODES.indexOf(in.peek(0));
        if (standard >= 0) {
            in.position++;
            String name = STANDARD[standard];
            boolean constructs = isPrefix && in.isAtAnyOf("CD") && standard >= 2;
            Node type = new Node.Nested(Node.of("std"), Node.of(constructs ? "basic_" + name : name));
            String rest = name.equals("string") ? ", std::allocator<char>" : "";
            return constructs ? new Node.Template(type, List.of(Node.of("char, std::char_traits<char>", rest))) : type;
        }
        int index = 0;
        if (!in.consume('_')) {
            for (char digit = in.next(); digit != '_'; digit = in.next()) {
                MangledNameCursor.require(index <= substitutions.size() && Character.digit(digit, 36) >= 0);
                index = 36 * index + Character.digit(digit, 36);
            }
            index++;
        }
        MangledNameCursor.require(index < substitutions.size());
        return substitutions.get(index);
    }
}
