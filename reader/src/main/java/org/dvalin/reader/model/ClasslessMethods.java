package org.dvalin.reader.model;

import static org.dvalin.formats.dwarf.Dwarf.DW_AT_containing_type;
import static org.dvalin.formats.dwarf.Dwarf.DW_AT_linkage_name;
import static org.dvalin.formats.dwarf.Dwarf.DW_FORM_ref_sig8;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dvalin.model.ClassRef;
import org.dvalin.model.ModelException;
import org.dvalin.reader.dwarf.DieCursor;
import org.jspecify.annotations.Nullable;

/**
 * GraalVM 25.1 and later declare the methods of word and function-pointer types at the top level of one unit. Their
 * {@code DW_AT_containing_type} is a signature that no type unit has, so only the linkage name specifies the class.
 */
public final class ClasslessMethods {
    private static final long PLACEHOLDER_SIGNATURE = -1;
    private static final String NESTED_NAME_PREFIX = "_ZN";
    private static final Pattern NAME_LENGTH = Pattern.compile("[1-9][0-9]{0,4}");

    private ClasslessMethods() {}

    /**
     * Tests for the declaration of such a method.
     *
     * @param die a cursor on any DIE, which is not moved
     * @return whether the DIE's {@code DW_AT_containing_type} is the placeholder signature
     */
    public static boolean isClassless(DieCursor die) {
        return die.getForm(DW_AT_containing_type) == DW_FORM_ref_sig8
                && die.getNumber(DW_AT_containing_type, 0) == PLACEHOLDER_SIGNATURE;
    }

    /**
     * Finds the class of such a method.
     *
     * @param die a cursor on any DIE, which is not moved
     * @return the class in the linkage name; null if the DIE is not classless, or if that name has no class
     * @throws org.dvalin.formats.BadInputException if the class's name is not valid in the model
     */
    public static @Nullable ClassRef findOwner(DieCursor die) {
        String linkageName = isClassless(die) ? die.getString(DW_AT_linkage_name) : null;
        List<String> names = linkageName == null ? List.of() : parseNestedName(linkageName);
        try {
            return switch (names.size()) {
                case 2 -> ClassRef.of(names.get(0));
                case 3 -> new ClassRef(names.get(0), names.get(1));
                default -> null;
            };
        } catch (ModelException e) {
            throw die.createError(String.valueOf(e.getMessage()));
        }
    }

    /** Itanium C++ ABI 5.1.5, except that GraalVM counts UTF-16 code units and not bytes. Empty if malformed. */
    private static List<String> parseNestedName(String symbol) {
        List<String> names = new ArrayList<>();
        Matcher length = NAME_LENGTH.matcher(symbol);
        int index = symbol.startsWith(NESTED_NAME_PREFIX) ? NESTED_NAME_PREFIX.length() : symbol.length();
        while (index < symbol.length() && length.region(index, symbol.length()).lookingAt()) {
            index = length.end() + Integer.parseInt(length.group());
            names.add(symbol.substring(length.end(), Math.min(index, symbol.length())));
        }
        return symbol.startsWith("E", index) ? names : List.of();
    }
}
