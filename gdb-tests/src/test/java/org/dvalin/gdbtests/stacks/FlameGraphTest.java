package org.dvalin.gdbtests.stacks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.File;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.dvalin.inspect.stacks.CallTree;
import org.dvalin.reader.names.FunctionName;
import org.dvalin.testing.Dvalin;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.Tool;
import org.dvalin.unwind.WalkEnd;
import org.dvalin.unwind.stacks.Frame;
import org.dvalin.unwind.stacks.Stack;
import org.dvalin.unwind.symbols.SourceFrame;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;

class FlameGraphTest {
    private static ChromeDriver browser;

    private static File findExecutable(String program) {
        return new File(Tool.of("which", program).runForOutput().strip());
    }

    @BeforeAll
    static void startBrowser() {
        ChromeOptions options = new ChromeOptions().setBinary(findExecutable("chromium"));
        options.addArguments("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync");
        options.addArguments("--disable-background-networking", "--disable-component-update");
        options.addArguments("--window-size=1200,800", "--user-data-dir=" + TempFiles.createDirectory());
        if (Tool.of("id", "-u").runForOutput().strip().equals("0")) {
            options.addArguments("--no-sandbox");
        }
        // Selenium downloads a driver and a browser unless it is given them.
        browser = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(findExecutable("chromedriver"))
                        .build(),
                options);
    }

    @AfterAll
    static void stopBrowser() {
        browser.quit();
    }

    private static void loadGraph(String title, List<List<String>> stacks) throws IOException {
        CallTree tree = new CallTree();
        for (List<String> names : stacks) {
            List<Frame> frames = names.stream()
                    .map(name ->
                            new Frame(0, "app", 0, new SourceFrame(new FunctionName(name), null, 0, 0, false), false))
                    .toList();
            tree.add(new Stack(1, "main", "", -1, frames, WalkEnd.ROOT_REACHED));
        }
        Path page = TempFiles.createPath("graph.html");
        try (Writer out = Files.newBufferedWriter(page)) {
            tree.writeHtml(out, title, "sample");
        }
        browser.get(page.toUri().toString());
    }

    private static List<String> getTexts(String selector) {
        return browser.findElements(By.cssSelector(selector)).stream()
                .map(element -> element.getDomProperty("textContent"))
                .toList();
    }

    private static WebElement findFrame(String name) {
        return browser.findElement(By.xpath("//main/*[text()='" + name + "']"));
    }

    private static double getWidthRatio(String name) {
        return (double) findFrame(name).getRect().width / findFrame("all").getRect().width;
    }

    private static void loadFourSamples() throws IOException {
        loadGraph(
                "four",
                List.of(
                        List.of("Cart.<init>", "parse", "run"),
                        List.of("parse", "parse", "run"),
                        List.of("print", "run"),
                        List.of("idle")));
    }

    @Test
    void clickZoomsInAndResetZoomsOut() throws IOException {
        loadFourSamples();
        assertThat(getWidthRatio("run")).isCloseTo(0.75, within(0.01));
        findFrame("run").click();
        assertThat(getWidthRatio("run")).isCloseTo(1, within(0.01));
        assertThat(getWidthRatio("print")).isCloseTo(1 / 3.0, within(0.01));
        assertThat(getTexts(".frame")).doesNotContain("idle");
        assertThat(getTexts("#details")).containsExactly("run (3 samples, 75.00%)");
        browser.findElement(By.id("reset")).click();
        assertThat(getWidthRatio("idle")).isCloseTo(0.25, within(0.01));
    }

    @Test
    void searchMarksFramesAndCountsEachSampleOnce() throws IOException {
        loadFourSamples();
        WebElement search = browser.findElement(By.id("search"));
        search.sendKeys("PARSE");
        assertThat(getTexts(".match")).containsExactly("parse", "parse");
        assertThat(getTexts("#matched")).containsExactly("Matched: 2 samples, 50.00%");
        search.clear();
        search.sendKeys("<init>");
        assertThat(getTexts(".match")).containsExactly("Cart.<init>");
    }

    @Test
    void narrowFrameOmitsPackage() throws IOException {
        List<List<String>> stacks = new ArrayList<>(Collections.nCopies(19, List.of("shop.orders.Cart::total")));
        stacks.add(List.of("shop.orders.Item::price"));
        loadGraph("narrow", stacks);
        assertThat(getTexts(".frame.function")).containsExactly("shop.orders.Cart::total", "Item::price");
    }

    @Test
    void namesAreEscaped() throws IOException {
        List<String> names = List.of(
                "<init>",
                "</script><script>document.title='ran'</script>",
                "<img src=x onerror=alert(1)>",
                "<!--<script>",
                "a&amp;\"b\\",
                "{{profile}}",
                "Größe.名前😀\u2028");
        loadGraph("<b>title</b>", List.of(names));
        assertThat(getTexts(".frame")).containsAll(names).hasSize(names.size() + 2);
        assertThat(browser.getTitle()).isEqualTo("<b>title</b>");
        assertThat(getTexts(".frame *, h1 *, img")).isEmpty();
    }

    @Test
    void scrollsToLeafOfVeryDeepStack() throws IOException {
        loadGraph(
                "deep",
                List.of(Stream.concat(Stream.of("last"), Collections.nCopies(100_000, "again").stream())
                        .toList()));
        browser.executeAsyncScript(
                "addEventListener('scroll', () => requestAnimationFrame(arguments[0])); scrollTo(0, 1e9)");
        assertThat(findFrame("last").isDisplayed()).isTrue();
    }

    @Test
    void commandWritesSelfContainedPage() {
        Path page = TempFiles.createPath("core.html");
        Dvalin.run("stacks", CoreFixtures.ThreadsCore.CORE, "--format", "html", "-o", page)
                .orThrow();
        browser.get(page.toUri().toString());
        assertThat(findFrame("in_handler").getDomAttribute("title")).isEqualTo("in_handler (2 threads, 40.00%)");
        assertThat(getTexts(".frame.inlined")).contains("park");
        assertThat(getTexts("[src], [href]")).isEmpty();
    }
}
