package org.dvalin.reader.section;

import static org.dvalin.formats.elf.Elf.ELFCOMPRESS_ZLIB;
import static org.dvalin.formats.elf.Elf.ELFCOMPRESS_ZSTD;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.elf.ElfFile;
import org.dvalin.formats.elf.SectionHeader;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.formats.io.Cursor;

/** Reads the content of ELF sections, and decompresses it if necessary (ELF gABI, "Section Compression"). */
public final class ElfSections {
    private ElfSections() {}

    /** Returns the content of the section {@code name}, or an empty source if it is absent. */
    public static ByteSource readSection(ElfFile elf, String name) {
        SectionHeader section = elf.findSection(name);
        if (section != null) {
            return readContent(elf, section);
        }
        SectionHeader gnuCompressed = elf.findSection(".z" + name.substring(1));
        return gnuCompressed == null
                ? ByteSource.empty(elf.path() + ": " + name)
                : decompressGnu(elf.getContents(gnuCompressed));
    }

    /** Decompresses a section in the legacy GNU {@code .zdebug_} format, which Go also uses in PE images. */
    public static ByteSource decompressGnu(ByteSource stored) {
        Cursor in = stored.cursor();
        if (!in.paddedString(4).equals("ZLIB")) {
            throw new BadInputException(stored, "compressed by an unknown method");
        }
        return decompress(in, ELFCOMPRESS_ZLIB, Long.reverseBytes(in.u64()));
    }

    public static ByteSource readContent(ElfFile elf, SectionHeader section) {
        ByteSource stored = elf.getContents(section);
        if (!section.isCompressed()) {
            return stored;
        }
        Cursor header = stored.cursor();
        int method = header.i32();
        long size = header.skip(4).u64();
        return decompress(header.skip(8), method, size);
    }

    /** The JDK's default buffer makes a native call for every 512 bytes. */
    private static InputStream createInflaterStream(InputStream compressed) {
        Inflater inflater = new Inflater();
        return new InflaterInputStream(compressed, inflater, 1 << 16) {
            @Override
            public void close() {
                inflater.end();
            }
        };
    }

    /**
     * Decompresses the remaining bytes of a cursor, with an {@code ELFCOMPRESS_} method, to exactly {@code size} bytes.
     */
    private static ByteSource decompress(Cursor rest, int method, long size) {
        ByteSource stored = rest.source();
        if (method != ELFCOMPRESS_ZLIB && method != ELFCOMPRESS_ZSTD) {
            throw new BadInputException(stored, "compressed by an unknown method, " + method);
        }
        if (size < 0 || size > ByteSource.MAX_ARRAY_LENGTH) {
            throw new BadInputException(stored, "a compressed section is limited to 2 GiB; decompress it with objcopy");
        }
        InputStream compressed = new ByteArrayInputStream(rest.bytes(rest.remaining()));
        try (InputStream in = method == ELFCOMPRESS_ZLIB
                ? createInflaterStream(compressed)
                : new ZstdInputStreamNoFinalizer(compressed)) {
            // The buffer grows with the decompressed data, so a corrupt size causes no large allocation.
            byte[] bytes = in.readNBytes((int) size);
            if (bytes.length != size || in.read() >= 0) {
                throw new BadInputException(stored, "does not decompress to the " + size + " bytes that it declares");
            }
            return ByteSource.of(stored.name(), bytes);
        } catch (IOException e) {
            throw new BadInputException(stored, "corrupt compressed data: " + e.getMessage());
        }
    }
}
