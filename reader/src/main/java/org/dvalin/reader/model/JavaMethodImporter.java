package org.dvalin.reader.model;

import static org.dvalin.formats.dwarf.Dwarf.*;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.dvalin.model.ClassRef;
import org.dvalin.model.MethodBuilder;
import org.dvalin.model.ProgramBuilder;
import org.dvalin.model.Variable;
import org.jspecify.annotations.Nullable;

/** Defines the methods that a class declares, with their variables. Thread-safe. */
final class JavaMethodImporter {
    private final ProgramBuilder program;
    private final JavaTypeConverter types;
    private final SourceFileResolver sources;

    JavaMethodImporter(ProgramBuilder program, JavaTypeConverter types, SourceFileResolver sources) {
        this.program = program;
        this.types = types;
        this.sources = sources;
    }

    void defineAll(JavaDeclarationIndex.ClassDies owner) {
        List<JavaDie> methods = new ArrayList<>();
        List<@Nullable String> files = new ArrayList<>();
        for (JavaDie container : owner.memberContainers()) {
            for (JavaDie member : container.children) {
                if (member.tag == DW_TAG_subprogram) {
                    methods.add(member);
                    files.add(sources.findSourceFile(member, container, owner));
                }
            }
        }
        Set<List<Object>> ambiguous = findAmbiguousSignatures(methods);
        for (int i = 0; i < methods.size(); i++) {
            JavaDie method = methods.get(i);
            String file = files.get(i);
            boolean keepsLinkageName = !canRemangle(method, owner.layout())
                    || (!ambiguous.isEmpty() && ambiguous.contains(createOverloadKey(method)));
            method.runWithErrorContext(() -> defineMethod(owner.ref(), method, file, keepsLinkageName));
        }
    }

    /**
     * GraalVM's mangling includes the return type, which only gdb can demangle, so the writers remangle the signature.
     * That would rename a lambda of GraalVM for JDK 21, whose class name differs between its symbols and its DIE.
     */
    private static boolean canRemangle(JavaDie method, JavaDie owner) {
        String symbol = method.linkageName;
        return !method.unit.isDvalin
                && symbol != null
                && symbol.startsWith("_ZN")
                && symbol.contains(owner.requireName());
    }

    private Set<List<Object>> findAmbiguousSignatures(List<JavaDie> methods) {
        Set<String> names = new HashSet<>();
        Set<String> overloaded = new HashSet<>();
        for (JavaDie method : methods) {
            if (!names.add(method.requireName())) {
                overloaded.add(method.requireName());
            }
        }
        Set<List<Object>> seen = new HashSet<>();
        Set<List<Object>> ambiguous = new HashSet<>();
        for (JavaDie method : methods) {
            if (overloaded.contains(method.name) && !seen.add(createOverloadKey(method))) {
                ambiguous.add(createOverloadKey(method));
            }
        }
        return ambiguous;
    }

    private List<Object> createOverloadKey(JavaDie method) {
        List<Object> key = new ArrayList<>(List.of(method.requireName(), types.getType(method)));
        for (JavaDie variable : method.children) {
            if (variable.tag == DW_TAG_formal_parameter) {
                key.add(types.getType(variable));
            }
        }
        return key;
    }

    private void defineMethod(ClassRef owner, JavaDie die, @Nullable String source, boolean keepsLinkageName) {
        die.method = program.defineMethod(owner, die.requireName(), method -> {
            method.returns(types.getType(die)).source(source).line(die.line).access(die.access);
            if (die.artificial) {
                method.synthetic();
            }
            if (keepsLinkageName && die.linkageName != null) {
                method.linkageName(die.linkageName);
            }
            die.children.forEach(variable -> describeVariable(variable, method));
        });
    }

    private void describeVariable(JavaDie die, MethodBuilder method) {
        if ((die.tag != DW_TAG_formal_parameter && die.tag != DW_TAG_variable)
                || die.expression != null
                || !die.children.isEmpty()) {
            throw SupportedAttributes.createUnsupportedError(
                    die, "this " + SupportedAttributes.getTagName(die.tag) + " in a method's declaration");
        }
        Variable.Kind kind = die.tag == DW_TAG_variable
                ? Variable.Kind.LOCAL
                : die.artificial ? Variable.Kind.RECEIVER : Variable.Kind.PARAMETER;
        method.variable(kind, die.requireName(), types.getType(die), die.line);
    }
}
