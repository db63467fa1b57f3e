package org.dvalin.reader.names;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import org.jspecify.annotations.Nullable;

/** A function's linkage name and its demangled forms. It is demangled on first use. */
public final class FunctionName {
    /** The name of code that neither DWARF nor a symbol describes, which prints as {@code ??}. */
    public static final FunctionName UNKNOWN = new FunctionName("??");

    /** The result of demangling. */
    record Demangled(String signature, String qualified, String owner) {}

    private final String linkageName;
    /** Threads may race to set this, and all set the same immutable value. */
    private @Nullable Demangled demangled;

    /**
     * Creates a name.
     *
     * @param linkageName a name mangled for C++, Rust or Java (by GraalVM or dvalin), or an unmangled one as in C and
     *     Go
     */
    public FunctionName(String linkageName) {
        this.linkageName = linkageName;
    }

    /**
     * Returns the mangled name.
     *
     * @return the name as stored, such as {@code _ZN9shop.Cart3addEP9shop.Itemi}
     */
    public String linkageName() {
        return linkageName;
    }

    /**
     * Returns the demangled name with parameter types.
     *
     * @return a signature such as {@code shop.Cart::add(shop.Item*, int)}
     */
    public String signature() {
        return getDemangled().signature();
    }

    /**
     * Returns the demangled name without parameter types and return type.
     *
     * @return a name such as {@code shop.Cart::add}
     */
    public String qualified() {
        return getDemangled().qualified();
    }

    /**
     * Returns the enclosing class or namespace.
     *
     * @return a name such as {@code shop.Cart}, or an empty string
     */
    public String owner() {
        return getDemangled().owner();
    }

    private Demangled getDemangled() {
        Demangled cached = demangled;
        if (cached == null) {
            cached = demangle(linkageName);
            demangled = cached;
        }
        return cached;
    }

    private static Demangled demangle(String name) {
        Demangled result = RustDemangler.demangle(name);
        if (result == null && name.startsWith("_Z")) {
            // The ABI counts the length of an identifier in bytes, and GraalVM counts it in chars.
            String bytes = new String(name.getBytes(UTF_8), ISO_8859_1);
            result = bytes.length() == name.length() ? null : ItaniumNameParser.demangle(bytes, false);
            result = result == null
                    ? ItaniumNameParser.demangle(name, true)
                    : new Demangled(
                            decodeUtf8(result.signature()), decodeUtf8(result.qualified()), decodeUtf8(result.owner()));
        }
        return result != null ? result : new Demangled(name, name, "");
    }

    private static String decodeUtf8(String bytes) {
        return new String(bytes.getBytes(ISO_8859_1), UTF_8);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof FunctionName name && linkageName.equals(name.linkageName);
    }

    @Override
    public int hashCode() {
        return linkageName.hashCode();
    }

    @Override
    public String toString() {
        return signature();
    }
}
