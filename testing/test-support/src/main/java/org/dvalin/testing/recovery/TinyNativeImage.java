package org.dvalin.testing.recovery;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.dvalin.formats.io.ByteSink;
import org.dvalin.model.Architecture;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.Tool;

/**
 * A native image of a few kilobytes, in the table format of any GraalVM version and in any object format. The x86-64
 * ELF variant runs. Offsets from the symbol {@code code}:
 *
 * <pre>
 * 0x00 shop.Main::main     a call that returns to 0x0c, at line 7, with the string "計算" as its argument
 * 0x20 shop.Cart::total    a call that returns to 0x2c, in 計算::加算 line 31, in a lambda, at line 20
 *                          a call that returns to 0x34, at line 21
 * 0x50 shop.Cart::total    an overload that calls nothing
 * 0x70 shop.Cart::Cart     calls nothing, and ends at 0x120
 * </pre>
 *
 * @param hasMonitoring whether it has the heap-dump table, and the method table of an image with JFR
 */
public record TinyNativeImage(Version version, boolean isCompressed, boolean hasMonitoring) {
    /** The GraalVM releases that changed the tables. */
    public enum Version {
        V22_3,
        V23_0,
        V23_1,
        V24_1,
        V25_1,
        V25_3
    }

    /** The address of the code in {@link #linkElf}. */
    public static final long ELF_CODE = 0x401000;

    private static final int CODE_SIZE = 0x120;
    private static final String CODE_INFO = "com.oracle.svm.core.code.ImageCodeInfo";
    private static final String HEAP_DUMP = "com.oracle.svm.core.heap.dump.HeapDumpMetadata";
    private static final List<String> JDK_CLASSES = List.of(
            "java.lang.Object",
            "java.lang.Class",
            "java.lang.String",
            "[B",
            "[Ljava.lang.Object;",
            "[Ljava.lang.Class;",
            "[Ljava.lang.String;",
            CODE_INFO,
            HEAP_DUMP);

    private static final String X86_64_MACROS = """
            .macro enter_frame
            sub $(24), %rsp
            nopl (%rax)
            .endm
            .macro call_method target
            call \\target
            nop
            xchg %ax, %ax
            .endm
            .macro leave_frame
            add $(24), %rsp
            ret
            .endm
            .macro pad_to offset
            .org \\offset, 0xcc
            .endm
            .macro run_main
            lea heap-0x1000(%rip), %r14
            lea argument(%rip), %rdi
            call code
            xor %edi, %edi
            mov $(60), %eax
            syscall
            .endm
            """;

    private static final String AARCH64_MACROS = """
            .macro enter_frame
            sub sp, sp, #32
            stp x29, x30, [sp, #16]
            .endm
            .macro call_method target
            bl \\target
            nop
            .endm
            .macro leave_frame
            ldp x29, x30, [sp, #16]
            add sp, sp, #32
            ret
            .endm
            .macro pad_to offset
            .org \\offset, 0xcc
            .endm
            .macro run_main
            b code
            .endm
            """;

    private static final String CODE = """
            .text
            .p2align 4
            code: enter_frame
            call_method Ltotal
            leave_frame
            pad_to 0x20
            Ltotal: enter_frame
            call_method Lleaf
            call_method Lconstructor
            leave_frame
            pad_to 0x50
            Lleaf: enter_frame
            leave_frame
            pad_to 0x70
            Lconstructor: enter_frame
            leave_frame
            pad_to 0x120
            .globl start
            start: run_main
            """;

    public static TinyNativeImage of(Version version) {
        return new TinyNativeImage(version, false, false);
    }

    /** Links a static, stripped ELF executable. */
    public Path linkElf(Architecture architecture, String... moreAssembly) {
        Path object = assemble(architecture, "linux-gnu", ".section .svm_heap,\"aw\"", moreAssembly);
        return link("ld.lld-19", "-s", "-e", "start", "--build-id", "-Ttext=0x" + Long.toHexString(ELF_CODE), object);
    }

    /** Links a position-independent ELF executable, in which only a relocation holds the address of the code. */
    public Path linkPie() {
        Path object = assemble(Architecture.X86_64, "linux-gnu", ".section .svm_heap,\"aw\"");
        return link("ld.lld-19", "-s", "-pie", "-e", "start", "-Ttext=0x" + Long.toHexString(ELF_CODE), object);
    }

    /** Links a Mach-O executable with chained fixups. */
    public Path linkMachO(Architecture architecture) {
        Path object = assemble(architecture, "apple-macos13", ".section __DATA,__svm_heap");
        String name = architecture == Architecture.X86_64 ? "x86_64" : "arm64";
        return link(
                "ld64.lld-19",
                "-arch",
                name,
                "-platform_version",
                "macos",
                "13.0",
                "13.0",
                "-fixup_chains",
                "-e",
                "start",
                object);
    }

