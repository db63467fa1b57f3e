package org.dvalin.emitter;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import org.dvalin.model.ClassDef;
import org.dvalin.model.ClassRef;
import org.dvalin.model.Method;
import org.dvalin.model.Primitive;
import org.dvalin.model.Program;
import org.dvalin.model.Type;

/**
 * Mangles method names as in the Itanium C++ ABI, section 5.1. It is the only scheme that gdb, lldb, perf and the
 * symbolizers all demangle, as in {@code shop.Cart::add(shop.Item*, int)}.
 */
public final class LinkageNames {
    private LinkageNames() {}

    /** The signature's explicit linkage name if it has one, otherwise its mangled name. */
    public static String of(Method.Signature signature, Program program) {
        if (signature.linkageName() != null) {
            return signature.linkageName();
        }
        StringBuilder out = new StringBuilder("_ZN");
        appendClass(out, signature.owner());
        appendName(out, signature.name());
        out.append('E');
        List<Type> parameters = signature.parameters();
        int first = signature.hasReceiver() ? 1 : 0;
        for (int i = first; i < parameters.size(); i++) {
            appendType(out, parameters.get(i), program);
        }
        return (parameters.size() == first ? out.append('v') : out).toString();
    }

    private static void appendType(StringBuilder out, Type type, Program program) {
        if (type instanceof Primitive primitive) {
            switch (primitive.name()) {
                case "void", "short", "int", "long", "float", "double" ->
                    out.append(primitive.name().charAt(0));
                default -> appendName(out, primitive.name());
            }
        } else if (type instanceof ClassRef ref) {
            ClassDef definition = program.findDefinition(ref);
            appendNested(definition != null && definition.aliasOf() != null ? out : out.append('P'), ref);
        } else if (type instanceof Type.Embedded embedded) {
            appendNested(out, embedded.target());
        } else if (type instanceof Type.Encoded encoded) {
            appendNested(out.append('P'), new ClassRef(encoded.target().loader(), encoded.name()));
        } else if (type instanceof Type.Pointer pointer) {
            appendType(out.append('P'), pointer.target(), program);
        } else if (type instanceof Type.Array array) {
            appendType(out.append('P'), array.element(), program);
        }
    }

    private static void appendNested(StringBuilder out, ClassRef ref) {
        boolean nested = !ref.loader().isEmpty();
        appendClass(out.append(nested ? "N" : ""), ref);
        out.append(nested ? "E" : "");
    }

    private static void appendClass(StringBuilder out, ClassRef ref) {
        if (!ref.loader().isEmpty()) {
            appendName(out, ref.loader());
        }
        appendName(out, ref.name());
    }

    /** Returns {@code name} as it appears in a mangled name. A leading digit would merge with the length prefix. */
    public static String escapeIdentifier(String name) {
        return name.charAt(0) >= '0' && name.charAt(0) <= '9' ? "_" + name : name;
    }

    private static void appendName(StringBuilder out, String name) {
        String escaped = escapeIdentifier(name);
        out.append(escaped.getBytes(UTF_8).length).append(escaped);
    }
}
