package org.dvalin.reader.classfile;

import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.dvalin.model.BlockRanges;
import org.dvalin.model.ClassBuilder;
import org.dvalin.model.ClassDef;
import org.dvalin.model.ClassRef;
import org.dvalin.model.Code;
import org.dvalin.model.CodeBuilder;
import org.dvalin.model.CodeColumns;
import org.dvalin.model.FrameDescription;
import org.dvalin.model.LiveRanges;
import org.dvalin.model.Method;
import org.dvalin.model.MethodBuilder;
import org.dvalin.model.Program;
import org.dvalin.model.ProgramBuilder;
import org.dvalin.model.Rows;
import org.dvalin.model.Scope;
import org.dvalin.model.Scopes;
import org.dvalin.model.StaticField;
import org.dvalin.model.Variable;
import org.dvalin.model.work.Workers;
import org.jspecify.annotations.Nullable;

/**
 * Adds missing information from class files to a built program: source files, declaration lines, parameter names,
 * omitted methods and static fields, and the original files and lines of Kotlin inline functions. Nothing else in the
 * program is changed. A class file whose version differs from the program's class is not used.
 */
public final class Completion {
    private final Program original;
    private final ClassPath classPath;
    private final ProgramBuilder program;
    /** Indexed by the id of the original method. */
    private final Method[] copies;

    private final @Nullable SourceMap[] sourceMaps;

    private final Set<Path> mismatchedEntries;
    private final VersionTracker versions = new VersionTracker();

    private Completion(Program original, ClassPath classPath, Set<Path> mismatchedEntries) {
        this.mismatchedEntries = mismatchedEntries;
        this.original = original;
        this.classPath = classPath;
        program = Program.builder(original.target()).sourceRoot(original.sourceRoot());
        copies = new Method[original.methodCount()];
        sourceMaps = new SourceMap[copies.length];
    }

    /**
     * A completed program.
     *
     * @param program the copy
     * @param skippedClassFiles the number of class files that were not used, because they are of another version
     */
    public record Result(Program program, int skippedClassFiles) {}

    /**
     * Opens a class path, completes a program and closes the class path.
     *
     * @param original the program, which is not modified
     * @param classPath jars, directories or JDK homes
     * @param workers the threads that read the class files
     * @return a completed copy, or {@code original} if {@code classPath} is empty
     * @throws IOException if an entry of {@code classPath} cannot be opened
     */
    public static Program of(Program original, List<Path> classPath, Workers workers) throws IOException {
        return complete(original, classPath, workers).program();
    }

    /**
     * Completes a program. Classes that are not on the class path, or that have a loader, are copied unchanged.
     *
     * @param original the program, which is not modified
     * @param classPath an open class path, which is not closed
     * @param workers the threads that read the class files
     * @return a completed copy
     * @throws org.dvalin.formats.BadInputException if a class file is corrupt
     */
    public static Program of(Program original, ClassPath classPath, Workers workers) {
        return complete(original, classPath, workers).program();
    }

    /**
     * Completes a program, and counts the class files that disagree with it.
     *
     * @param original the program, which is not modified
     * @param classPath jars, directories or JDK homes; if empty, the result holds {@code original}
     * @param workers the threads that read the class files
     * @return the completed program and the count
     * @throws IOException if an entry of {@code classPath} cannot be opened
     */
    public static Result complete(Program original, List<Path> classPath, Workers workers) throws IOException {
        try (ClassPath classes = ClassPath.of(classPath)) {
            return classPath.isEmpty() ? new Result(original, 0) : complete(original, classes, workers);
        }
    }

    /**
     * Formats {@link Result#skippedClassFiles} for a summary or a warning.
     *
     * @param count the number of class files
     * @return a phrase without a final period
     */
    public static String formatSkippedCount(int count) {
        return String.format(Locale.ROOT, "%,d class file%s of another version skipped", count, count == 1 ? "" : "s");
    }

