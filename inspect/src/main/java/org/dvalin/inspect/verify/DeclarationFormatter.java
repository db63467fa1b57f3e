package org.dvalin.inspect.verify;

import static org.dvalin.formats.dwarf.Dwarf.*;

import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import org.dvalin.formats.dwarf.DebugSection;
import org.dvalin.formats.dwarf.Dwarf;
import org.dvalin.reader.dwarf.DieCursor;
import org.dvalin.reader.dwarf.DwarfFile;
import org.dvalin.reader.dwarf.DwarfUnit;
import org.dvalin.reader.dwarf.Forms;
import org.jspecify.annotations.Nullable;

/** Formats types and variables by name, which is independent of DIE offsets. Not thread-safe. */
final class DeclarationFormatter {
    /** Bounds cycles of type references. */
    private static final int MAX_TYPE_DEPTH = 24;

    /** JVMS 4.3.3. */
    private static final int MAX_PARAMETER_COUNT = 255;

    private final DieCursor localCursor;
    private final DieCursor externalCursor;
    private Long2ObjectOpenHashMap<String> localCache = new Long2ObjectOpenHashMap<>();
    private final Long2ObjectOpenHashMap<String> externalCache = new Long2ObjectOpenHashMap<>();
    private @Nullable DwarfUnit unit;

    DeclarationFormatter(DwarfFile file) {
        localCursor = new DieCursor(file);
        externalCursor = new DieCursor(file);
    }

    /** Sets the current unit. Results for its DIEs are cached until the next call. */
    void setUnit(DwarfUnit newUnit) {
        unit = newUnit;
        localCache = new Long2ObjectOpenHashMap<>();
    }

    /** The type and name of the variable at an offset, as in {@code int count}. */
    String formatVariable(long offset) {
        return formatDie(offset, 0);
    }

    /** As {@link #formatVariable}, but a parameter has its distance from the last parameter instead of its name. */
    String formatVariableByPosition(long offset) {
        String variable = formatVariable(offset);
        if (unit == null || unit.section() != DebugSection.INFO) {
            return variable;
        }
        DieCursor die = (unit.contains(offset) ? localCursor : externalCursor).moveTo(offset);
        int distance = 0;
        while (die.tag() == DW_TAG_formal_parameter && distance <= MAX_PARAMETER_COUNT) {
            distance++;
            die.skipChildren();
            die.next();
        }
        return distance == 0 || variable.endsWith(" this")
                ? variable
                : variable.substring(0, variable.lastIndexOf(' ') + 1) + "(parameter " + distance + " from the end)";
    }

    /** Formats the type of the cursor's current DIE. */
    String formatType(DieCursor die) {
        return die.has(DW_AT_type) ? formatDie(die.getReference(DW_AT_type), 0) : "void";
    }

    /** The name of the current DIE, without the suffix that the rewriter adds on a class name collision. */
    static @Nullable String getOriginalName(DieCursor die) {
        String name = die.getString(DW_AT_name);
        return name == null || name.indexOf('#') < 0 ? name : name.replaceFirst("#\\d+$", "");
    }

    private String formatDie(long offset, int depth) {
        if (offset == DieCursor.NO_OFFSET
                || depth > MAX_TYPE_DEPTH
                || unit == null
                || unit.section() != DebugSection.INFO) {
            return "?";
        }
        boolean isLocal = unit.contains(offset);
        Long2ObjectOpenHashMap<String> cache = isLocal ? localCache : externalCache;
        String text = cache.get(offset);
        if (text == null) {
            text = formatDie((isLocal ? localCursor : externalCursor).moveTo(offset), depth + 1);
            cache.put(offset, text);
        }
        return text;
    }

    private String formatDie(DieCursor die, int depth) {
        int tag = die.tag();
        String name = getOriginalName(die);
        if (name == null && (die.hasOrigin() || die.has(DW_AT_signature))) {
            return formatDie(die.hasOrigin() ? die.getOriginOffset() : die.getReference(DW_AT_signature), depth);
        }
        boolean isVariable = tag == DW_TAG_variable || tag == DW_TAG_formal_parameter || tag == DW_TAG_member;
        if (name != null && !isVariable) {
            return tag == DW_TAG_base_type ? formatBaseType(die, name) : name;
        }
        boolean isTyped = die.has(DW_AT_type);
        long target = die.getReference(DW_AT_type);
        long size = die.getNumber(DW_AT_byte_size, die.unit().addressSize());
        String suffix = isVariable
                ? " " + name
                : switch (tag) {
                    case DW_TAG_pointer_type -> size == die.unit().addressSize() ? "*" : "*" + size;
                    case DW_TAG_array_type -> "[" + formatArrayLength(die) + "]";
                    default -> " of tag " + FindingCollector.formatHex(tag);
                };
        return (isTyped ? formatDie(target, depth) : "void") + suffix;
    }

    /** Appends the size and encoding, unless they are those of the Java primitive of that name. */
    private static String formatBaseType(DieCursor die, String name) {
        long size = die.getNumber(DW_AT_byte_size, 0);
        int encoding = (int) die.getNumber(DW_AT_encoding, 0);
        boolean isJavaPrimitive = switch (name) {
            case "boolean" -> size == 1 && encoding == DW_ATE_boolean;
            case "byte" -> size == 1 && encoding == DW_ATE_signed;
            case "char" -> size == 2 && encoding == DW_ATE_unsigned;
            case "short" -> size == 2 && encoding == DW_ATE_signed;
            case "int" -> size == 4 && encoding == DW_ATE_signed;
            case "long" -> size == 8 && encoding == DW_ATE_signed;
            case "float" -> size == 4 && encoding == DW_ATE_float;
            case "double" -> size == 8 && encoding == DW_ATE_float;
            default -> false;
        };
        return isJavaPrimitive ? name : name + " (" + size + "-byte " + Dwarf.formatConstant("DW_ATE_", encoding) + ")";
    }

    private static String formatArrayLength(DieCursor array) {
        boolean bounded = array.hasChildren() && array.next() && array.tag() == DW_TAG_subrange_type;
        int bound = array.has(DW_AT_count) ? DW_AT_count : DW_AT_upper_bound;
        return bounded && Forms.isConstant(array.getForm(bound))
                ? Long.toString(array.getNumber(bound, 0) + (bound == DW_AT_count ? 0 : 1))
                : "";
    }
}
