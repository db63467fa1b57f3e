package org.dvalin.reader.model;

import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.ArrayList;
import java.util.List;
import org.dvalin.formats.BadInputException;
import org.dvalin.reader.dwarf.DwarfUnit;
import org.dvalin.support.BinarySearch;
import org.jspecify.annotations.Nullable;

/** The declarations of a Java unit, without its code. */
final class JavaUnit {
    final DwarfUnit header;
    final boolean isDvalin;
    /** The DIEs that can be referenced, in offset order. */
    final List<JavaDie> dies = new ArrayList<>(4);
    /** The direct children of the unit and of its namespaces. */
    final List<JavaDie> topLevel = new ArrayList<>(2);

    /** One class declaration around each of the {@link ClasslessMethods}. No DIE references these. */
    final List<JavaDie> syntheticClasses = new ArrayList<>(0);

    final List<AbstractInstance> abstractInstances = new ArrayList<>(0);
    /** The line table's files by index, or none if it has no line table. */
    @Nullable
    String[] files = new String[0];

    /** The offsets of its compiled methods. */
    final LongArrayList code = new LongArrayList();

    JavaUnit(DwarfUnit header, boolean isDvalin) {
        this.header = header;
        this.isDvalin = isDvalin;
    }

    @Nullable
    String getFile(long index) {
        return index >= 0 && index < files.length ? files[(int) index] : null;
    }

    @Nullable
    JavaDie findDie(long offset) {
        int index = BinarySearch.findPartitionPoint(0, dies.size(), i -> dies.get(i).offset < offset);
        return index < dies.size() && dies.get(index).offset == offset ? dies.get(index) : null;
    }

    BadInputException createError(long offset, String cause) {
        return new BadInputException(header.file().getSection(header.section()), offset, cause);
    }
}