    private static Result complete(Program original, ClassPath classPath, Workers workers) {
        Completion completion = new Completion(original, classPath, Set.of());
        completion.addClasses(workers);
        Set<Path> mismatchedEntries = completion.versions.findMismatchedEntries();
        if (!mismatchedEntries.isEmpty()) {
            // A second pass costs time only with a mismatched class path; retaining every parsed file would always cost
            // memory.
            completion = new Completion(original, classPath, mismatchedEntries);
            completion.addClasses(workers);
        }
        return new Result(completion.buildProgram(workers), completion.versions.getSkippedCount());
    }

    private Program buildProgram(Workers workers) {
        if (original.references() != null) {
            program.references(original.references());
        }
        for (StaticField global : original.globals()) {
            if (global.location() != null) {
                program.global(global.name(), global.type(), global.location());
            }
        }
        workers.<Code>forEach("completing code", original.code(), () -> {
            CodeColumns columns = new CodeColumns();
            return code -> addCode(code, columns);
        });
        return program.build();
    }

    private void addClasses(Workers workers) {
        workers.<ClassDef>forEach("reading class files", original.classes(), () -> this::addClass);
    }

    private @Nullable ClassFileMatch findUsableMatch(ClassDef definition) {
        ClassRef ref = definition.ref();
        ClassPath.LocatedClass located = ref.loader().isEmpty() ? classPath.locateClass(ref.name()) : null;
        if (located == null) {
            return null;
        }
        if (!mismatchedEntries.contains(located.entry())) {
            ClassFileMatch match = new ClassFileMatch(definition, original.methods(ref), located.file());
            ClassFileMatch.Verdict verdict = match.getVerdict();
            versions.addVerdict(located.entry(), verdict);
            if (verdict != ClassFileMatch.Verdict.CONFLICTING) {
                return match;
            }
        }
        versions.addSkipped();
        return null;
    }

    private void addClass(ClassDef definition) {
        ClassRef ref = definition.ref();
        ClassFileMatch match = findUsableMatch(definition);
        ClassFile file = match == null ? null : match.getFile();
        program.defineClass(ref, builder -> copyDefinition(definition, file, builder));
        for (Method method : original.methods(ref)) {
            MethodTables tables = match == null ? null : match.findTables(method);
            ClassFile origin = tables == null ? null : file;
            String source = origin != null && method.source() == null ? origin.source() : method.source();
            copies[method.id()] =
                    program.defineMethod(ref, method.name(), m -> copyDefinition(method, tables, source, m));
            sourceMaps[method.id()] = origin == null ? null : origin.sourceMap();
        }
        if (match != null) {
            match.getMissingMethods()
                    .forEach(tables -> program.defineMethod(ref, tables.displayName(), tables::describeMethod));
        }
    }

    private void copyDefinition(ClassDef definition, @Nullable ClassFile file, ClassBuilder builder) {
        builder.uncheckedFields().kind(definition.kind()).size(definition.size());
        if (definition.aliasOf() != null) {
            builder.aliasOf(definition.aliasOf());
        }
        if (definition.superclass() != null) {
            builder.superclass(definition.superclass());
        }
        String source = definition.source() == null && file != null ? file.source() : definition.source();
        if (source != null) {
            builder.source(source);
        }
        definition.fields().forEach(builder::field);
        Map<String, StaticField> statics = new LinkedHashMap<>();
        for (ClassFile.FieldInfo field : file == null ? List.<ClassFile.FieldInfo>of() : file.fields()) {
            if (field.isStatic()) {
                statics.putIfAbsent(
                        field.name(), new StaticField(field.name(), field.type(), field.constant(), field.access()));
            }
        }
        for (StaticField field : definition.statics()) {
            StaticField declared = statics.remove(field.name());
            boolean gainsValue = field.location() == null && declared != null && declared.location() != null;
            builder.staticField(declared != null && gainsValue ? declared : field);
        }
        statics.values().forEach(builder::staticField);
    }

