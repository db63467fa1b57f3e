package org.dvalin.cli;

import java.io.IOException;
import java.nio.file.Path;
import org.dvalin.cli.CommandSyntax.Value;
import org.dvalin.emitter.Emitter;
import org.dvalin.formats.io.InputFile;
import org.dvalin.model.Program;
import org.dvalin.model.Target;
import org.dvalin.rewriter.Attachment;
import org.dvalin.writer.codeview.CoffObject;
import org.dvalin.writer.elf.object.ElfObject;
import org.dvalin.writer.macho.object.MachOObject;
import org.jspecify.annotations.Nullable;

final class EmitCommand extends Subcommand {
    private enum Format {
        ELF,
        COFF,
        MACHO
    }

    private final Value<Path> model = syntax.addFileParameter("MODEL", "The model, or - for standard input.");
    private final OutputOptions destination = new OutputOptions(syntax);
    private final Value<Format> format = syntax.addOption(
            "--format", "elf|coff|macho", Format.class, "The object format. Defaults to that of the model's target.");
    private final Value<Path> object = syntax.addOption(
            "--include",
            "OBJECT",
            Path.class,
            "The object file that contains the code. OUT is then a copy of it with the debug info added.");
    private final Value<Path> binary = syntax.addOption(
            "--attach",
            "EXE",
            Path.class,
            "A linked executable or shared library. OUT is then a copy of it with the debug info added.");
    private final Value<Boolean> noEhFrame =
            syntax.addFlag("--no-eh-frame", "With --attach, do not modify loadable segments.");
    private final Value<Boolean> keepBuildId =
            syntax.addFlag("--keep-build-id", "With --attach, keep the build id although unwind tables are added.");
    private final Value<Long> discardableSize = syntax.addOption(
            "--discardable-size",
            "BYTES",
            Long.class,
            "Let --gc-sections discard unused code up to this size. The default, 256, is safe in a PIE.");
    private final Value<String> origin = syntax.addOption(
            "--origin",
            "SYMBOL",
            String.class,
            "In a COFF object, make the model's constant addresses relative to this symbol.");
    private final Value<Boolean> skipFrames = syntax.addFlag(
            "--skip-undescribable-frames",
            "In a COFF object, omit the unwind data of frames that Windows cannot describe.");
    private final CodeViewOptions codeView = new CodeViewOptions(syntax);
    private final ClassPathOptions classPath = new ClassPathOptions(syntax);
    private final EmitterOptions emitterOptions = new EmitterOptions(syntax);

    EmitCommand() {
        super("Write debug info from a JSON Lines model, as an object or into a binary.");
    }

    @Override
    public Integer call() throws IOException {
        Path output = destination.getOutput(this);
        Path target = resolveTarget(output);
        if (!binary.isPresent()) {
            rejectOptions("--attach", "--no-eh-frame", "--keep-build-id");
        }
        ModelFile file = new ModelFile(model.get());
        file.requireNotInput(target);
        classPath.requireNotInput(target);
        Emitter emitter = emitterOptions.createEmitter(this);
        Program program = classPath.complete(file.read(emitter.workers()), emitter.workers(), this::warn);
        Format outputFormat = format.orElse(getDefaultFormat(program.target()));
        boolean isCoff = outputFormat == Format.COFF;
        if (!isCoff) {
            rejectOptions("a COFF object", "--origin", "--skip-undescribable-frames", "--inline-sites");
        }
        if (outputFormat != Format.ELF || binary.isPresent()) {
            rejectOptions("an ELF object", "--discardable-size");
        }
        if (isCoff) {
            writeCoffObject(emitter, program, target);
        } else if (binary.isPresent()) {
            Attachment attachment =
                    output == null ? Attachment.inPlace(binary.get()) : Attachment.to(binary.get(), output);
            attachment = attachment.ehFrame(!noEhFrame.get()).keepBuildId(keepBuildId.get());
            if (!emitter.emit(program, attachment).framesLoaded() && !noEhFrame.get() && outputFormat == Format.ELF) {
                warn(binary.get() + ": has no space for an .eh_frame, so the frames are in .debug_frame only");
            }
        } else if (outputFormat == Format.MACHO) {
            if (!object.isPresent()) {
                throw createUsageError("a Mach-O object must contain its code; specify --include or --attach");
            }
            emitter.emit(program, MachOObject.including(object.get(), target));
        } else {
            writeElfObject(emitter, program, target);
        }
        return 0;
    }

    private static Format getDefaultFormat(Target target) {
        return switch (target) {
            case LINUX_X86_64, LINUX_AARCH64 -> Format.ELF;
            case WINDOWS_X86_64 -> Format.COFF;
            case MACOS_X86_64, MACOS_AARCH64 -> Format.MACHO;
        };
    }

    private void rejectOptions(String applicableOutput, String... names) {
        for (String name : names) {
            if (syntax.spec().commandLine().getParseResult().hasMatchedOption(name)) {
                throw createUsageError(name + " applies only to " + applicableOutput);
            }
        }
    }

    private Path resolveTarget(@Nullable Path output) throws IOException {
        if (object.isPresent() && binary.isPresent()) {
            throw createUsageError("specify either --include or --attach");
        }
        Path original = object.isPresent() ? object.get() : binary.orNull();
        if (output == null) {
            if (original == null) {
                throw createUsageError("--in-place needs --include or --attach");
            }
            return original;
        }
        if (original != null) {
            InputFile.requireNotInput(output, original);
        }
        return output;
    }

    private void writeCoffObject(Emitter emitter, Program program, Path target) throws IOException {
        if (binary.isPresent()) {
            throw createUsageError("for a Windows image, use 'dvalin pdb --model'");
        }
        CoffObject coff = CoffObject.at(target).inlineSites(codeView.getInlineSites());
        coff = object.isPresent() ? coff.including(object.get()) : coff;
        coff = origin.isPresent() ? coff.origin(origin.get()) : coff;
        coff = skipFrames.get() ? coff.skipUndescribableFrames(this::warn) : coff;
        CodeViewOptions.reportOmissions(emitter.emit(program, coff).messages(), this);
    }

    private void writeElfObject(Emitter emitter, Program program, Path target) throws IOException {
        ElfObject standalone =
                ElfObject.at(target).discardableUpTo(discardableSize.orElse(ElfObject.DEFAULT_DISCARDABLE_SIZE));
        ElfObject.Summary summary =
                emitter.emit(program, object.isPresent() ? standalone.including(object.get()) : standalone);
        if (summary.framesOnlyForDebuggers() > 0) {
            warn("the frames are in .debug_frame only; for .eh_frame too, pass the code with --include");
        }
    }
}
