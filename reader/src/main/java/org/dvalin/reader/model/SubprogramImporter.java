package org.dvalin.reader.model;

import static org.dvalin.formats.dwarf.Dwarf.*;

import it.unimi.dsi.fastutil.longs.LongAVLTreeSet;
import it.unimi.dsi.fastutil.longs.LongSortedSet;
import java.util.Arrays;
import org.dvalin.formats.io.Cursor;
import org.dvalin.model.Address;
import org.dvalin.model.CodeBuilder;
import org.dvalin.model.Location;
import org.dvalin.model.ModelException;
import org.dvalin.model.ProgramBuilder;
import org.dvalin.model.Variable;
import org.dvalin.reader.dwarf.AddressRanges;
import org.dvalin.reader.dwarf.DieCursor;
import org.dvalin.reader.dwarf.LineHeader;
import org.dvalin.reader.dwarf.LineTable;
import org.dvalin.reader.dwarf.LocationLists;
import org.jspecify.annotations.Nullable;

/**
 * Converts subprograms of any producer to the model's code: inlined subroutines to scopes, the line table to rows and
 * locations to live ranges. Not thread-safe.
 */
public final class SubprogramImporter {
    private static final int ROOT = 0;

    private final DieCursor die;
    private final OriginResolver resolver;
    private final ProgramBuilder program;
    private final LineTable lines = new LineTable();
    private final AddressRanges parts = new AddressRanges();
    private final AddressRanges ranges = new AddressRanges();
    private final SubprogramTree tree = new SubprogramTree();
    private final RowMerger rows = new RowMerger(tree, lines);
    private final SubprogramTree partTree = new SubprogramTree();
    private final RowMerger partRows = new RowMerger(partTree, lines);
    private final LocationLists.Visitor onLocation = this::addLocation;

    /** For each enclosing DIE of the cursor: its scope, and the indices of its address ranges in the tree. */
    private int[] openScopes = new int[64];

    private int[] firstRanges = new int[64];
    private int[] endRanges = new int[64];
    private int depth;
    /** The addresses of the subprogram's line copies. */
    private final LongSortedSet lineCopies = new LongAVLTreeSet();

    /** The number of the current subprogram's address ranges that were added to the program. */
    private int submittedPartCount;

    private @Nullable Variable variable;

    public SubprogramImporter(DieCursor die, OriginResolver resolver, ProgramBuilder program) {
        this.die = die;
        this.resolver = resolver;
        this.program = program;
    }

    /** Reads the line table of the cursor's current unit. Call this before reading the unit's subprograms. */
    public void startUnit() {
        LineHeader header = LineHeader.readWithoutFiles(die);
        if (header == null) {
            lines.clear();
        } else {
            lines.read(die, header);
        }
    }

    /** Adds the subprogram under the cursor to the program, and leaves the cursor past its children. */
    public void readSubprogram() {
        submittedPartCount = 0;
        resumeSubprogram();
    }

    /** Retries the subprogram under the cursor after {@link #readSubprogram} failed, without the ranges that it added. */
    public void resumeSubprogram() {
        long offset = die.offset();
        // Linkers relocate discarded code to a tombstone address at either end of the address space.
        if (parts.read(die).count() == 0 || parts.start(0) <= 0) {
            die.skipChildren();
            return;
        }
        tree.clear();
        lineCopies.clear();
        tree.addScope(ROOT, resolver.resolveOrigin(die), null, 0, 0);
        depth = -1;
        if (enterScope(ROOT, parts)) {
            readChildren();
        }
        try {
            if (parts.count() == 1) {
                submitPart(0, tree, rows);
            } else {
                submitParts();
            }
        } catch (ModelException e) {
            throw die.moveTo(offset).createError(String.valueOf(e.getMessage()));
        }
    }

    /** Returns the line table that {@link #startUnit} read. */
    public LineTable getLineTable() {
        return lines;
    }

    /** Adds {@code size} bytes at {@code start} that have line rows but no DIE to the program, as code of {@code origin}. */
    public void readLineRows(OriginResolver.Origin origin, long start, int size) {
        tree.clear();
        tree.addScope(ROOT, origin, null, 0, 0);
        program.code(origin.method(), Address.of(start), size, code -> {
            tree.beginPart(code, start, start + size);
            rows.mergeRows(code, resolver, start, start + size);
        });
    }

    private void readChildren() {
        while (depth >= 0) {
            if (!die.nextWithContent()) {
                depth--;
                continue;
            }
            resolver.validateDie(die);
            int tag = die.tag();
            if (tag == DW_TAG_inlined_subroutine) {
                readCall();
            } else if (tag == DW_TAG_lexical_block) {
                enterScope(openScopes[depth], ranges.read(die));
            } else {
                if (resolver.keepsBlocks() && isInBlock()) {
                    readBlockMember(tag);
                }
                if (die.has(DW_AT_location) && (tag == DW_TAG_formal_parameter || tag == DW_TAG_variable)) {
                    readVariable();
                }
                die.skipChildren();
            }
        }
    }

