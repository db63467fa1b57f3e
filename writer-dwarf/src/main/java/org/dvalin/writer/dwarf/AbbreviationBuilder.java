package org.dvalin.writer.dwarf;

import static org.dvalin.formats.dwarf.Dwarf.*;

import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import java.util.ArrayList;
import java.util.List;
import org.dvalin.formats.io.ByteSink;
import org.jspecify.annotations.Nullable;

/**
 * Derives a unit's abbreviations (DWARF 5 section 7.5.3) from the DIEs as they are written, so the two cannot disagree.
 * Each unit lists only the abbreviations that it uses, because gdb parses the table again for every unit when it loads
 * a file.
 */
final class AbbreviationBuilder {
    /** A prefix of an abbreviation: a tag and its first attributes. The trie is shared by all units of one thread. */
    static final class TrieNode {
        private final @Nullable TrieNode previous;
        private final int name;
        private final int form;
        /** The value, if the form is {@code DW_FORM_implicit_const}. */
        private final int constant;

        private int id;
        private @Nullable TrieNode firstChild;
        private @Nullable TrieNode nextSibling;
        private int codeWithChildren;
        private int codeWithoutChildren;

        private TrieNode(@Nullable TrieNode previous, int name, int form, int constant) {
            this.constant = constant;
            this.previous = previous;
            this.name = name;
            this.form = form;
        }

        TrieNode getOrAddChild(int attribute, int attributeForm, int value) {
            for (TrieNode child = firstChild; child != null; child = child.nextSibling) {
                if (child.name == attribute && child.form == attributeForm && child.constant == value) {
                    return child;
                }
            }
            TrieNode added = new TrieNode(this, attribute, attributeForm, value);
            added.nextSibling = firstChild;
            firstChild = added;
            return added;
        }
    }

    /** An abbreviation for one call site saves its own size after about this many calls. */
    private static final int MIN_CALL_SITE_COUNT = 12;

    private static final int FILE_BITS = 20;

    /**
     * By abbreviation, file and line: the call count in this unit or, from {@link #MIN_CALL_SITE_COUNT} on, that constant plus the
     * site's index.
     */
    private Long2IntOpenHashMap callSites = new Long2IntOpenHashMap();

    private final List<TrieNode> frequentSites = new ArrayList<>();
    private int lastNodeId;
    private final @Nullable TrieNode[] byTag = new TrieNode[0x80];
    private final List<TrieNode> used = new ArrayList<>();
    private SectionContribution table = new SectionContribution(256);

    TrieNode getTagNode(int tag) {
        TrieNode first = byTag[tag];
        if (first == null) {
            first = new TrieNode(null, tag, 0, 0);
            byTag[tag] = first;
        }
        return first;
    }

    /** Counts a call. For a frequent site, returns an abbreviation with file and line as implicit constants. */
    @Nullable
    TrieNode countCallSite(TrieNode abbreviation, int file, int line) {
        if (file >>> FILE_BITS != 0) {
            return null;
        }
        abbreviation.id = abbreviation.id != 0 ? abbreviation.id : ++lastNodeId;
        long key = ((long) abbreviation.id << FILE_BITS | file) << Integer.SIZE | line;
        int state = callSites.get(key);
        if (state < MIN_CALL_SITE_COUNT - 1) {
            callSites.put(key, state + 1);
            return null;
        }
        if (state == MIN_CALL_SITE_COUNT - 1) {
            state = MIN_CALL_SITE_COUNT + frequentSites.size();
            callSites.put(key, state);
            TrieNode withFile = new TrieNode(abbreviation, DW_AT_call_file, DW_FORM_implicit_const, file);
            frequentSites.add(new TrieNode(withFile, DW_AT_call_line, DW_FORM_implicit_const, line));
        }
        return frequentSites.get(state - MIN_CALL_SITE_COUNT);
    }

    int getCode(TrieNode abbreviation, boolean hasChildren) {
        int code = hasChildren ? abbreviation.codeWithChildren : abbreviation.codeWithoutChildren;
        return code != 0 ? code : declareAbbreviation(abbreviation, hasChildren);
    }

    private int declareAbbreviation(TrieNode abbreviation, boolean hasChildren) {
        used.add(abbreviation);
        if (hasChildren) {
            abbreviation.codeWithChildren = used.size();
        } else {
            abbreviation.codeWithoutChildren = used.size();
        }
        writeSpecification(abbreviation, hasChildren, table.bytes.uleb(used.size()));
        table.bytes.u16(0);
        return used.size();
    }

    private void writeSpecification(TrieNode node, boolean hasChildren, ByteSink out) {
        if (node.previous == null) {
            out.uleb(node.name).u8(hasChildren ? 1 : 0);
        } else {
            writeSpecification(node.previous, hasChildren, out);
            out.uleb(node.name).uleb(node.form);
            if (node.form == DW_FORM_implicit_const) {
                out.sleb(node.constant);
            }
        }
    }

    /** Returns the table of the unit just written, and starts an empty one. */
    SectionContribution finish() {
        for (TrieNode abbreviation : used) {
            abbreviation.codeWithChildren = 0;
            abbreviation.codeWithoutChildren = 0;
        }
        used.clear();
        frequentSites.clear();
        callSites = callSites.isEmpty() ? callSites : new Long2IntOpenHashMap(256);
        SectionContribution finished = table;
        finished.bytes.u8(0);
        table = new SectionContribution(256);
        return finished;
    }
}
