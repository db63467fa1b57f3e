package org.dvalin.graal;

import com.oracle.svm.core.UniqueShortNameProvider;
import com.oracle.svm.hosted.meta.HostedType;
import com.oracle.svm.hosted.substitute.InjectedFieldsType;
import com.oracle.svm.hosted.substitute.SubstitutionType;
import java.util.Collection;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Objects;
import java.util.Set;
import jdk.vm.ci.meta.JavaKind;
import jdk.vm.ci.meta.ResolvedJavaType;
import org.dvalin.model.ClassRef;
import org.dvalin.model.Primitive;
import org.dvalin.model.ReferenceEncoding;
import org.dvalin.model.Type;

/** Maps the builder's types to the model's. */
final class HostedTypeMapper {
    private final IdentityHashMap<HostedType, ClassRef> classes = new IdentityHashMap<>();
    private final Set<ClassRef> usedNames = new HashSet<>();
    private final ReferenceEncoding references;

    HostedTypeMapper(Collection<HostedType> types, ReferenceEncoding references) {
        this.references = references;
        UniqueShortNameProvider loaders = UniqueShortNameProvider.singleton();
        for (HostedType type : types) {
            if (!type.isPrimitive()) {
                String loader =
                        loaders.uniqueShortLoaderName(type.getJavaClass().getClassLoader());
                String name = getOriginalType(type).toJavaName();
                ClassRef ref = new ClassRef(loader, name);
                // The builder's own loaders have no name, although two of them may each define a class of this name.
                for (int suffix = 2; !usedNames.add(ref); suffix++) {
                    ref = new ClassRef(loader + "_" + suffix, name);
                }
                classes.put(type, ref);
            }
        }
    }

    /** Returns the type before substitution: {@code java.lang.Class}, not the {@code DynamicHub} that replaces it. */
    static ResolvedJavaType getOriginalType(HostedType type) {
        ResolvedJavaType wrapped = type.getWrapped().getWrapped();
        if (wrapped instanceof SubstitutionType substitution) {
            return substitution.getOriginal();
        }
        return wrapped instanceof InjectedFieldsType injected ? injected.getOriginal() : wrapped;
    }

    boolean isNameUsed(String name) {
        return usedNames.contains(ClassRef.of(name));
    }

    ClassRef getClassRef(HostedType type) {
        return Objects.requireNonNull(classes.get(type));
    }

    /** Returns the type of a variable or a return value. */
    Type getValueType(HostedType type) {
        return type.getJavaKind().isObject() ? getClassRef(type) : primitive(type.getJavaKind());
    }

    static Primitive primitive(JavaKind kind) {
        return switch (kind) {
            case Boolean -> Primitive.BOOLEAN;
            case Byte -> Primitive.BYTE;
            case Short -> Primitive.SHORT;
            case Char -> Primitive.CHAR;
            case Int -> Primitive.INT;
            case Float -> Primitive.FLOAT;
            case Long -> Primitive.LONG;
            case Double -> Primitive.DOUBLE;
            case Object, Void, Illegal -> Primitive.VOID;
        };
    }

    /** Returns the type of a field or an array element. */
    Type getStorageType(HostedType type) {
        boolean encoded = references.base() != null && type.getStorageKind().isObject();
        return encoded ? getClassRef(type).encoded(references) : getValueType(type);
    }
}
