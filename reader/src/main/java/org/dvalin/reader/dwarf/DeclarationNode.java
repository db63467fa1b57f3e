package org.dvalin.reader.dwarf;

import static org.dvalin.formats.dwarf.Dwarf.DW_AT_artificial;
import static org.dvalin.formats.dwarf.Dwarf.DW_AT_declaration;
import static org.dvalin.formats.dwarf.Dwarf.DW_AT_signature;
import static org.dvalin.formats.dwarf.Dwarf.DW_AT_specification;
import static org.dvalin.formats.dwarf.Dwarf.DW_AT_type;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToLongFunction;
import org.dvalin.model.Type;
import org.jspecify.annotations.Nullable;

/**
 * A DIE that declares a type, member, function or variable, held in memory. The importer of Java units rejects what
 * the model cannot hold, and the importer of native units counts and skips it, so each fills the tree by its own policy.
 *
 * @param <N> the importer's node type
 */
public abstract class DeclarationNode<N extends DeclarationNode<N>> {
    public static final int ABSENT = -1;

    public final long offset;
    public final int tag;
    public @Nullable String name;
    public @Nullable String linkageName;
    public long type = DieCursor.NO_OFFSET;
    /** The target of {@code DW_AT_signature} or {@code DW_AT_specification}. */
    public long specification = DieCursor.NO_OFFSET;

    public int size = ABSENT;
    /** A member's offset, a base type's encoding or a subrange's count. */
    public int number = ABSENT;

    public int line;
    public boolean isDeclaration;
    public boolean artificial;
    public List<N> children = List.of();
    /** The type in the model, once it is resolved. */
    public @Nullable Type resolvedType;

    protected DeclarationNode(long offset, int tag) {
        this.offset = offset;
        this.tag = tag;
    }

    /** Reads the flags and references of the DIE under the cursor. {@code references} resolves an attribute. */
    public final void readFlagsAndReferences(DieCursor die, IntToLongFunction references) {
        type = references.applyAsLong(DW_AT_type);
        specification = references.applyAsLong(die.has(DW_AT_signature) ? DW_AT_signature : DW_AT_specification);
        isDeclaration = die.getFlag(DW_AT_declaration);
        artificial = die.getFlag(DW_AT_artificial);
    }

    public final void addChild(N child) {
        // Most nodes are leaves, which share the empty list.
        if (children.isEmpty()) {
            children = new ArrayList<>(4);
        }
        children.add(child);
    }
}
