package org.dvalin.reader.names;

/** A position in a mangled name, with limits that bound the time spent on malicious input. */
final class MangledNameCursor {
    /** Back-references let a short name expand exponentially. */
    static final int MAX_RESULT_LENGTH = 1 << 16;

    private static final int MAX_DEPTH = 200;
    private static final int MAX_STEPS = 1 << 18;

    /** The name cannot be parsed. It has no stack trace, since callers only fall back to the raw name. */
    static final class DemangleException extends RuntimeException {
        private static final long serialVersionUID = 1;

        DemangleException() {
            super(null, null, false, false);
        }
    }

    final String text;
    int position;
    private int depth;
    private int steps;

    MangledNameCursor(String text, int start) {
        this.text = text;
        position = start;
    }

    /** Returns the character {@code ahead} positions after the current one, or 0 past the end. */
    char peek(int ahead) {
        return position + ahead < text.length() ? text.charAt(position + ahead) : 0;
    }

    char next() {
        require(position < text.length());
        return text.charAt(position++);
    }

    boolean consume(char expected) {
        boolean found = peek(0) == expected;
        position += found ? 1 : 0;
        return found;
    }

    boolean consume(String expected) {
        boolean found = text.startsWith(expected, position);
        position += found ? expected.length() : 0;
        return found;
    }

    void expect(char expected) {
        require(consume(expected));
    }

    boolean isAtDigit() {
        return peek(0) >= '0' && peek(0) <= '9';
    }

    boolean isAtAnyOf(String characters) {
        return characters.indexOf(peek(0)) >= 0;
    }

    /** A run of decimal digits, which may be empty. */
    String readDigits() {
        int start = position;
        while (isAtDigit()) {
            position++;
        }
        return text.substring(start, position);
    }

    int readDecimal() {
        require(isAtDigit());
        int value = 0;
        while (isAtDigit()) {
            value = 10 * value + next() - '0';
            require(value < 1 << 24);
        }
        return value;
    }

    String readCharacters(int count) {
        require(count <= text.length() - position);
        position += count;
        return text.substring(position - count, position);
    }

    /** Called around each step of recursion, in parsing and in printing. */
    void enterRecursion() {
        require(++depth <= MAX_DEPTH && ++steps <= MAX_STEPS);
    }

    <T> T leaveRecursion(T result) {
        depth--;
        return result;
    }

    static void require(boolean condition) {
        if (!condition) {
            throw new DemangleException();
        }
    }
}