    /** Links a Windows executable. */
    public Path linkPe(String... linkerOptions) {
        Path image = TempFiles.createPath("app.exe");
        Path object = assemble(Architecture.X86_64, "windows-msvc", ".section .svm_heap,\"dw\"");
        Tool.of("lld-link-19", "/entry:start", "/subsystem:console", "/out:" + image, linkerOptions, object)
                .runForOutput();
        return image;
    }

    private static Path link(Object... command) {
        Path image = TempFiles.createPath("app");
        Tool.of(command, "-o", image).runForOutput();
        return image;
    }

    private Path assemble(Architecture architecture, String system, String heapSection, String... moreAssembly) {
        String macros = architecture == Architecture.X86_64 ? X86_64_MACROS : AARCH64_MACROS;
        String text = macros + CODE + heapSection + "\n.p2align 12\nheap:\n" + formatHeap()
                + String.join("\n", moreAssembly) + "\n";
        Path object = TempFiles.createPath("app.o");
        String target = architecture.name().toLowerCase(Locale.ROOT) + "-" + system;
        Tool.of("clang-19", "--target=" + target, "-c", TempFiles.write("app.s", text), "-o", object)
                .runForOutput();
        return object;
    }

    private String formatHeap() {
        TinyHeap heap = new TinyHeap(
                isCompressed,
                Stream.concat(JDK_CLASSES.stream(), TinyTables.CLASSES.stream()).toList());
        int argument = heap.addString("計算") - TinyHeap.SECTION_OFFSET;
        int codeStart = addCodeInfo(heap) + Long.BYTES - TinyHeap.SECTION_OFFSET;
        if (hasMonitoring) {
            addHeapDumpTable(heap);
        }
        ByteBuffer words = ByteBuffer.wrap(heap.toArray()).order(ByteOrder.LITTLE_ENDIAN);
        StringBuilder text = new StringBuilder();
        for (int offset = 0; offset < words.limit(); offset += Long.BYTES) {
            text.append(offset == argument ? "argument: " : "").append(".quad ");
            text.append(offset == codeStart ? "code" : Long.toString(words.getLong(offset)))
                    .append('\n');
        }
        return text.toString();
    }

    private int addCodeInfo(TinyHeap heap) {
        TinyTables tables = new TinyTables(version, hasMonitoring);
        int empty = heap.addBytes(new byte[0]);
        IntStream.Builder arrays = IntStream.builder();
        arrays.add(heap.addArray("Object", 0, heap.addString("image code"), 0))
                .add(empty)
                .add(heap.addBytes(tables.entries.toArray()));
        if (version.compareTo(Version.V25_1) >= 0) {
            arrays.add(heap.addBytes(tables.chunkDefaults.toArray()));
        }
        arrays.add(empty).add(heap.addBytes(tables.frames.toArray())).add(heap.addArray("Object"));
        arrays.add(heap.addArray("Class", afterNull(TinyTables.CLASSES.stream().mapToInt(heap::getHub))));
        arrays.add(heap.addArray("String", afterNull(TinyTables.NAMES.stream().mapToInt(heap::addString))));
        if (version.compareTo(Version.V24_1) >= 0) {
            arrays.add(heap.addArray("String", 0)).add(heap.addBytes(tables.methodTable.toArray()));
        }
        int info = heap.allocate(CODE_INFO, 120);
        heap.setInt(info + 16, CODE_SIZE);
        heap.setReferences(info + 24, arrays.build().toArray());
        return info;
    }

    /** Describes {@code String.value}, {@code Class.name} and {@code int Cart.count} at offset 12. */
    private static void addHeapDumpTable(TinyHeap heap) {
        int referenceType = 0;
        int intType = 7;
        ByteSink table = new ByteSink().u32(3).u32(3).u32(3).u8(heap.getTypeId("shop.Cart"));
        table.u8(heap.getTypeId("java.lang.String"))
                .u8(1)
                .u8(0)
                .u8(referenceType)
                .u8(0)
                .u8(heap.referenceSize);
        table.u8(heap.getTypeId("java.lang.Class"))
                .u8(1)
                .u8(0)
                .u8(referenceType)
                .u8(1)
                .u8(TinyHeap.HUB_REFERENCES_OFFSET);
        table.u8(heap.getTypeId("shop.Cart")).u8(1).u8(0).u8(intType).u8(2).u8(12);
        Stream.of("value", "name", "count")
                .forEach(name -> table.u8(name.length()).bytes(name.getBytes(US_ASCII)));
        int array = heap.addBytes(table.toArray());
        heap.setReferences(heap.allocate(HEAP_DUMP, 16) + heap.referenceSize, array);
    }

    private static int[] afterNull(IntStream objects) {
        return IntStream.concat(IntStream.of(0), objects).toArray();
    }
}
