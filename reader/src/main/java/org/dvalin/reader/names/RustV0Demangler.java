package org.dvalin.reader.names;

import java.math.BigInteger;
import java.net.IDN;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Demangles Rust's v0 scheme (RFC 2603), omitting crate hashes. */
final class RustV0Demangler {
    private static final String BASIC_CODES = "abcdefhijlmnostuvxyzp";
    private static final String[] BASIC =
            "i8 bool char f64 str f32 u8 isize usize i32 u32 i128 u128 i16 u16 () ... i64 u64 ! _".split(" ", -1);
    private static final String BASE_62 = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    private static final int PREFIX_LENGTH = "_R".length();
    private static final int MAX_LIFETIMES = 26;

    private final MangledNameCursor in;
    private long boundLifetimes;

    private RustV0Demangler(String name) {
        in = new MangledNameCursor(name, PREFIX_LENGTH);
    }

    static String demangle(String name) {
        return new RustV0Demangler(name).parsePath(true);
    }

    /** @param isValue whether generic arguments need {@code ::} before them */
    private String parsePath(boolean isValue) {
        in.enterRecursion();
        return checkLengthAndLeave(
                switch (in.next()) {
                    case 'C' -> {
                        parseOptionalNumber('s');
                        yield parseIdentifier();
                    }
                    case 'N' ->
                        formatNestedPath(in.next(), parsePath(isValue), parseOptionalNumber('s'), parseIdentifier());
                    case 'M' -> "<" + parseImplType() + ">";
                    case 'X' -> "<" + parseImplType() + " as " + parsePath(false) + ">";
                    case 'Y' -> "<" + parseType() + " as " + parsePath(false) + ">";
                    case 'I' ->
                        parsePath(isValue) + (isValue ? "::<" : "<")
                                + String.join(", ", parseList(this::parseGenericArgument)) + ">";
                    case 'B' -> parseBackReference(() -> parsePath(isValue));
                    default -> throw new MangledNameCursor.DemangleException();
                });
    }

    private static String formatNestedPath(char namespace, String owner, long number, String name) {
        if (Character.isLowerCase(namespace)) {
            return name.isEmpty() ? owner : owner + "::" + name;
        }
        String kind = namespace == 'C' ? "closure" : namespace == 'S' ? "shim" : String.valueOf(namespace);
        return owner + "::{" + kind + (name.isEmpty() ? "" : ":" + name) + "#" + number + "}";
    }

    private String parseImplType() {
        parseOptionalNumber('s');
        parsePath(false);
        return parseType();
    }

    private String parseGenericArgument() {
        return in.consume('L') ? formatLifetime(parseBase62Number()) : in.consume('K') ? parseConstant() : parseType();
    }

    private String parseType() {
        int basic = BASIC_CODES.indexOf(in.peek(0));
        if (basic < 0 && !in.isAtAnyOf("ASTRQPOFDB")) {
            return parsePath(false);
        }
        in.enterRecursion();
        return checkLengthAndLeave(
                switch (in.next()) {
                    case 'A' -> "[" + parseType() + "; " + parseConstant() + "]";
                    case 'S' -> "[" + parseType() + "]";
                    case 'T' -> {
                        List<String> members = parseList(this::parseType);
                        yield "(" + String.join(", ", members) + (members.size() == 1 ? ",)" : ")");
                    }
                    case 'R' -> "&" + parseOptionalLifetime("", " ") + parseType();
                    case 'Q' -> "&" + parseOptionalLifetime("", " ") + "mut " + parseType();
                    case 'P' -> "*const " + parseType();
                    case 'O' -> "*mut " + parseType();
                    case 'F' -> parseBinder(this::parseFunctionType);
                    case 'D' ->
                        "dyn " + parseBinder(() -> String.join(" + ", parseList(this::parseTrait)))
                                + parseOptionalLifetime(" + ", "");
                    case 'B' -> parseBackReference(this::parseType);
                    default -> BASIC[basic];
                });
    }

