package org.dvalin.writer.dwarf;

import java.util.List;
import java.util.Map;
import org.dvalin.emitter.Unit;
import org.dvalin.formats.dwarf.DebugSection;
import org.dvalin.model.Method;
import org.dvalin.model.Type;

/**
 * A unit's contribution to each section, and the data that an index needs beyond the unit's own classes and code.
 *
 * @param callees the methods that it inlines
 * @param types the primitives, aliases and encoded references that it defines
 * @param namedDies empty unless {@link DwarfEncoder#withNamedDies} requested them
 */
public record EncodedUnit(
        Unit unit,
        Map<DebugSection, SectionContribution> sections,
        List<Unit.CodeRange> addressRanges,
        List<Method> callees,
        List<Type> types,
        List<NamedDie> namedDies) {}
