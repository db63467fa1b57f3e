package org.dvalin.model;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The inline tree of one {@link Code}, as columns. Scope {@link #ROOT} is the compiled method. */
public final class Scopes {
    public static final int ROOT = 0;
    /** The parent of the root, and the entry of a scope that is entered at its lowest offset. */
    public static final int NONE = -1;

    private int count;
    private int[] parents = new int[16];
    private int[] depths = new int[16];
    private Method[] methods = new Method[16];
    private @Nullable String[] callFiles = new String[16];
    private int[] callLines = new int[16];
    private int[] discriminators = new int[16];
    private int[] entries = new int[16];

    Scopes() {}

    void clear() {
        count = 0;
    }

    /** Adds a scope and returns its index. */
    public int add(int parent, Method method, @Nullable String callFile, int callLine) {
        if (count == parents.length) {
            grow();
        }
        parents[count] = parent;
        depths[count] = parent == NONE ? 0 : depths[parent] + 1;
        methods[count] = method;
        callFiles[count] = callFile;
        callLines[count] = callLine;
        discriminators[count] = 0;
        entries[count] = NONE;
        return count++;
    }

    private void grow() {
        int capacity = 2 * count;
        parents = Arrays.copyOf(parents, capacity);
        depths = Arrays.copyOf(depths, capacity);
        methods = Arrays.copyOf(methods, capacity);
        callFiles = Arrays.copyOf(callFiles, capacity);
        callLines = Arrays.copyOf(callLines, capacity);
        discriminators = Arrays.copyOf(discriminators, capacity);
        entries = Arrays.copyOf(entries, capacity);
    }

    public int count() {
        return count;
    }

    public int parent(int scope) {
        return parents[scope];
    }

    /** Reparents {@code scope}. The new {@code parent} must have the same depth as the current one. */
    public void setParent(int scope, int parent) {
        parents[scope] = parent;
    }

    /** The number of inlined calls between the root and this scope, itself included. */
    public int depth(int scope) {
        return depths[scope];
    }

    /** The compiled method for the root, otherwise the inlined callee. */
    public Method method(int scope) {
        return methods[scope];
    }

    public @Nullable String callFile(int scope) {
        return callFiles[scope];
    }

    /** The line of the call in {@link #callFile}, or 0. */
    public int callLine(int scope) {
        return callLines[scope];
    }

    public void setCallLine(int scope, int line) {
        callLines[scope] = line;
    }

    /** Distinguishes calls on the same line; 0 if the compiler specified none. */
    public int discriminator(int scope) {
        return discriminators[scope];
    }

    public void setDiscriminator(int scope, int discriminator) {
        discriminators[scope] = discriminator;
    }

    /** The entry offset of the call, where debuggers set a breakpoint on it, or {@link #NONE}. */
    public int entry(int scope) {
        return entries[scope];
    }

    public void setEntry(int scope, int offset) {
        entries[scope] = offset;
    }

    /** Whether {@code inner} is {@code outer} or a descendant of it. */
    public boolean contains(int outer, int inner) {
        return findAncestor(inner, depths[outer]) == outer;
    }

    /** Returns the ancestor of {@code scope} at {@code depth}, or {@code scope} itself if it is no deeper. */
    public int findAncestor(int scope, int depth) {
        int ancestor = scope;
        while (depths[ancestor] > depth) {
            ancestor = parents[ancestor];
        }
        return ancestor;
    }
}
