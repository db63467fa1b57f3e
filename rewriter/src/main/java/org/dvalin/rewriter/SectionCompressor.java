package org.dvalin.rewriter;

import static org.dvalin.formats.elf.Elf.*;

import com.github.luben.zstd.Zstd;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.Adler32;
import java.util.zip.Deflater;
import org.dvalin.formats.elf.ElfFile;
import org.dvalin.formats.elf.SectionHeader;
import org.dvalin.formats.io.ByteSink;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.formats.io.SpillBuffer;
import org.dvalin.model.work.Workers;
import org.dvalin.writer.elf.file.ElfEditor;

/**
 * Adds sections to a file, optionally compressed (ELF gABI, "Section Compression"). Fixed-size chunks are compressed
 * independently, so the work is parallel and the output does not depend on the thread count.
 */
final class SectionCompressor implements Closeable {
    private static final int CHUNK_SIZE = 4 << 20;
    private static final int ZSTD_LEVEL = 3;
    private static final int ZLIB_LEVEL = 4;
    private static final int ZLIB_HEADER = 0x5e78;
    private static final int HEADER_ALIGNMENT = 8;

    private final Compression method;
    private final Workers workers;
    private final Path scratchDirectory;
    private final List<SpillBuffer> spillBuffers = new ArrayList<>();

    SectionCompressor(Compression requested, ElfFile input, Workers workers, Path scratchDirectory) {
        method = requested == Compression.AS_INPUT ? detectCompression(input) : requested;
        this.workers = workers;
        this.scratchDirectory = scratchDirectory;
    }

    private static Compression detectCompression(ElfFile file) {
        SectionHeader info = file.findSection(".debug_info");
        if (info == null || !info.isCompressed()) {
            return Compression.NONE;
        }
        return file.getContents(info).cursor().i32() == ELFCOMPRESS_ZSTD ? Compression.ZSTD : Compression.ZLIB;
    }

    void putSection(ElfEditor file, String name, ByteSource content) throws IOException {
        if (method == Compression.NONE) {
            file.put(name, content);
            return;
        }
        boolean isZstd = method == Compression.ZSTD;
        SpillBuffer out = new SpillBuffer(name, scratchDirectory);
        spillBuffers.add(out);
        ByteSink header = new ByteSink()
                .u32(isZstd ? ELFCOMPRESS_ZSTD : ELFCOMPRESS_ZLIB)
                .u32(0)
                .u64(content.size())
                .u64(1);
        out.append(isZstd ? header : header.u16(ZLIB_HEADER));
        List<ByteSource> chunks = new ArrayList<>();
        for (long offset = 0; offset < content.size(); offset += CHUNK_SIZE) {
            chunks.add(content.slice(name, offset, Math.min(CHUNK_SIZE, content.size() - offset)));
        }
        workers.<ByteSource, ByteSink>stream(
                "compressing " + name,
                chunks,
                () -> isZstd ? SectionCompressor::compressZstd : SectionCompressor::compressDeflate,
                out::append);
        if (!isZstd) {
            out.append(encodeZlibTrailer(chunks));
        }
        file.put(name, out.getContents(), SHF_COMPRESSED, HEADER_ALIGNMENT, 0);
    }

    /** Concatenated zstd frames form one stream (RFC 8878, section 3.1). */
    private static ByteSink compressZstd(ByteSource chunk) {
        return new ByteSink().bytes(Zstd.compress(chunk.toArray(), ZSTD_LEVEL));
    }

    /** A sync flush ends the chunk at a byte boundary without ending the stream. */
    private static ByteSink compressDeflate(ByteSource chunk) {
        Deflater deflater = new Deflater(ZLIB_LEVEL, true);
        deflater.setInput(chunk.toArray());
        ByteSink out = new ByteSink();
        byte[] buffer = new byte[1 << 16];
        for (int length = buffer.length; length == buffer.length; ) {
            length = deflater.deflate(buffer, 0, buffer.length, Deflater.SYNC_FLUSH);
            out.bytes(buffer, 0, length);
        }
        deflater.end();
        return out;
    }

    /**
     * An empty final block (RFC 1951, section 3.2.3), then the big-endian Adler-32 checksum (RFC 1950, section 2.2).
     */
    private static ByteSink encodeZlibTrailer(List<ByteSource> chunks) {
        Adler32 checksum = new Adler32();
        chunks.forEach(chunk -> checksum.update(chunk.toArray()));
        return new ByteSink().u16(0x0003).u32(Integer.reverseBytes((int) checksum.getValue()));
    }

    @Override
    public void close() throws IOException {
        for (SpillBuffer spillBuffer : spillBuffers) {
            spillBuffer.close();
        }
    }
}
