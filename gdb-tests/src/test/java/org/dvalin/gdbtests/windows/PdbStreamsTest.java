package org.dvalin.gdbtests.windows;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.dvalin.model.Program;
import org.dvalin.model.Target;
import org.dvalin.testing.RandomProgram;
import org.dvalin.testing.Tool;
import org.dvalin.testing.windows.WindowsToolchain;
import org.dvalin.writer.codeview.InlineSites;
import org.dvalin.writer.codeview.PdbFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The available readers use fewer indices than Microsoft's, so the indices are compared with lld-link's. */
class PdbStreamsTest {
    private static Path dvalinImage;
    private static Path linkerImage;

    @BeforeAll
    static void buildImages() throws IOException {
        RandomProgram generated = new RandomProgram(7, 300, 3000, 4000);
        Program program = generated.build(Target.WINDOWS_X86_64, RandomProgram::getOwnSymbolAddress);
        StringBuilder text = new StringBuilder(".globl start\nstart: ret\n");
        for (int range = 0; range < generated.getRangeCount(); range++) {
            text.append(".globl %1$s\n%1$s: .skip %2$d\n"
                    .formatted(RandomProgram.getSymbolName(range), generated.getRangeSize(range)));
        }
        Path code = WindowsToolchain.assemble(text.toString());
        dvalinImage = PdbProducer.DIRECT.buildImage(program, code, InlineSites.FLAT);
        linkerImage = PdbProducer.LINKER.buildImage(program, code, InlineSites.FLAT);
    }

    private static String dumpPdb(Path image, String... options) {
        return Tool.of("llvm-pdbutil-19", "dump", options, PdbFile.beside(image))
                .runForOutput();
    }

    private static List<String> findMatches(String text, String pattern) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .map(MatchResult::group)
                .toList();
    }

    @Test
    void publicSymbolsAreHashedInTheLinkersOrder() {
        String pattern = "`(generated_\\d+|start)`\\s+flags = \\w+, addr = [\\d:]+";
        List<String> expected = findMatches(dumpPdb(linkerImage, "-publics").replace("= none", "= function"), pattern);
        assertThat(expected).hasSizeGreaterThan(3000);
        assertThat(findMatches(dumpPdb(dvalinImage, "-publics"), pattern)).isEqualTo(expected);
    }

    @Test
    void globalSymbolsAreHashedInTheLinkersOrder() {
        String pattern = "S_(PROCREF|UDT|GDATA32) .*`";
        List<String> expected = findMatches(dumpPdb(linkerImage, "-globals"), pattern);
        assertThat(expected).hasSizeGreaterThan(3300);
        assertThat(findMatches(dumpPdb(dvalinImage, "-globals"), pattern)).isEqualTo(expected);
    }

    @Test
    void typesAndHashesMatchLinker() {
        String pattern = "0x\\w+ \\| LF_.*hash = .*";
        List<String> expected = findMatches(dumpPdb(linkerImage, "-types", "-type-extras"), pattern);
        assertThat(expected).hasSizeGreaterThan(3000);
        assertThat(findMatches(dumpPdb(dvalinImage, "-types", "-type-extras"), pattern))
                .isEqualTo(expected);
        assertThat(dumpPdb(dvalinImage, "-ids", "-id-extras"))
                .contains("hash = ")
                .doesNotContain("our hash");
    }

    @Test
    void imageReferencesPdbByGuidAndAge() {
        String summary = dumpPdb(dvalinImage, "-summary");
        String guid = findMatches(summary, "\\{[-\\w]+}").get(0);
        assertThat(summary).contains("Age: 1");
        assertThat(Tool.of("llvm-readobj-19", "--coff-debug-directory", dvalinImage)
                        .runForOutput())
                .contains("PDBGUID: " + guid, "PDBAge: 1", "PDBFileName: app.pdb");
    }

    @Test
    void guidDependsOnInlineSiteLayout() throws IOException {
        Path flat = PdbProducer.DIRECT.buildImage(ShopFixture.MODEL, ShopFixture.CODE, InlineSites.FLAT);
        Path nested = PdbProducer.DIRECT.buildImage(ShopFixture.MODEL, ShopFixture.CODE, InlineSites.NESTED);
        assertThat(findMatches(dumpPdb(flat, "-summary"), "GUID.*"))
                .isNotEqualTo(findMatches(dumpPdb(nested, "-summary"), "GUID.*"));
    }
}
