package org.dvalin.writer.codeview.pdb;

import static java.nio.charset.StandardCharsets.US_ASCII;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.Arrays;
import org.dvalin.formats.io.ByteSink;
import org.dvalin.model.ModelException;
import org.dvalin.support.WriteException;

/** Writes the MSF container of a PDB in one pass: numbered streams, each on its own pages. */
final class MsfWriter {
    private static final int PAGE_SIZE = 4096;
    private static final int MAX_PAGES = 1 << 20;
    private static final byte[] MAGIC = "Microsoft C/C++ MSF 7.00\r\n\032DS\0\0\0".getBytes(US_ASCII);
    private static final byte[] ZEROS = new byte[PAGE_SIZE];
    /** Pages 1 and 2 of every 4,096-page interval hold the two free page maps. This is the active one. */
    private static final int FREE_MAP_PAGE = 1;

    private final FileChannel out;
    private final ByteBuffer pending = ByteBuffer.allocateDirect(64 * PAGE_SIZE);
    private final IntArrayList sizes = new IntArrayList();
    private final IntArrayList firstPages = new IntArrayList();
    private int pages;

    MsfWriter(FileChannel out) throws IOException {
        this.out = out;
        putPage(ZEROS, 0, 0);
    }

    /** Writes a stream. Streams may be written in any order, and an unwritten stream is empty. */
    void write(int stream, ByteSink content) throws IOException {
        if (stream >= sizes.size()) {
            sizes.size(stream + 1);
            firstPages.size(stream + 1);
        }
        sizes.set(stream, content.size());
        firstPages.set(stream, append(content));
    }

    private int append(ByteSink content) throws IOException {
        int first = pages;
        byte[] bytes = content.asBuffer().array();
        for (int offset = 0; offset < content.size(); offset += PAGE_SIZE) {
            putPage(bytes, offset, Math.min(PAGE_SIZE, content.size() - offset));
        }
        return first;
    }

    private void putPage(byte[] bytes, int start, int length) throws IOException {
        if (pages >= MAX_PAGES) {
            throw createSizeLimitError();
        }
        if (!pending.hasRemaining()) {
            flush();
        }
        pending.put(bytes, start, length).put(ZEROS, 0, PAGE_SIZE - length);
        if (isFreeMap(++pages)) {
            putPage(ZEROS, 0, 0);
        }
    }

    private static boolean isFreeMap(int page) {
        return page % PAGE_SIZE == 1 || page % PAGE_SIZE == 2;
    }

    private void flush() throws IOException {
        try {
            for (pending.flip(); pending.hasRemaining(); ) {
                out.write(pending);
            }
        } catch (IOException e) {
            throw new WriteException(e);
        }
        pending.clear();
    }

    /** Writes the stream directory, the free page maps and the superblock. */
    void finish() throws IOException {
        ByteSink directory = new ByteSink().u32(sizes.size());
        sizes.forEach(directory::u32);
        for (int stream = 0; stream < sizes.size(); stream++) {
            listPages(directory, firstPages.getInt(stream), sizes.getInt(stream));
        }
        ByteSink directoryPages = new ByteSink();
        listPages(directoryPages, append(directory), directory.size());
        if (directoryPages.size() > PAGE_SIZE) {
            throw createSizeLimitError();
        }
        int root = append(directoryPages);
        flush();
        writeFreeMaps();
        ByteSink header =
                new ByteSink().bytes(MAGIC).u32(PAGE_SIZE).u32(FREE_MAP_PAGE).u32(pages);
        header.u32(directory.size()).u32(0).u32(root).writeTo(out.position(0));
    }

    private static void listPages(ByteSink list, int first, int size) {
        int page = first;
        for (long remaining = size; remaining > 0; remaining -= PAGE_SIZE) {
            list.u32(page);
            page += isFreeMap(page + 1) ? 3 : 1;
        }
    }

    /**
     * A set bit marks a free page; only pages past the end of the file are free. The bitmap continues across the map
     * pages of successive intervals.
     */
    private void writeFreeMaps() throws IOException {
        for (int interval = 0; interval * PAGE_SIZE + FREE_MAP_PAGE < pages; interval++) {
            byte[] map = new byte[PAGE_SIZE];
            int used = Math.max(0, pages - interval * PAGE_SIZE * Byte.SIZE);
            if (used < PAGE_SIZE * Byte.SIZE) {
                Arrays.fill(map, used / Byte.SIZE, PAGE_SIZE, (byte) 0xff);
                map[used / Byte.SIZE] = (byte) (0xff << used % Byte.SIZE);
            }
            new ByteSink()
                    .bytes(map)
                    .bytes(map)
                    .writeTo(out.position(((long) interval * PAGE_SIZE + FREE_MAP_PAGE) * PAGE_SIZE));
        }
    }

    private static ModelException createSizeLimitError() {
        return new ModelException("the PDB", "would pass the limit of 4 GiB; limit the inline depth");
    }
}
