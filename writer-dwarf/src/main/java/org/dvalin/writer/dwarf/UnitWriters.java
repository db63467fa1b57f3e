package org.dvalin.writer.dwarf;

/** The writers and tables of the unit that is being encoded. */
record UnitWriters(
        DieWriter dies,
        AddressEncoder addresses,
        LocationExpressionEncoder expressions,
        FileTable files,
        ListTable rangeLists,
        ListTable locationLists) {}
