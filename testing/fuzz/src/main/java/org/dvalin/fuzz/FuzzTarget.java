package org.dvalin.fuzz;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.dvalin.fuzz.FuzzCase.Job;
import org.dvalin.model.Architecture;
import org.dvalin.model.Target;
import org.dvalin.testing.CommandResult;
import org.dvalin.testing.Project;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.recovery.TinyNativeImage;

/** The input types, each with its seeds and the jobs that read them. */
public enum FuzzTarget {
    /** Headers, symbols, notes and compressed sections. */
    ELF,
    /** DWARF from C and C++ compilers, which {@code rewrite} copies. */
    DWARF,
    /** DWARF from GraalVM and dvalin, which is read into the model. */
    JAVA,
    /** Call frame information, and the machine code that is analyzed to correct it. */
    FRAMES,
    /** The runtime metadata of native images without debug info, and the Mach-O reader. */
    METADATA,
    /** The objects and binaries that {@code emit} adds to. */
    OBJECT,
    PE,
    PDB,
    CORE,
    MINIDUMP,
    PERF,
    JSON,
    /** Well-formed models with mutated numbers and names. */
    MODEL,
    CLASSES,
    /** Mangled names. */
    NAMES;

    private static final String UNIT_SECTION_PATTERN = ".debug_(?!frame|str$|line_str).*";

