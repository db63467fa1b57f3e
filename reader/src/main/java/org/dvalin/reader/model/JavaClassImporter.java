package org.dvalin.reader.model;

import static org.dvalin.formats.dwarf.Dwarf.*;

import org.dvalin.model.Architecture;
import org.dvalin.model.ClassBuilder;
import org.dvalin.model.ClassDef;
import org.dvalin.model.Field;
import org.dvalin.model.Location;
import org.dvalin.model.ProgramBuilder;
import org.dvalin.model.StaticField;
import org.dvalin.model.Type;
import org.dvalin.model.work.Workers;
import org.dvalin.reader.dwarf.DieCursor;

/** Defines the classes and globals of a declaration index in a program. */
final class JavaClassImporter {
    private final JavaDeclarationIndex declarations;
    private final ProgramBuilder program;
    private final JavaTypeConverter types;
    private final LocationReader locations;
    private final SourceFileResolver sources;
    private final JavaMethodImporter methods;

    JavaClassImporter(JavaDeclarationIndex declarations, ProgramBuilder program) {
        this.declarations = declarations;
        this.program = program;
        types = new JavaTypeConverter(declarations, program.target().architecture());
        locations = new LocationReader(program.target().architecture());
        sources = new SourceFileResolver(declarations);
        methods = new JavaMethodImporter(program, types, sources);
    }

    void defineAll(Workers workers) {
        workers.forEach(
                "reading classes",
                declarations.classes(),
                () -> classDies -> classDies.layout().runWithErrorContext(() -> defineClass(classDies)));
        for (JavaDie global : declarations.globals()) {
            global.runWithErrorContext(
                    () -> program.global(global.requireName(), types.getType(global), readLocation(global)));
        }
        detectDefaultEncoding();
    }

    /**
     * The default encoding is that of the first reference type with a default name. {@code Class} is excluded, since
     * GraalVM for JDK 21 gives every reference to it the tag bits of an object header.
     */
    private void detectDefaultEncoding() {
        for (JavaUnit unit : declarations.units()) {
            for (JavaDie die : unit.topLevel) {
                if (die.resolvedType instanceof Type.Encoded encoded
                        && encoded.hasDefaultName()
                        && !encoded.target().name().equals("java.lang.Class")) {
                    program.references(encoded.encoding());
                    return;
                }
            }
        }
        for (JavaDie wrapper : declarations.wrappers().values()) {
            if (wrapper.requireName().startsWith(Type.Encoded.PREFIX)) {
                program.references(types.convertEncodedReference(wrapper, Architecture.WORD_SIZE)
                        .encoding());
                return;
            }
        }
    }

    private void defineClass(JavaDeclarationIndex.ClassDies classDies) {
        String source = sources.findSourceFile(classDies);
        program.defineClass(classDies.ref(), builder -> {
            describeLayout(classDies.layout(), builder.uncheckedFields());
            if (source != null) {
                builder.source(source);
            }
            for (JavaDie container : classDies.memberContainers()) {
                for (JavaDie member : container.children) {
                    if (isStatic(member)) {
                        builder.staticField(convertStaticField(member));
                    } else if (member.tag != DW_TAG_subprogram && container != classDies.layout()) {
                        throw SupportedAttributes.createUnsupportedError(
                                member, SupportedAttributes.getTagName(member.tag) + " in a class declaration");
                    }
                }
            }
        });
        methods.defineAll(classDies);
    }

    private void describeLayout(JavaDie layout, ClassBuilder builder) {
        if (layout.tag == DW_TAG_typedef) {
            builder.aliasOf(types.getType(layout));
            return;
        }
        builder.kind(
                switch (layout.tag) {
                    case DW_TAG_union_type -> ClassDef.Kind.INTERFACE;
                    case DW_TAG_structure_type -> ClassDef.Kind.STRUCT;
                    default -> ClassDef.Kind.CLASS;
                });
        // GraalVM writes a struct's size in one byte, so a field past that size indicates truncation.
        boolean isSizeTruncated = !layout.unit.isDvalin
                && layout.children.stream()
                        .anyMatch(member -> member.tag == DW_TAG_member && member.number > layout.size);
        if (layout.size != JavaDie.ABSENT && !isSizeTruncated) {
            builder.size(layout.size);
        }
        boolean inherits = false;
        for (JavaDie member : layout.children) {
            if (member.tag == DW_TAG_inheritance && !inherits) {
                inherits = true;
                builder.superclass(types.getSuperclass(member));
            } else if (member.tag == DW_TAG_member && !isStatic(member)) {
                builder.field(new Field(
                        member.requireName(), types.getType(member), Math.max(0, member.number), member.access));
            } else if (member.tag != DW_TAG_subprogram && member.tag != DW_TAG_array_type && !isStatic(member)) {
                throw SupportedAttributes.createUnsupportedError(
                        member, "this " + SupportedAttributes.getTagName(member.tag) + " in a class");
            }
        }
    }

    private static boolean isStatic(JavaDie member) {
        return member.tag == DW_TAG_member && member.isDeclaration;
    }

    private StaticField convertStaticField(JavaDie member) {
        JavaDie definition = declarations.findDefinition(member);
        Location location = definition == null || definition.expression == null ? null : readLocation(definition);
        return new StaticField(member.requireName(), types.getType(member), location, member.access);
    }

    private Location readLocation(JavaDie variable) {
        Location location = variable.expression == null
                ? null
                : locations.read(
                        variable.readExpression(),
                        index -> new DieCursor(variable.unit.header.file())
                                .openUnit(variable.unit.header)
                                .getIndexedAddress(index));
        if (location == null) {
            throw SupportedAttributes.createUnsupportedError(variable, "an unknown kind of location for a static");
        }
        return location;
    }
}
