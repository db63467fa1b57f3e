package org.dvalin.reader.model;

import static org.dvalin.formats.dwarf.Dwarf.*;

import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.LongUnaryOperator;
import org.dvalin.formats.dwarf.OperationDecoder;
import org.dvalin.formats.io.Cursor;
import org.dvalin.model.Architecture;
import org.dvalin.model.Location;
import org.dvalin.model.Method;
import org.dvalin.model.ProgramBuilder;
import org.dvalin.model.Type;
import org.dvalin.model.Variable;
import org.dvalin.reader.dwarf.DieCursor;
import org.dvalin.reader.dwarf.DwarfFile;
import org.dvalin.reader.dwarf.Producer;
import org.jspecify.annotations.Nullable;

/** Reads the code of Java units whose classes and methods are already defined. Not thread-safe. */
final class JavaCodeReader implements OriginResolver {
    /** A method, and the offsets of the DIEs that declare its variables. */
    private static final class DeclaredMethod implements Origin {
        private final Method method;
        private final long[] variables;

        DeclaredMethod(Method method, long[] variables) {
            this.method = method;
            this.variables = variables;
        }

        @Override
        public Method method() {
            return method;
        }

        @Override
        public Variable resolveVariable(DieCursor die) {
            int index = Arrays.binarySearch(variables, die.getReference(DW_AT_abstract_origin));
            if (index < 0) {
                throw die.createError("the variable is not one of " + method);
            }
            return method.variables().get(index);
        }
    }

    private final DieCursor die;
    private final JavaDeclarationIndex declarations;
    private final ProgramBuilder program;
    private final JavaTypeConverter types;
    private final SubprogramImporter code;
    private final LocationReader dvalinLocations;
    private final LocationReader graalLocations;
    private final OperationDecoder decoder = new OperationDecoder();
    private final LongUnaryOperator addressTable;
    private Long2ObjectOpenHashMap<DeclaredMethod> methodsByOffset = new Long2ObjectOpenHashMap<>();
    private @Nullable JavaUnit unit;

    JavaCodeReader(DwarfFile dwarf, JavaDeclarationIndex declarations, ProgramBuilder program) {
        this.declarations = declarations;
        this.program = program;
        Architecture architecture = program.target().architecture();
        die = new DieCursor(dwarf);
        addressTable = die::getIndexedAddress;
        types = new JavaTypeConverter(declarations, architecture);
        code = new SubprogramImporter(die, this, program);
        dvalinLocations = new LocationReader(architecture);
        graalLocations = new LocationReader(architecture, Producer.GRAALVM);
    }

    static boolean isCode(DieCursor die) {
        return die.tag() == DW_TAG_subprogram && (die.has(DW_AT_low_pc) || die.has(DW_AT_ranges));
    }

    void read(JavaUnit javaUnit) {
        unit = javaUnit;
        methodsByOffset = new Long2ObjectOpenHashMap<>(javaUnit.abstractInstances.size() + 16);
        for (AbstractInstance instance : javaUnit.abstractInstances) {
            methodsByOffset.put(instance.offset(), resolveInstance(javaUnit, instance));
        }
        javaUnit.abstractInstances.clear();
        die.openUnit(javaUnit.header);
        code.startUnit();
        for (int i = 0; i < javaUnit.code.size(); i++) {
            SupportedAttributes.CODE.requireSupported(die.moveTo(javaUnit.code.getLong(i)));
            if (die.has(DW_AT_frame_base)
                    && !Arrays.equals(die.getBlock(DW_AT_frame_base), new byte[] {(byte) DW_OP_call_frame_cfa})) {
                throw SupportedAttributes.createUnsupportedError(die, "a frame base other than the CFA");
            }
            code.readSubprogram();
        }
    }

    private DeclaredMethod resolveInstance(JavaUnit javaUnit, AbstractInstance instance) {
        Method method = null;
        if (instance.identity() instanceof AbstractInstance.ByReference reference) {
            JavaDie declaration = declarations.resolveReference(javaUnit, instance.offset(), reference.declaration());
            if (instance.variables().length == 0) {
                return resolveDeclaration(declaration);
            }
            method = declaration.method;
        } else if (instance.identity() instanceof AbstractInstance.BySignature signature) {
            List<Type> parameters = new ArrayList<>();
            for (long type : signature.parameterTypes()) {
                parameters.add(types.getTypeAt(signature.owner(), type));
            }
            Type result = types.getTypeAt(signature.owner(), signature.returnType());
            method = program.findMethod(new Method.Signature(
                    declarations.resolveClassRef(signature.owner()),
                    signature.name(),
                    parameters,
                    result,
                    signature.linkageName(),
                    signature.hasReceiver()));
        }
        if (method == null || method.variables().size() != instance.variables().length) {
            throw javaUnit.createError(instance.offset(), "the inlined method matches none that its class declares");
        }
        return new DeclaredMethod(method, instance.variables());
    }

    private static DeclaredMethod resolveDeclaration(JavaDie declaration) {
        if (declaration.method == null) {
            throw declaration.createError("code references this DIE, which is not a method");
        }
        long[] variables = new long[declaration.children.size()];
        Arrays.setAll(variables, i -> declaration.children.get(i).offset);
        return new DeclaredMethod(declaration.method, variables);
    }

    @Override
    public Origin resolveOrigin(DieCursor cursor) {
        long target = cursor.getOriginOffset();
        DeclaredMethod origin = methodsByOffset.get(target);
        if (origin == null) {
            origin = resolveDeclaration(
                    declarations.resolveReference(Objects.requireNonNull(unit), cursor.offset(), target));
            methodsByOffset.put(target, origin);
        }
        return origin;
    }

    @Override
    public @Nullable String resolveFile(long index) {
        return Objects.requireNonNull(unit).getFile(index);
    }

    @Override
    public Location readLocation(DieCursor cursor, Cursor expression) {
        Location location = (Objects.requireNonNull(unit).isDvalin ? dvalinLocations : graalLocations)
                .read(decoder, expression, addressTable);
        if (location == null) {
            throw SupportedAttributes.createUnsupportedError(cursor, "an unknown kind of location");
        }
        return location;
    }

    @Override
    public boolean keepsBlocks() {
        return Objects.requireNonNull(unit).isDvalin;
    }

    @Override
    public void validateDie(DieCursor cursor) {
        SupportedAttributes.CODE.requireSupported(cursor);
        int tag = cursor.tag();
        if (keepsBlocks() && (tag == DW_TAG_lexical_block || tag == DW_TAG_typedef)) {
            return;
        }
        if (tag != DW_TAG_inlined_subroutine
                && (cursor.hasChildren() || (tag != DW_TAG_formal_parameter && tag != DW_TAG_variable))) {
            throw SupportedAttributes.createUnsupportedError(
                    cursor, "this " + SupportedAttributes.getTagName(tag) + " in a method's code");
        }
    }
}
