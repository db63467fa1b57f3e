package org.dvalin.writer.codeview.pdb;

/** The numbers assigned to the streams that have no fixed number. */
final class PdbStreamNumbers {
    static final int NAMES = 5;
    static final int TYPE_HASHES = 6;
    static final int ID_HASHES = 7;
    static final int GLOBALS = 8;
    static final int PUBLICS = 9;
    static final int SYMBOLS = 10;
    static final int SECTION_HEADERS = 11;
    static final int FIRST_MODULE = 12;

    private PdbStreamNumbers() {}
}