    private static void copyDefinition(
            Method method, @Nullable MethodTables tables, @Nullable String source, MethodBuilder builder) {
        builder.returns(method.returnType()).source(source).access(method.access());
        builder.line(method.line() == 0 && tables != null ? tables.line() : method.line());
        if (method.signature().linkageName() != null) {
            builder.linkageName(method.signature().linkageName());
        }
        if (method.isSynthetic()) {
            builder.synthetic();
        }
        for (Variable variable : method.variables()) {
            String name = variable.name();
            if (tables != null && variable.kind() == Variable.Kind.PARAMETER && isPlaceholderName(name)) {
                String declared = tables.variables().get(variable.index()).name();
                name = isPlaceholderName(declared) ? name : declared;
            }
            builder.variable(variable.kind(), name, variable.type(), variable.line());
        }
    }

    /** Whether {@code name} is the placeholder that GraalVM or reflection uses for an unnamed parameter. */
    private static boolean isPlaceholderName(String name) {
        return name.matches("(__[A-Za-z]*|arg)\\d+");
    }

    private void addCode(Code code, CodeColumns columns) {
        code.unpack(columns);
        program.code(copies[code.method().id()], code.address(), code.size(), builder -> {
            Scope[] scopes = copyScopes(columns.scopes(), builder);
            Rows rows = columns.rows();
            for (int row = 0; row < rows.count(); row++) {
                int scope = rows.scope(row);
                SourceMap.Position position =
                        mapPosition(columns.scopes().method(scope), rows.file(row), rows.line(row));
                builder.line(rows.offset(row), scopes[scope], position.file(), position.line(), rows.isStatement(row));
                if (rows.isLineCopy(row)) {
                    builder.lineCopy(rows.offset(row));
                }
            }
            BlockRanges blocks = columns.blockRanges();
            for (int range = 0; range < blocks.count(); range++) {
                Scope scope = scopes[blocks.scope(range)];
                Variable local = scope.method().variables().get(blocks.variable(range));
                builder.block(scope, blocks.start(range), blocks.end(range), local);
            }
            LiveRanges ranges = columns.liveRanges();
            for (int range = 0; range < ranges.count(); range++) {
                Scope scope = scopes[ranges.scope(range)];
                Variable variable = scope.method().variables().get(ranges.variable(range));
                builder.variable(scope, variable, ranges.start(range), ranges.end(range), ranges.location(range));
            }
            if (columns.prologueEnd() != Scopes.NONE) {
                builder.prologueEnd(columns.prologueEnd());
            }
            if (code.partOf() != null) {
                builder.partOf(code.partOf());
            }
            FrameDescription frame = code.frame();
            for (int state = 0; frame != null && state < frame.count(); state++) {
                builder.frame().state(frame.offset(state), frame.state(state));
            }
        });
    }

    private Scope[] copyScopes(Scopes from, CodeBuilder builder) {
        Scope[] scopes = new Scope[from.count()];
        scopes[Scopes.ROOT] = builder.root();
        for (int scope = 1; scope < scopes.length; scope++) {
            int parent = from.parent(scope);
            SourceMap.Position call = mapPosition(from.method(parent), from.callFile(scope), from.callLine(scope));
            scopes[scope] =
                    builder.inline(scopes[parent], copies[from.method(scope).id()], call.file(), call.line());
            builder.discriminator(scopes[scope], from.discriminator(scope));
            if (from.entry(scope) != Scopes.NONE) {
                builder.entry(scopes[scope], from.entry(scope));
            }
        }
        return scopes;
    }

    private SourceMap.Position mapPosition(Method method, @Nullable String file, int line) {
        SourceMap.Position position = new SourceMap.Position(file, line);
        SourceMap map = sourceMaps[method.id()];
        return map != null && position.isIn(method.source())
                ? map.mapLine(copies[method.id()].source(), line)
                : position;
    }
}