    private boolean isInBlock() {
        return firstRanges[depth] < endRanges[depth] && tree.rangeScope(firstRanges[depth]) == SubprogramTree.BLOCK;
    }

    /** The block of a line copy holds a typedef, and any other block holds locals. */
    private void readBlockMember(int tag) {
        if (tag == DW_TAG_typedef) {
            lineCopies.add(tree.rangeStart(firstRanges[depth]));
            return;
        }
        Variable local = tree.origin(openScopes[depth]).resolveVariable(die);
        for (int range = firstRanges[depth]; local != null && range < endRanges[depth]; range++) {
            tree.addLiveRange(openScopes[depth], local, tree.rangeStart(range), tree.rangeEnd(range), null);
        }
    }

    private void readCall() {
        if (ranges.read(die).count() == 0) {
            die.skipChildren();
            return;
        }
        int scope = tree.addScope(
                openScopes[depth],
                resolver.resolveOrigin(die),
                resolver.resolveFile(die.getNumber(DW_AT_call_file, -1)),
                Math.max(0, (int) die.getNumber(DW_AT_call_line, 0)),
                Math.max(0, (int) die.getNumber(DW_AT_GNU_discriminator, 0)));
        enterScope(scope, ranges);
    }

    /** Records the address ranges of a scope or lexical block, and pushes it if it has children. */
    private boolean enterScope(int scope, AddressRanges covered) {
        int first = tree.rangeCount();
        for (int i = 0; i < covered.count(); i++) {
            tree.addRange(
                    die.tag() == DW_TAG_lexical_block ? SubprogramTree.BLOCK : scope, covered.start(i), covered.end(i));
        }
        if (!die.hasChildren()) {
            return false;
        }
        if (++depth == openScopes.length) {
            if (depth > 4 * CodeBuilder.MAX_INLINE_DEPTH) {
                throw die.createError("calls and blocks nest deeper than the limit of " + CodeBuilder.MAX_INLINE_DEPTH);
            }
            openScopes = Arrays.copyOf(openScopes, 2 * depth);
            firstRanges = Arrays.copyOf(firstRanges, 2 * depth);
            endRanges = Arrays.copyOf(endRanges, 2 * depth);
        }
        openScopes[depth] = scope;
        firstRanges[depth] = first;
        endRanges[depth] = tree.rangeCount();
        return true;
    }

    private void readVariable() {
        variable = tree.origin(openScopes[depth]).resolveVariable(die);
        if (variable != null) {
            LocationLists.readLocations(die, DW_AT_location, onLocation);
        }
    }

    private void addLocation(long start, long end, Cursor expression) {
        Location location = resolver.readLocation(die, expression);
        if (location == null || variable == null) {
            return;
        }
        if (end != LocationLists.WHOLE_SCOPE) {
            tree.addLiveRange(openScopes[depth], variable, start, end, location);
            return;
        }
        for (int range = firstRanges[depth]; range < endRanges[depth]; range++) {
            tree.addLiveRange(openScopes[depth], variable, tree.rangeStart(range), tree.rangeEnd(range), location);
        }
    }

    private void submitParts() {
        PartIndex scopeRanges = tree.groupRangesByPart(parts);
        PartIndex liveRanges = tree.groupLiveRangesByPart(parts);
        for (int part = submittedPartCount; part < parts.count(); part++) {
            tree.extractPart(scopeRanges.getRangeIndices(part), liveRanges.getRangeIndices(part), partTree);
            submitPart(part, partTree, partRows);
            submittedPartCount++;
        }
    }

    private void submitPart(int part, SubprogramTree content, RowMerger merger) {
        long start = parts.start(part);
        long size = parts.end(part) - start;
        if (size < 0 || size > Integer.MAX_VALUE) {
            throw new ModelException(tree.origin(ROOT).method(), "its code is larger than the limit of 2 GiB");
        }
        program.code(tree.origin(ROOT).method(), Address.of(start), (int) size, code -> {
            if (part != 0) {
                code.partOf(Address.of(parts.start(0)));
            }
            content.beginPart(code, start, start + size);
            merger.mergeRows(code, resolver, start, start + size);
            if (!lineCopies.isEmpty()) {
                lineCopies.subSet(start, start + size).forEach((long copy) -> code.lineCopy((int) (copy - start)));
            }
            content.finishPart(code, start, start + size);
        });
    }
}
