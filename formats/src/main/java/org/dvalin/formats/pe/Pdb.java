package org.dvalin.formats.pe;

/** Constants of PDB files, named as in Microsoft's published sources. */
public final class Pdb {
    private Pdb() {}

    // Streams with a fixed number
    public static final int snPDB = 1;
    public static final int snTpi = 2;
    public static final int snDbi = 3;
    public static final int snIpi = 4;
    public static final int snNil = 0xffff;

    // Versions
    public static final int PDBImpvVC70 = 20000404;
    public static final int PDBImpvVC140 = 20140508;
    public static final int DBIImpvV70 = 19990903;
    public static final int DBISCImpvV60 = 0xeffe0000 + 19970605;
    public static final int GSIHashSCImpvV70 = 0xeffe0000 + 19990810;
    public static final int impv80 = 20040203;

    // The /names string table
    public static final int verHdr = 0xeffeeffe;
    public static final int verLongHash = 1;

    // Bucket counts of the symbol and type hash tables
    public static final int IPHR_HASH = 4096;
    public static final int cchnV8 = 0x3ffff;

    // The optional debug streams of the DBI stream
    public static final int dbgtypeSectionHdr = 5;
    public static final int dbgtypeMax = 11;
}
