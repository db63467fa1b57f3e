package org.dvalin.reader.pe;

import static org.dvalin.formats.dwarf.Dwarf.*;
import static org.dvalin.reader.dwarf.DieCursor.NO_OFFSET;

import java.util.List;
import java.util.function.Function;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.dwarf.DebugSection;
import org.dvalin.reader.dwarf.DieCursor;
import org.dvalin.reader.dwarf.DwarfFile;
import org.jspecify.annotations.Nullable;

/** The declarations of all units, and the references between them. */
final class NativeDeclarationIndex {
    private static final int MAX_SCOPES = 256;

    private final DwarfFile dwarf;
    private final List<NativeUnit> units;

    NativeDeclarationIndex(DwarfFile dwarf, List<NativeUnit> units) {
        this.dwarf = dwarf;
        this.units = units;
    }

    List<NativeUnit> units() {
        return units;
    }

    NativeUnit getUnit(NativeDie die) {
        return units.get(dwarf.requireUnit(die.offset).index());
    }

    @Nullable
    NativeDie findDie(long offset) {
        return offset == NO_OFFSET
                ? null
                : units.get(dwarf.requireUnit(offset).index()).findDie(offset);
    }

    /** Returns the end of the chain of abstract origins, which is {@code instance} if it has none. */
    NativeDie resolveAbstractOrigin(NativeDie instance) {
        NativeDie die = instance;
        for (int step = 0; step < DieCursor.MAX_ORIGIN_CHAIN_LENGTH; step++) {
            NativeDie next = findDie(die.abstractOrigin);
            if (next == null) {
                return die;
            }
            die = next;
        }
        throw createError(instance, "the DIE has a cycle of abstract origins");
    }

    /** Returns an attribute of {@code start}, or otherwise of its abstract origin or specification. */
    <T> @Nullable T findInheritedAttribute(NativeDie start, Function<NativeDie, @Nullable T> attribute) {
        NativeDie die = start;
        for (int step = 0; die != null && step < DieCursor.MAX_ORIGIN_CHAIN_LENGTH; step++) {
            T value = attribute.apply(die);
            if (value != null) {
                return value;
            }
            die = findDie(die.abstractOrigin != NO_OFFSET ? die.abstractOrigin : die.specification);
        }
        return null;
    }

    @Nullable
    NativeDie findTypeDie(NativeDie die) {
        return findInheritedAttribute(die, each -> findDie(each.type));
    }

    /** Returns the DIE that supplies the name of {@code die}, and therefore its enclosing namespace or class. */
    NativeDie findNamingDie(NativeDie die) {
        NativeDie first = findInheritedAttribute(
                die, each -> each.abstractOrigin == NO_OFFSET && each.specification == NO_OFFSET ? each : null);
        return first != null && first.name != null ? first : die;
    }

    /** Formats the enclosing namespaces, classes and functions of a DIE, each followed by {@code ::}. */
    String formatScopePrefix(NativeDie die) {
        StringBuilder prefix = new StringBuilder();
        NativeDie outer = die.parent;
        for (int step = 0; outer != null && step < MAX_SCOPES; step++) {
            NativeDie namingDie = findNamingDie(outer);
            String anonymous = outer.tag == DW_TAG_namespace ? "`anonymous namespace'" : "<unnamed>";
            prefix.insert(0, (namingDie.name != null ? namingDie.name : anonymous) + "::");
            outer = namingDie.parent;
        }
        return prefix.toString();
    }

    BadInputException createError(NativeDie die, String cause) {
        return new BadInputException(dwarf.getSection(DebugSection.INFO), die.offset, cause);
    }
}
