package org.dvalin.reader.pe;

import static org.dvalin.formats.dwarf.Dwarf.*;

import java.util.List;
import java.util.Objects;
import java.util.function.LongPredicate;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.io.Cursor;
import org.dvalin.model.Architecture;
import org.dvalin.model.Location;
import org.dvalin.model.ProgramBuilder;
import org.dvalin.reader.dwarf.DieCursor;
import org.dvalin.reader.dwarf.Forms;
import org.dvalin.reader.dwarf.LineTable;
import org.dvalin.reader.model.LocationReader;
import org.dvalin.reader.model.OriginResolver;
import org.dvalin.reader.model.SubprogramImporter;
import org.jspecify.annotations.Nullable;

/** Reads the code of one unit, whose functions are defined already. */
final class NativeCodeReader implements OriginResolver {
    private static final Location CFA = Location.frame(0);

    private final LocationReader locations = new LocationReader(Architecture.X86_64);
    private final NativeDeclarationIndex declarations;
    private final NativeUnit nativeUnit;
    private final LongPredicate isLoaded;
    private final UnsupportedConstructCounter unsupported;
    /** The base of {@code DW_OP_fbreg} in the current function. */
    private @Nullable Location frameBase;

    private boolean withVariables;

    NativeCodeReader(
            NativeDeclarationIndex declarations,
            NativeUnit nativeUnit,
            LongPredicate isLoaded,
            UnsupportedConstructCounter unsupported) {
        this.declarations = declarations;
        this.nativeUnit = nativeUnit;
        this.isLoaded = isLoaded;
        this.unsupported = unsupported;
    }

    /** Adds code that has line rows but no DIE. */
    void readUndeclared(DieCursor die, List<NativeDie> functions, ProgramBuilder program) {
        SubprogramImporter code = new SubprogramImporter(die.openUnit(nativeUnit.unit), this, program);
        code.startUnit();
        for (NativeDie function : functions) {
            long[] bounds = Objects.requireNonNull(function.code);
            code.readLineRows(Objects.requireNonNull(function.origin), bounds[0], (int) (bounds[1] - bounds[0]));
        }
    }

    /** Adds the code of subprograms, and returns the unit's line table. */
    LineTable read(DieCursor die, List<NativeDie> functions, ProgramBuilder program) {
        SubprogramImporter code = new SubprogramImporter(die.openUnit(nativeUnit.unit), this, program);
        code.startUnit();
        for (NativeDie function : functions) {
            die.moveTo(function.offset);
            frameBase = Forms.isBlock(die.getForm(DW_AT_frame_base))
                    ? die.<@Nullable Location>readBlock(DW_AT_frame_base, in -> readRawLocation(die, in))
                    : null;
            try {
                withVariables = true;
                code.readSubprogram();
            } catch (BadInputException e) {
                // Optimizers can emit conflicting locations for a variable. Any other error recurs on the retry.
                withVariables = false;
                die.moveTo(function.offset);
                code.resumeSubprogram();
                unsupported.add(UnsupportedConstructCounter.Kind.VARIABLES_OF_FUNCTION);
            }
        }
        return code.getLineTable();
    }

    @Override
    public Origin resolveOrigin(DieCursor die) {
        long offset = die.tag() == DW_TAG_subprogram ? die.offset() : die.getReference(DW_AT_abstract_origin);
        NativeDie function = offset == DieCursor.NO_OFFSET ? nativeUnit.unnamedCallee : declarations.findDie(offset);
        if (function == null || function.origin == null) {
            throw die.createError("the inlined call does not say of which function it is");
        }
        return function.origin;
    }

    @Override
    public @Nullable String resolveFile(long index) {
        return nativeUnit.getFile(index);
    }

    @Override
    public @Nullable Location readLocation(DieCursor die, Cursor expression) {
        if (!withVariables || !expression.hasMore()) {
            return null;
        }
        long start = expression.position();
        boolean isFrameBaseRelative = expression.u8() == DW_OP_fbreg;
        Location location = readRawLocation(die, expression.seek(start));
        if (isFrameBaseRelative && location instanceof Location.InFrame slot && !CFA.equals(frameBase)) {
            location = frameBase instanceof Location.InRegister base
                    ? Location.memory(base.register(), slot.offset())
                    : null;
        }
        if (location instanceof Location.AtAddress at
                && !isLoaded.test(at.address().offset())) {
            return null;
        }
        if (location == null) {
            unsupported.add(UnsupportedConstructCounter.Kind.LOCATIONS);
        }
        return location;
    }

    private @Nullable Location readRawLocation(DieCursor die, Cursor expression) {
        long start = expression.position();
        if (expression.remaining() == 1 && expression.u8() == DW_OP_call_frame_cfa) {
            return CFA;
        }
        return locations.read(expression.seek(start), die::getIndexedAddress);
    }

    @Override
    public void validateDie(DieCursor die) {
        if (withVariables && die.tag() == DW_TAG_inlined_subroutine && !die.has(DW_AT_abstract_origin)) {
            unsupported.add(UnsupportedConstructCounter.Kind.UNNAMED_CALLS);
        }
        if (withVariables
                && die.has(DW_AT_const_value)
                && (die.tag() == DW_TAG_variable || die.tag() == DW_TAG_formal_parameter)) {
            unsupported.add(UnsupportedConstructCounter.Kind.LOCATIONS);
        }
    }
}
