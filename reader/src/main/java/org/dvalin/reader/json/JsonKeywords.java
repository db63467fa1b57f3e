package org.dvalin.reader.json;

import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.dvalin.model.AArch64Register;
import org.dvalin.model.Access;
import org.dvalin.model.Architecture;
import org.dvalin.model.ClassDef;
import org.dvalin.model.Primitive;
import org.dvalin.model.Register;
import org.dvalin.model.RegisterRule;
import org.dvalin.model.Target;
import org.dvalin.model.Variable;
import org.dvalin.model.X64Register;

/** The keywords of the model format, shared by its reader and writer. */
final class JsonKeywords {
    static final int VERSION = 1;

    static final Map<String, Target> TARGETS = indexByKeyword(Target.values());
    static final Map<String, Access> ACCESS = indexByKeyword(Access.values());
    static final Map<String, ClassDef.Kind> CLASS_KINDS = indexByKeyword(ClassDef.Kind.values());
    static final Map<String, Primitive.Kind> PRIMITIVE_KINDS = indexByKeyword(Primitive.Kind.values());
    static final Map<String, Variable.Kind> VARIABLE_KINDS = indexByKeyword(Variable.Kind.values());
    static final Map<String, RegisterRule.Simple> SIMPLE_RULES = indexByKeyword(RegisterRule.Simple.values());
    /** The type names that denote primitives instead of classes. */
    static final Map<String, Primitive> PRIMITIVES = Stream.of(
                    Primitive.VOID,
                    Primitive.BOOLEAN,
                    Primitive.BYTE,
                    Primitive.CHAR,
                    Primitive.SHORT,
                    Primitive.INT,
                    Primitive.LONG,
                    Primitive.FLOAT,
                    Primitive.DOUBLE)
            .collect(Collectors.toMap(Primitive::name, primitive -> primitive));

    private JsonKeywords() {}

    static Map<String, ? extends Register> getRegisters(Architecture architecture) {
        return architecture == Architecture.X86_64
                ? indexByKeyword(X64Register.values())
                : indexByKeyword(AArch64Register.values());
    }

    static String getKeyword(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    private static <E extends Enum<E>> Map<String, E> indexByKeyword(E[] constants) {
        Map<String, E> keywords = new LinkedHashMap<>();
        for (E constant : constants) {
            keywords.put(getKeyword(constant), constant);
        }
        return keywords;
    }
}
