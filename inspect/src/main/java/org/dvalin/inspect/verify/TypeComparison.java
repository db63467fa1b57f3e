package org.dvalin.inspect.verify;

import static org.dvalin.formats.dwarf.Dwarf.*;

import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import org.dvalin.formats.dwarf.Dwarf;
import org.dvalin.formats.dwarf.StaticExpressions;
import org.dvalin.model.ClassRef;
import org.dvalin.model.work.Workers;
import org.dvalin.reader.dwarf.DieCursor;
import org.dvalin.reader.dwarf.DwarfFile;
import org.dvalin.reader.dwarf.DwarfUnit;
import org.dvalin.reader.dwarf.Forms;
import org.dvalin.reader.dwarf.LocationLists;
import org.dvalin.reader.model.ClasslessMethods;
import org.jspecify.annotations.Nullable;

/**
 * Formats each declaration as a canonical string, and finds those of the original that the new file lacks. The
 * containing unit and the number of repetitions are ignored.
 */
final class TypeComparison {
    private static final int MAX_DEPTH = 256;
    /** The name that GraalVM or reflection generates for an unnamed parameter, and that a class file may replace. */
    private static final Pattern PLACEHOLDER_NAME = Pattern.compile("(__[A-Za-z]*|arg)\\d+");

    private record Variable(String type, String name, boolean isParameter) {}

    private final DieCursor die;
    private final DieCursor methodCursor;
    private final DeclarationFormatter declarations;
    private final LocationNormalizer locations;
    /** The hashes of the new file's declarations while the original is read, else null. */
    private final @Nullable LongSet newHashes;

    private UnitResult result = new UnitResult();

    /** For the new file, the hashes of a unit's declarations. For the original, those that the new file lacks. */
    private static final class UnitResult {
        final LongArrayList hashes = new LongArrayList();
        final List<String> missing = new ArrayList<>();
        boolean hasRenamedParameter;
    }

    private TypeComparison(DwarfFile file, boolean isX64, @Nullable LongSet newHashes) {
        die = new DieCursor(file);
        methodCursor = new DieCursor(file);
        declarations = new DeclarationFormatter(file);
        locations = new LocationNormalizer(isX64);
        this.newHashes = newHashes;
    }

    /** Returns whether a parameter with a placeholder name in {@code before} has another name in {@code after}. */
    static boolean run(DwarfFile before, DwarfFile after, boolean isX64, Workers workers, FindingCollector findings)
            throws IOException {
        LongSet newHashes = new LongOpenHashSet();
        workers.<DwarfUnit, UnitResult>stream(
                "reading types",
                after.units(),
                () -> new TypeComparison(after, isX64, null)::read,
                unit -> unit.hashes.forEach((long hash) -> newHashes.add(hash)));
        LongSet reported = new LongOpenHashSet();
        AtomicBoolean hasRenamedParameter = new AtomicBoolean();
        workers.<DwarfUnit, UnitResult>stream(
                "comparing types", before.units(), () -> new TypeComparison(before, isX64, newHashes)::read, unit -> {
                    hasRenamedParameter.compareAndSet(false, unit.hasRenamedParameter);
                    for (String missing : unit.missing) {
                        if (reported.add(Hashes.of(missing))) {
                            findings.report(Check.CHANGED_TYPE, () -> "only in the original, " + missing);
                        }
                    }
                });
        return hasRenamedParameter.get();
    }

    private void addDeclaration(String description) {
        if (isMissing(Hashes.of(description))) {
            result.missing.add(description);
        }
    }

    /** Records a declaration of the new file, or looks one of the original up. */
    private boolean isMissing(long hash) {
        if (newHashes == null) {
            result.hashes.add(hash);
            return false;
        }
        return !newHashes.contains(hash);
    }

    private UnitResult read(DwarfUnit unit) {
        result = new UnitResult();
        declarations.setUnit(unit);
        die.openUnit(unit);
        readChildren("", 0);
        return result;
    }

    /** Returns the largest offset of a field. */
    private long readChildren(String owner, int depth) {
        if (depth > MAX_DEPTH) {
            throw die.createError("declarations nest deeper than the limit of " + MAX_DEPTH);
        }
        long maxFieldOffset = 0;
        boolean inClass = die.tag() != DW_TAG_compile_unit && die.tag() != DW_TAG_namespace;
        // GraalVM for JDK 21 declares the methods of a word or C pointer just before its typedef.
        LongArrayList unownedMethods = new LongArrayList();
        for (boolean hasChildren = die.hasChildren(); hasChildren && die.next(); ) {
            int tag = die.tag();
            String name = owner + Objects.requireNonNullElse(DeclarationFormatter.getOriginalName(die), "");
            switch (tag) {
                case DW_TAG_namespace -> readChildren(name + "::", depth + 1);
                case DW_TAG_class_type, DW_TAG_structure_type, DW_TAG_union_type, DW_TAG_enumeration_type ->
                    readAggregate(name, depth);
                case DW_TAG_subprogram -> {
                    ClassRef classlessOwner = inClass ? null : ClasslessMethods.findOwner(die);
                    if (classlessOwner != null) {
                        readMethod(die, classlessOwner + "::" + name);
                    } else if (!inClass && die.has(DW_AT_containing_type) && !die.has(DW_AT_specification)) {
                        unownedMethods.add(die.offset());
                        die.skipChildren();
                    } else {
                        readMethod(die, name);
                    }
                }
                default -> {
                    maxFieldOffset = tag == DW_TAG_member
                            ? Math.max(maxFieldOffset, readConstant(die, DW_AT_data_member_location))
                            : maxFieldOffset;
                    if (tag == DW_TAG_typedef) {
                        readMethods(unownedMethods, name + "::");
                    }
                    readLeaf(name);
                    die.skipChildren();
                }
            }
        }
        readMethods(unownedMethods, owner);
        return maxFieldOffset;
    }