    /** Creates the seeds and pairs them with their jobs. */
    public List<FuzzCase> createCases() throws IOException {
        List<FuzzCase> cases = new ArrayList<>();
        switch (this) {
            case ELF -> {
                Path graal = Seeds.buildGraalImage();
                addImage(cases, SeedFile.ofHeaders(graal), graal);
                addImage(cases, SeedFile.ofSections(graal, ".*(tab|note).*"), graal);
                Path compressed = Seeds.buildCProgram("gcc", "-g", "-gz");
                addImage(cases, SeedFile.ofHeaders(compressed), compressed);
                addCases(cases, SeedFile.ofSections(compressed, ".debug_(info|line)"), FuzzJobs.rewrite(compressed));
            }
            case DWARF -> {
                addDwarf(cases, Seeds.buildCProgram("gcc", "-g3", "-undef"));
                addDwarf(cases, Seeds.buildCProgram("gcc", "-gdwarf-4", "-fdebug-types-section"));
                addDwarf(cases, Seeds.buildCProgram("clang-19", "-gdwarf-5", "-gdwarf64", "-ffunction-sections"));
                Path split = Seeds.buildCProgram("gcc", "-g", "-gsplit-dwarf");
                addCases(
                        cases,
                        SeedFile.ofSections(split.resolveSibling("app-tiny.dwo"), UNIT_SECTION_PATTERN),
                        FuzzJobs.symbolize(split));
                Path packaged = Seeds.buildCProgram("gcc", "-gdwarf-4", "-gsplit-dwarf");
                addCases(
                        cases,
                        SeedFile.ofSections(Seeds.buildDwarfPackage(packaged), UNIT_SECTION_PATTERN),
                        FuzzJobs.symbolize(packaged));
            }
            case JAVA -> {
                for (Path image : List.of(Seeds.buildGraalImage(), Seeds.buildDvalinImage())) {
                    addDwarf(cases, image);
                    addCases(cases, SeedFile.ofSections(image, ".debug_(?!frame).*"), FuzzJobs.dump(image));
                }
            }
            case FRAMES -> {
                Path graal = Seeds.buildGraalImage();
                SeedFile rules = SeedFile.ofSections(graal, ".text|.*_frame.*");
                addCases(cases, rules, FuzzJobs.rewrite(graal), FuzzJobs.verify(graal, graal));
                Path program = Seeds.buildCProgram("gcc", "-g");
                addCases(
                        cases,
                        SeedFile.ofSections(program, ".*_frame.*"),
                        FuzzJobs.readStacks(Seeds.dumpCore(program)));
            }
            case METADATA -> {
                for (TinyNativeImage.Version version : TinyNativeImage.Version.values()) {
                    boolean isCompressed = version.ordinal() % 2 == 1;
                    Path image = new TinyNativeImage(version, isCompressed, version == TinyNativeImage.Version.V24_1)
                            .linkElf(isCompressed ? Architecture.X86_64 : Architecture.AARCH64);
                    addCases(
                            cases,
                            SeedFile.ofSections(image, ".text|.svm_heap"),
                            FuzzJobs.rewrite(image),
                            FuzzJobs.symbolize(image));
                }
                Path machO = TinyNativeImage.of(TinyNativeImage.Version.V24_1).linkMachO(Architecture.AARCH64);
                addCases(cases, SeedFile.ofChunks(machO), FuzzJobs.dump(machO));
            }
            case OBJECT -> {
                for (Target target : List.of(Target.LINUX_X86_64, Target.WINDOWS_X86_64)) {
                    Path object = Seeds.assembleCode(target);
                    addCases(cases, SeedFile.ofChunks(object), FuzzJobs.include(Seeds.buildProgram(target), object));
                }
                Path binary = Seeds.buildBinaryWithoutDebugInfo();
                addCases(
                        cases,
                        SeedFile.ofChunks(binary),
                        FuzzJobs.attach(Seeds.buildProgram(Target.LINUX_X86_64), binary));
            }
            case PE -> {
                Path image = Seeds.buildPe();
                addCases(
                        cases,
                        SeedFile.ofChunks(image),
                        FuzzJobs.convertToPdb(image),
                        FuzzJobs.readStacks(Seeds.writeMinidump(image)));
                Path classes = Seeds.buildCxxPe();
                addCases(cases, SeedFile.ofChunks(classes), FuzzJobs.convertToPdb(classes));
            }
            case PDB -> {
                Path image = Seeds.buildPeWithPdb();
                addCases(
                        cases,
                        SeedFile.ofChunks(image.resolveSibling("app.pdb")),
                        FuzzJobs.readStacks(Seeds.writeMinidump(image)));
            }
            case CORE -> addCapture(cases, Seeds.dumpCore(Seeds.buildCProgram("gcc", "-g")));
            case MINIDUMP -> addCapture(cases, Seeds.writeMinidump(Seeds.buildPe()));
            case PERF -> {
                addCapture(cases, Seeds.recordProfile(Seeds.buildCProgram("gcc", "-g"), "--call-graph", "dwarf,256"));
                addCapture(cases, Seeds.recordProfile(Seeds.buildCProgram("gcc", "-g"), "-g", "-z"));
            }
            case JSON -> {
                for (Path model : Seeds.writeModels()) {
                    addCases(cases, SeedFile.ofWholeFile(model), FuzzJobs.emit(model));
                }
            }
            case MODEL -> {
                for (Path model : Seeds.writeModels()) {
                    JsonValueMutator values = new JsonValueMutator(Files.readString(model));
                    Path edit = Files.write(model.resolveSibling("edit"), values.createIdentityEdit());
                    addCases(cases, SeedFile.ofWholeFile(edit), out -> {
                        Files.delete(model);
                        FuzzJobs.emit(Files.writeString(model, values.apply(Files.readAllBytes(edit))))
                                .run(out);
                    });
                }
            }
            case CLASSES -> {
                Path root = TempFiles.createDirectory();
                addCases(
                        cases,
                        SeedFile.ofWholeFile(Seeds.copyClassFile(root, CommandResult.class)),
                        FuzzJobs.completeClass(CommandResult.class, root));
            }
            case NAMES -> {
                for (String name : Files.readAllLines(Project.resolveResource("fuzz/names.txt"))) {
                    Path file = TempFiles.write("name", name);
                    addCases(cases, SeedFile.ofWholeFile(file), FuzzJobs.demangle(file));
                }
            }
        }
        return cases;
    }

    private static void addCases(List<FuzzCase> cases, SeedFile seed, Job... jobs) {
        for (Job job : jobs) {
            cases.add(new FuzzCase(seed, job));
        }
    }

    private static void addImage(List<FuzzCase> cases, SeedFile seed, Path original) {
        Path image = seed.path();
        addCases(cases, seed, FuzzJobs.rewrite(image), FuzzJobs.rewriteWithOptions(image), FuzzJobs.symbolize(image));
        addCases(cases, seed, FuzzJobs.verify(image, original), FuzzJobs.computeStats(image));
    }

    private static void addDwarf(List<FuzzCase> cases, Path image) throws IOException {
        addImage(
                cases,
                SeedFile.ofSections(image, UNIT_SECTION_PATTERN),
                Files.copy(image, image.resolveSibling("original")));
    }

    private static void addCapture(List<FuzzCase> cases, Path capture) throws IOException {
        addCases(cases, SeedFile.ofChunks(capture), FuzzJobs.readStacks(capture));
    }
}
