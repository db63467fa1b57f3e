package org.dvalin.inspect.verify;

import it.unimi.dsi.fastutil.longs.LongList;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.pe.PeFile;
import org.dvalin.formats.pe.PeSection;
import org.dvalin.unwind.pdb.PdbLocator;
import org.dvalin.unwind.pdb.PdbModule;
import org.dvalin.unwind.pdb.PdbScope;
import org.dvalin.unwind.pdb.PdbSymbolizer;
import org.jspecify.annotations.Nullable;

/** Checks the procedures, inline sites and lines of a Windows image's PDB. A module counts as a unit. */
final class PdbChecks {
    private final PdbSymbolizer pdb;
    private final FindingCollector findings = new FindingCollector();
    private final AddressSet code = new AddressSet();
    /** The addresses of the last scope at each depth. */
    private final List<AddressSet> openScopes = new ArrayList<>();

    private int procedureCount;

    private PdbChecks(PeFile image, PdbSymbolizer pdb) {
        this.pdb = pdb;
        for (PeSection section : image.sections()) {
            if (section.isExecutable()) {
                code.add((long) section.number() << 32, ((long) section.number() << 32) + section.size());
            }
        }
    }

    static VerifyReport verify(Path file, @Nullable Path original) throws IOException {
        if (original != null) {
            throw new BadInputException(file, "is a Windows image, which cannot be compared with an original");
        }
        try (PeFile image = PeFile.open(file);
                PdbSymbolizer pdb = PdbLocator.require(image)) {
            PdbChecks checks = new PdbChecks(image, pdb);
            for (int index = 0; index < pdb.getModuleCount(); index++) {
                int module = index;
                checks.findings.runCatching(() -> checks.checkModule(pdb.readModule(module)));
            }
            return new VerifyReport(
                    file, null, pdb.getModuleCount(), checks.procedureCount, 0, checks.findings.toList(), Map.of());
        }
    }

    private void checkModule(PdbModule module) {
        module.requireLineFiles();
        module.forEachProcedure(scopes -> {
            procedureCount++;
            checkProcedure(module, scopes.get(0));
            scopes.forEach(this::checkNesting);
        });
    }

    private void checkProcedure(PdbModule module, PdbScope procedure) {
        long start = procedure.ranges().getLong(0);
        long end = procedure.ranges().getLong(1);
        if (start == end) {
            return;
        }
        if (!pdb.hasContribution(start) || !pdb.hasContribution(end - 1)) {
            findings.report(
                    Check.ADDRESS_INDEX,
                    () -> formatScope(procedure, start) + " is not in the PDB's section contributions");
        }
        if (module.countLineRows(start, end) == 0) {
            findings.report(Check.LINE_COVERAGE, () -> formatScope(procedure, start) + " has no line rows");
        }
    }

    private void checkNesting(PdbScope scope) {
        if (openScopes.size() == scope.depth()) {
            openScopes.add(new AddressSet());
        }
        AddressSet addresses = openScopes.get(scope.depth());
        addresses.clear();
        LongList ranges = scope.ranges();
        for (int i = 0; i < ranges.size(); i += 2) {
            if (ranges.getLong(i) < ranges.getLong(i + 1)) {
                addresses.add(ranges.getLong(i), ranges.getLong(i + 1));
            }
        }
        addresses.normalize();
        PdbScope parent = scope.parent();
        long outside = addresses.findFirstOutside(parent == null ? code : openScopes.get(parent.depth()));
        if (outside != AddressSet.NONE) {
            findings.report(
                    Check.SCOPE_OUTSIDE_PARENT,
                    () -> formatScope(scope, outside) + " is outside "
                            + (parent == null ? "the executable sections" : parent.name()));
        }
    }

    private static String formatScope(PdbScope scope, long address) {
        return scope.name() + " at section " + (address >>> 32) + ", offset "
                + FindingCollector.formatHex(address & 0xffffffffL) + ",";
    }
}
