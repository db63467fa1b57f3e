package org.dvalin.writer.codeview.records;

/** The data for one method's symbol records, in few objects because threads access methods in random order. */
final class MethodInfo {
    private final byte[] name;
    private final int type;
    /** For each variable, its type index and its size in bytes. */
    private final int[] variables;

    private final int parameterCount;

    MethodInfo(byte[] name, int type, int[] variables, int parameterCount) {
        this.name = name;
        this.type = type;
        this.variables = variables;
        this.parameterCount = parameterCount;
    }

    /** The class-qualified name. */
    byte[] name() {
        return name;
    }

    int type() {
        return type;
    }

    int variableCount() {
        return variables.length / 2;
    }

    boolean isParameter(int variable) {
        return variable < parameterCount;
    }

    int getTypeIndex(int variable) {
        return variables[2 * variable];
    }

    int getValueSize(int variable) {
        return variables[2 * variable + 1];
    }
}
