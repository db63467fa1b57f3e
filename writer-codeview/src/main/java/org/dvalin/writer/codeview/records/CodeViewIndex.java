package org.dvalin.writer.codeview.records;

import static org.dvalin.formats.pe.CodeView.*;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.dvalin.emitter.Emission;
import org.dvalin.emitter.Unit;
import org.dvalin.formats.io.ByteSink;
import org.dvalin.model.ClassDef;
import org.dvalin.model.Code;
import org.dvalin.model.Method;
import org.dvalin.model.ModelException;
import org.dvalin.model.Primitive;
import org.dvalin.model.Program;
import org.dvalin.model.Target;
import org.jspecify.annotations.Nullable;

/**
 * Assigns indices to everything that symbols reference: types, function ids and files. One thread builds it in program
 * order; any number of threads can then encode units with it.
 */
public final class CodeViewIndex {
    private static final int MAX_PARAMETERS = (RecordSink.MAX_RECORD_SIZE - 8) / 4;

    private final Program program;
    private final TypeRecords records;
    private final TypeRecords ids;
    private final RecordNameEncoder names = new RecordNameEncoder();
    private final TypeTable types;
    private final CodeViewFileTable files;
    private final MethodInfo[] methods;
    private final boolean[] inlined;
    private final InlineeTable inlinees;

    /**
     * An object stores types and ids in one sequence, so its writer passes the same instance as {@code records} and
     * {@code ids}.
     */
    public CodeViewIndex(Emission emission, TypeRecords records, TypeRecords ids) {
        program = emission.program();
        if (program.target() != Target.WINDOWS_X86_64) {
            throw new ModelException(
                    "the target " + program.target(), "CodeView is written only for " + Target.WINDOWS_X86_64);
        }
        this.records = records;
        this.ids = ids;
        types = new TypeTable(program, records, names);
        files = new CodeViewFileTable(emission);
        methods = new MethodInfo[program.methodCount()];
        inlined = new boolean[methods.length];
        inlinees = new InlineeTable(methods.length);
        emission.options()
                .workers()
                .<Unit, Set<String>>map(
                        "listing inlined methods", emission.units(), () -> unit -> scanUnit(emission, unit))
                .forEach(otherFiles -> otherFiles.forEach(files::add));
        program.classes().forEach(this::addMethods);
    }

    /**
     * Marks the methods that {@code unit} inlines, and returns the files it references other than its methods' source
     * files.
     */
    private Set<String> scanUnit(Emission emission, Unit unit) {
        Set<String> otherFiles = new LinkedHashSet<>();
        for (Code code : unit.code()) {
            emission.forEachCallee(code, callee -> inlined[callee.id()] = true);
            code.forEachOtherFile(otherFiles::add);
        }
        return otherFiles;
    }

    /** An alias of void represents a file or package, whose members have unqualified names. */
    static String getNamePrefix(ClassDef definition) {
        return Primitive.VOID.equals(definition.aliasOf()) ? "" : definition.ref() + "::";
    }

    private void addMethods(ClassDef definition) {
        List<Method> declared = program.methods(definition.ref());
        if (!declared.isEmpty()) {
            String prefix = getNamePrefix(definition);
            int owner = definition.aliasOf() == null
                    ? types.indexOf(definition.ref().embedded())
                    : T_NOTYPE;
            declared.forEach(method -> addMethod(names.encode(prefix.concat(method.name())), method, owner));
        }
    }

    private void addMethod(byte[] name, Method method, int owner) {
        boolean member = owner != T_NOTYPE;
        if (method.signature().parameters().size() > MAX_PARAMETERS) {
            throw new ModelException(
                    method.owner() + "::" + method.name(), "has more parameters than the limit of " + MAX_PARAMETERS);
        }
        int[] locals = new int[2 * method.variables().size()];
        for (int i = 0; i < locals.length; i += 2) {
            TypeTable.Entry type = types.intern(method.variables().get(i / 2).type());
            locals[i] = type.index();
            locals[i + 1] = type.size();
        }
        int type = member ? addMemberFunctionType(method, owner, locals) : addProcedureType(method, locals);
        int file = files.add(method.source());
        if (inlined[method.id()]) {
            // Wine omits the class from the name of an LF_MFUNC_ID, so use LF_FUNC_ID with a qualified name.
            int procedureType = member ? addProcedureType(method, locals) : type;
            ids.begin(LF_FUNC_ID).u32(0).u32(procedureType).bytes(name).u8(0);
            inlinees.add(method, ids.end(), file);
        }
        methods[method.id()] = new MethodInfo(
                name, type, locals, method.signature().parameters().size());
    }

    private int addProcedureType(Method method, int[] locals) {
        int result = types.indexOf(method.returnType());
        int count = method.signature().parameters().size();
        int arguments = addArgumentList(locals, 0, count);
        records.begin(LF_PROCEDURE).u32(result).u16(CV_CALL_NEAR_C).u16(count).u32(arguments);
        return records.end();
    }

    private int addMemberFunctionType(Method method, int owner, int[] locals) {
        int result = types.indexOf(method.returnType());
        int first = method.isStatic() ? 0 : 1;
        int count = method.signature().parameters().size() - first;
        int arguments = addArgumentList(locals, first, count);
        ByteSink out = records.begin(LF_MFUNCTION).u32(result).u32(owner).u32(first == 0 ? T_NOTYPE : locals[0]);
        out.u16(CV_CALL_NEAR_C).u16(count).u32(arguments).u32(0);
        return records.end();
    }

    private int addArgumentList(int[] locals, int first, int count) {
        ByteSink out = records.begin(LF_ARGLIST).u32(count);
        for (int i = 0; i < count; i++) {
            out.u32(locals[2 * (first + i)]);
        }
        return records.end();
    }

    /**
     * Adds the {@code LF_BUILDINFO} from which lldb reads a module's primary source file. Call it before encoding
     * units.
     */
    public int addBuildInfo(@Nullable String source) {
        int empty = addStringId("");
        int tool = addStringId(ModuleEncoder.PRODUCER);
        int file = source == null ? empty : addStringId(files.resolve(source));
        // The directory, the tool, the source, the PDB and the command line.
        ids.begin(LF_BUILDINFO).u16(5).u32(empty).u32(tool).u32(file).u32(empty).u32(empty);
        return ids.end();
    }

    private int addStringId(String text) {
        ids.begin(LF_STRING_ID).u32(0).bytes(names.encode(text)).u8(0);
        return ids.end();
    }

    MethodInfo getMethodInfo(Method method) {
        return methods[method.id()];
    }

    /** The name of {@code method} in its procedure record. */
    public byte[] getQualifiedName(Method method) {
        return getMethodInfo(method).name();
    }

    InlineeTable inlinees() {
        return inlinees;
    }

    TypeTable types() {
        return types;
    }

    public CodeViewFileTable files() {
        return files;
    }

    public RecordNameEncoder names() {
        return names;
    }
}
