package org.dvalin.reader.pe;

import static org.dvalin.formats.dwarf.Dwarf.*;
import static org.dvalin.reader.dwarf.DieCursor.NO_OFFSET;

import org.dvalin.model.Location;
import org.dvalin.reader.dwarf.DeclarationNode;
import org.dvalin.reader.model.OriginResolver;
import org.dvalin.reader.names.FunctionName;
import org.jspecify.annotations.Nullable;

/** A declaration DIE of a C, C++ or Go unit. Inlined calls are excluded. */
final class NativeDie extends DeclarationNode<NativeDie> {
    final @Nullable NativeDie parent;

    @Nullable
    String file;

    long abstractOrigin = NO_OFFSET;
    boolean bitField;
    /** The location of a variable outside any function. */
    @Nullable
    Location location;
    /** The starts and ends of a subprogram's code, in pairs. */
    long @Nullable [] code;

    /** The counterpart in the model, once it is resolved. */
    OriginResolver.@Nullable Origin origin;

    NativeDie(long offset, int tag, @Nullable NativeDie parent) {
        super(offset, tag);
        this.parent = parent;
    }

    /** Names a function that has no name in DWARF after the symbol at its address, if there is one. */
    void setSymbol(@Nullable String symbol) {
        linkageName = symbol;
        name = symbol == null ? null : new FunctionName(symbol).qualified();
    }

    boolean isRecord() {
        return tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type;
    }
}
