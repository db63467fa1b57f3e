package org.dvalin.formats.pe;

/** A symbol from an image's COFF symbol table or export table. {@code rva} is relative to the image base. */
public record PeSymbol(String name, long rva, boolean isExternal) {}
