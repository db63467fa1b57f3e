package org.dvalin.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.dvalin.formats.elf.ElfFile;
import org.dvalin.formats.elf.SectionHeader;

/** A file of addresses, one per line, as symbolizers read them. */
public record CodeAddresses(Path file) {
    /** The address of every row of an image's line tables, as LLVM reads them. */
    public static CodeAddresses ofLineTable(Path image) {
        return ofLineTable(image, Long.MAX_VALUE);
    }

    /** The addresses of the first {@code maxRowCount} rows of an image's line tables. */
    public static CodeAddresses ofLineTable(Path image, long maxRowCount) {
        try (Stream<String> lines =
                Tool.of("llvm-dwarfdump-19", "--debug-line", image).runForLines()) {
            return of(lines.filter(line -> line.startsWith("0x") && !line.endsWith("end_sequence"))
                    .limit(maxRowCount)
                    .mapToLong(line -> Long.parseLong(line, 2, 18, 16)));
        }
    }

    /** Draws {@code count} pseudo-random addresses from .text, with a fixed seed. */
    public static CodeAddresses sampleText(Path image, int count) {
        try (ElfFile elf = ElfFile.open(image)) {
            SectionHeader text = Objects.requireNonNull(elf.findSection(".text"));
            return of(new Random(1).longs(count, text.address(), text.address() + text.size()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static CodeAddresses of(LongStream addresses) {
        Stream<String> lines =
                addresses.sorted().distinct().mapToObj(address -> "0x" + Long.toHexString(address) + "\n");
        return new CodeAddresses(TempFiles.write("addresses", lines.collect(Collectors.joining())));
    }
}
