package org.dvalin.inspect.stats;

/** The counters of a set of scopes. Lists are counted in entries, whose average size is known only at the end. */
final class SizeCounters {
    long scopes;
    long codeBytes;
    long dieBytes;
    double lineBytes;
    long rangeEntries;
    long locationEntries;

    long declared;
    long located;
    long scopeBytes;
    long locatedBytes;

    void add(SizeCounters other) {
        scopes += other.scopes;
        codeBytes += other.codeBytes;
        dieBytes += other.dieBytes;
        lineBytes += other.lineBytes;
        rangeEntries += other.rangeEntries;
        locationEntries += other.locationEntries;
        declared += other.declared;
        located += other.located;
        scopeBytes += other.scopeBytes;
        locatedBytes += other.locatedBytes;
    }

    Stats.Variables toVariableStats() {
        return new Stats.Variables(declared, located, scopeBytes, locatedBytes);
    }
}
