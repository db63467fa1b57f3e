package org.dvalin.unwind.pdb;

import static java.nio.charset.StandardCharsets.US_ASCII;

import org.dvalin.formats.BadInputException;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.formats.io.Cursor;

/** The numbered streams of an MSF container, each stored in possibly non-contiguous pages. */
final class MsfReader {
    private static final String MAGIC = "Microsoft C/C++ MSF 7.00";
    private static final int ABSENT = -1;

    private final ByteSource file;
    private final int pageSize;
    private final ByteSource directory;
    private final long[] sizes;
    /** For each stream, the offset of its page list in the directory. */
    private final long[] pageLists;

    MsfReader(ByteSource file) {
        this.file = file;
        if (!hasMagic(file)) {
            throw new BadInputException(file, "not a PDB file");
        }
        Cursor header = file.cursor(32);
        pageSize = header.i32();
        if (pageSize < 512 || Integer.bitCount(pageSize) != 1) {
            throw header.error("the page size must be a power of 2 and >= 512, got " + pageSize);
        }
        long directorySize = header.skip(8).u32();
        ByteSource directoryPages = readPages("directory map", 4 * countPages(directorySize), header.skip(4));
        directory = readPages("directory", directorySize, directoryPages.cursor());
        Cursor in = directory.cursor();
        sizes = new long[in.requireCount(in.u32(), 4)];
        pageLists = new long[sizes.length];
        long next = 4 + 4L * sizes.length;
        for (int i = 0; i < sizes.length; i++) {
            int size = in.i32();
            sizes[i] = size == ABSENT ? 0 : Integer.toUnsignedLong(size);
            pageLists[i] = next;
            next += 4 * countPages(sizes[i]);
        }
    }

    /** Returns a stream's bytes; empty if the stream does not exist. */
    ByteSource read(int index) {
        return index < 0 || index >= sizes.length
                ? ByteSource.empty(file + ": stream " + index)
                : readPages("stream " + index, sizes[index], directory.cursor(pageLists[index]));
    }

    /** Returns a stream's size; 0 if the stream does not exist. */
    long getSize(int index) {
        return index < 0 || index >= sizes.length ? 0 : sizes[index];
    }

    static boolean hasMagic(ByteSource file) {
        return file.size() >= 32 && new String(file.cursor().bytes(32), US_ASCII).startsWith(MAGIC);
    }

    private long countPages(long size) {
        return (size + pageSize - 1) / pageSize;
    }

    private ByteSource readPages(String name, long size, Cursor pages) {
        if (size > Math.min(file.size(), ByteSource.MAX_ARRAY_LENGTH)) {
            throw new BadInputException(file + ": " + name, "larger than the file, or than the limit of 2 GiB");
        }
        byte[] bytes = new byte[(int) size];
        for (long position = 0; position < size; position += pageSize) {
            file.read(pages.u32() * pageSize, bytes, (int) position, (int) Math.min(pageSize, size - position));
        }
        return ByteSource.of(file + ": " + name, bytes);
    }
}
