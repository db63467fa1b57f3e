package org.dvalin.graal;

import com.oracle.graal.pointsto.util.Timer;
import com.oracle.graal.pointsto.util.TimerCollection;
import com.oracle.svm.core.SubstrateOptions;
import com.oracle.svm.core.c.libc.TemporaryBuildDirectoryProvider;
import com.oracle.svm.core.util.UserError;
import com.oracle.svm.hosted.DeadlockWatchdog;
import com.oracle.svm.hosted.FeatureImpl.BeforeImageWriteAccessImpl;
import com.oracle.svm.hosted.ImageClassLoader;
import com.oracle.svm.hosted.NativeImageOptions;
import com.oracle.svm.hosted.ProgressReporter;
import com.oracle.svm.hosted.util.DiagnosticUtils;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.dvalin.emitter.Emitter;
import org.dvalin.model.Program;
import org.dvalin.model.work.Workers;
import org.dvalin.writer.elf.dwarf.DwarfOutput;
import org.dvalin.writer.elf.dwarf.DwarfSections;
import org.dvalin.writer.elf.frame.FrameTable;
import org.graalvm.nativeimage.ImageSingletons;
import org.graalvm.nativeimage.hosted.Feature;

/**
 * Adds all the output of {@code -g} to an image, directly before its object file is written. The builder's timers have
 * the same scope as for its own emitter: {@code dbginfo_time} covers the model and the sources, and {@code write_time}
 * covers everything.
 */
final class ImageDebugInfo {
    private static final String BUILD_NOTES = ".debug.svm.imagebuild.";
    private static final String GDB_HELPERS = "gdb-debughelpers.py";
    private static final char SECTION_SCRIPT_ID_PYTHON_FILE = 1;

    private ImageDebugInfo() {}

    static void install(Feature.BeforeImageWriteAccess builder) {
        BeforeImageWriteAccessImpl access = (BeforeImageWriteAccessImpl) builder;
        Timer timer = TimerCollection.singleton().get(TimerCollection.Registry.DEBUG_INFO);
        Emitter emitter = createEmitter();
        Program program;
        try (Timer.StopTimer unused = timer.start()) {
            SourceCacheWriter sources = new SourceCacheWriter();
            program = HostedProgramImporter.read(access, sources, emitter.workers());
            sources.populateCache(emitter.workers());
        }
        ProgressReporter.singleton().setDebugInfoTimer(timer);
        ObjectSections object = new ObjectSections(access.getImage().getObjectFile());
        if (SubstrateOptions.UseImagebuildDebugSections.getValue()) {
            addBuildNotes(access.getImageClassLoader(), object);
        }
        try {
            write(program, emitter, object);
        } catch (IOException e) {
            throw UserError.abort(e, "dvalin cannot write the debug info: %s", e.getMessage());
        }
    }

    static void write(Program program, Emitter emitter, ObjectSections object) throws IOException {
        Path scratchDirectory =
                ImageSingletons.lookup(TemporaryBuildDirectoryProvider.class).getTemporaryBuildDirectory();
        try (DwarfSections dwarf = emitter.emit(program, DwarfOutput.relocatable(scratchDirectory))) {
            object.addDwarf(dwarf);
        }
        object.addDebugFrame(FrameTable.debugFrame().addAll(program.code()));
        object.addEhFrame(FrameTable.ehFrame().addAll(program.code()));
    }

    /** Applies the builder's debug info options. Its depth limit includes the compiled method. */
    private static Emitter createEmitter() {
        int frames = SubstrateOptions.DebugCodeInfoMaxDepth.getValue();
        int depth = frames == Integer.MAX_VALUE ? Emitter.UNLIMITED : Math.max(0, frames - 1);
        DeadlockWatchdog watchdog = DeadlockWatchdog.singleton();
        return Emitter.withDefaults()
                .maxInlineDepth(SubstrateOptions.OmitInlinedMethodDebugLineInfo.getValue() ? 0 : depth)
                .threads(Math.min(Workers.MAX_THREADS, NativeImageOptions.getActualNumberOfThreads()))
                .progress((stage, done, total) -> watchdog.recordActivity());
    }

    private static void addBuildNotes(ImageClassLoader loader, ObjectSections object) {
        object.addStrings(BUILD_NOTES + "classpath", DiagnosticUtils.getClassPath(loader));
        object.addStrings(BUILD_NOTES + "modulepath", DiagnosticUtils.getModulePath(loader));
        object.addStrings(BUILD_NOTES + "arguments", DiagnosticUtils.getBuilderArguments(loader));
        object.addStrings(BUILD_NOTES + "java.properties", DiagnosticUtils.getBuilderProperties());
        // The builder copies the helpers to the image's directory, if its distribution has them.
        if (Files.exists(Path.of(System.getProperty("java.home"), "lib/svm/debug", GDB_HELPERS))) {
            object.addStrings(".debug_gdb_scripts", List.of(SECTION_SCRIPT_ID_PYTHON_FILE + "./" + GDB_HELPERS));
        }
    }
}