    private void readMethods(LongArrayList offsets, String owner) {
        offsets.forEach((long offset) ->
                readMethod(methodCursor.moveTo(offset), owner + DeclarationFormatter.getOriginalName(methodCursor)));
        offsets.clear();
    }

    private void readAggregate(String name, int depth) {
        long size = readConstant(die, DW_AT_byte_size);
        if (die.has(DW_AT_data_location) && Forms.isBlock(die.getForm(DW_AT_data_location))) {
            addDeclaration(name + " decodes "
                    + die.readBlock(
                            DW_AT_data_location,
                            in -> locations.describeReferenceDecoding(StaticExpressions.toPlainForm(in))));
            // The relevant size is that of the class that it decodes to.
            size = 0;
        }
        String kind = die.tag() == DW_TAG_union_type ? "the union " : "";
        // GraalVM truncates a struct's size to one byte, so a size that its fields exceed is not compared.
        if (readChildren(name + "::", depth + 1) <= size && size > 0) {
            addDeclaration(kind + name + " takes " + size + " bytes");
        }
    }

    private void addAccessibility(long access, String description, long descriptionHash) {
        if (access != 0 && isMissing(Hashes.mix(descriptionHash, -access))) {
            result.missing.add(description + " is " + Dwarf.formatConstant("DW_ACCESS_", access));
        }
    }

    private void readLeaf(String name) {
        switch (die.tag()) {
            case DW_TAG_member -> {
                String location = die.getFlag(DW_AT_declaration)
                        ? "static"
                        : "at " + readConstant(die, DW_AT_data_member_location);
                addDeclaration(name + " is a field of type " + declarations.formatType(die) + ", " + location);
                addAccessibility(readConstant(die, DW_AT_accessibility), name, Hashes.of(name));
            }
            case DW_TAG_inheritance -> {
                String base = name + " extends " + declarations.formatType(die) + " at "
                        + readConstant(die, DW_AT_data_member_location);
                addDeclaration(base);
                addAccessibility(readConstant(die, DW_AT_accessibility), base, Hashes.of(base));
            }
            case DW_TAG_typedef -> addDeclaration(name + " aliases " + declarations.formatType(die));
            case DW_TAG_enumerator -> addDeclaration(name + " is " + readConstant(die, DW_AT_const_value));
            case DW_TAG_variable -> {
                String variable = die.has(DW_AT_location) ? declarations.formatVariable(die.offset()) : "";
                LocationLists.readLocations(die, DW_AT_location, (start, end, expression) -> {
                    if (expression.hasMore()) {
                        addDeclaration("the static " + variable + " is "
                                + LocationNormalizer.describe(
                                        locations.computeKey(die, StaticExpressions.toPlainForm(expression), 0)));
                    }
                });
            }
            default -> {}
        }
    }

    private void readMethod(DieCursor die, String name) {
        if (!die.has(DW_AT_name) || die.hasOrigin()) {
            die.skipChildren();
            return;
        }
        long line = readConstant(die, DW_AT_decl_line);
        long access = readConstant(die, DW_AT_accessibility);
        StringJoiner types = new StringJoiner(", ", declarations.formatType(die) + " " + name + "(", ")");
        List<Variable> variables = new ArrayList<>();
        for (boolean hasChildren = die.hasChildren(); hasChildren && die.next(); die.skipChildren()) {
            boolean isParameter = die.tag() == DW_TAG_formal_parameter;
            if (isParameter) {
                types.add(declarations.formatType(die));
            }
            String variableName = isParameter || die.tag() == DW_TAG_variable ? die.getString(DW_AT_name) : null;
            if (variableName != null) {
                variables.add(new Variable(declarations.formatType(die), variableName, isParameter));
            }
        }
        // GraalVM declares a method twice, once without its line and names.
        String method = "the method " + types;
        long methodHash = Hashes.of(method);
        if (isMissing(methodHash)) {
            result.missing.add(method);
        }
        addAccessibility(access, method, methodHash);
        if (line != 0 && isMissing(Hashes.mix(methodHash, line))) {
            result.missing.add(method + " at line " + line);
        }
        for (int i = 0; i < variables.size(); i++) {
            Variable variable = variables.get(i);
            long hash = Hashes.mix(Hashes.mix(methodHash, i), Hashes.of(variable.type()));
            if (!isMissing(Hashes.mix(hash, Hashes.of(variable.name())))) {
                continue;
            }
            if (variable.isParameter()
                    && PLACEHOLDER_NAME.matcher(variable.name()).matches()) {
                result.hasRenamedParameter = true;
            } else {
                result.missing.add(method + " with the variable " + variable.type() + " " + variable.name());
            }
        }
    }

    /** Returns the value of an attribute of class constant, or else 0. */
    private static long readConstant(DieCursor die, int attribute) {
        return Forms.isConstant(die.getForm(attribute)) ? die.getNumber(attribute, 0) : 0;
    }
}