    private String parseFunctionType() {
        String safety = in.consume('U') ? "unsafe " : "";
        String abi = in.consume('K')
                ? "extern \"" + (in.consume('C') ? "C" : parseIdentifier().replace('_', '-')) + "\" "
                : "";
        String parameters = String.join(", ", parseList(this::parseType));
        return safety + abi + "fn(" + parameters + ")" + (in.consume('u') ? "" : " -> " + parseType());
    }

    private String parseTrait() {
        String trait = parsePath(false);
        while (in.consume('p')) {
            String opened = trait.endsWith(">") ? trait.substring(0, trait.length() - 1) + ", " : trait + "<";
            trait = opened + parseIdentifier() + " = " + parseType() + ">";
            MangledNameCursor.require(trait.length() <= MangledNameCursor.MAX_RESULT_LENGTH);
        }
        return trait;
    }

    private String parseBinder(Supplier<String> body) {
        long count = parseOptionalNumber('G');
        MangledNameCursor.require(count >= 0 && count <= MAX_LIFETIMES);
        List<String> lifetimes = new ArrayList<>();
        while (lifetimes.size() < count) {
            boundLifetimes++;
            lifetimes.add(formatLifetime(1));
        }
        String text = (count == 0 ? "" : "for<" + String.join(", ", lifetimes) + "> ") + body.get();
        boundLifetimes -= count;
        return text;
    }

    private String parseOptionalLifetime(String before, String after) {
        long index = in.consume('L') ? parseBase62Number() : 0;
        return index == 0 ? "" : before + formatLifetime(index) + after;
    }

    private String formatLifetime(long index) {
        MangledNameCursor.require(
                index == 0 || (index > 0 && index <= boundLifetimes && boundLifetimes <= MAX_LIFETIMES));
        return index == 0 ? "'_" : "'" + (char) ('a' + boundLifetimes - index);
    }

    private String parseConstant() {
        char type = in.next();
        if (type == 'p') {
            return "_";
        } else if (type == 'B') {
            in.enterRecursion();
            return checkLengthAndLeave(parseBackReference(this::parseConstant));
        }
        String sign = in.consume('n') ? "-" : "";
        String digits = in.readCharacters(Math.max(0, in.text.indexOf('_', in.position) - in.position));
        in.expect('_');
        MangledNameCursor.require(digits.matches("[0-9a-f]{1,32}"));
        BigInteger value = new BigInteger(digits, 16);
        if (type == 'c' && Character.isValidCodePoint(value.intValue())) {
            return "'" + Character.toString(value.intValue()) + "'";
        }
        return type == 'b' ? String.valueOf(value.signum() != 0) : sign + value;
    }

    private String parseIdentifier() {
        boolean punycode = in.consume('u');
        int length = in.consume('0') ? 0 : in.readDecimal();
        in.consume('_');
        String text = in.readCharacters(length);
        return punycode ? IDN.toUnicode("xn--" + text.replaceFirst("_([^_]*)$", "-$1")) : text;
    }

    private List<String> parseList(Supplier<String> item) {
        List<String> items = new ArrayList<>();
        for (int length = 0; !in.consume('E'); ) {
            items.add(item.get());
            length += items.get(items.size() - 1).length();
            MangledNameCursor.require(length <= MangledNameCursor.MAX_RESULT_LENGTH);
        }
        return items;
    }

    private String parseBackReference(Supplier<String> part) {
        long target = parseBase62Number();
        int savedPosition = in.position;
        MangledNameCursor.require(target >= 0 && target < savedPosition - PREFIX_LENGTH);
        in.position = PREFIX_LENGTH + (int) target;
        String text = part.get();
        in.position = savedPosition;
        return text;
    }

    private long parseOptionalNumber(char tag) {
        return in.consume(tag) ? parseBase62Number() + 1 : 0;
    }

    private long parseBase62Number() {
        if (in.consume('_')) {
            return 0;
        }
        long value = 0;
        while (!in.consume('_')) {
            int digit = BASE_62.indexOf(in.next());
            MangledNameCursor.require(digit >= 0);
            value = value * BASE_62.length() + digit;
        }
        return value + 1;
    }

    private String checkLengthAndLeave(String text) {
        MangledNameCursor.require(text.length() <= MangledNameCursor.MAX_RESULT_LENGTH);
        return in.leaveRecursion(text);
    }
}
