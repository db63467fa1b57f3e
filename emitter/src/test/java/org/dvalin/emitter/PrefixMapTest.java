package org.dvalin.emitter;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PrefixMapTest {
    private final PrefixMap map = PrefixMap.NONE.with("/build/", "/src").with("/build/app/java", "/jdk/java");

    @Test
    void matchesWholeDirectoryNames() {
        assertThat(map.apply("/build")).isEqualTo("/src");
        assertThat(map.apply("/build/app")).isEqualTo("/src/app");
        assertThat(map.apply("/builder/app")).isEqualTo("/builder/app");
    }

    @Test
    void fileStaysRelativeUnlessMappedOutsideRoot() {
        assertThat(map.applyToFile("/build/app", "shop/Cart.java")).isEqualTo("shop/Cart.java");
        assertThat(map.applyToFile("/build/app", "java/util/List.java")).isEqualTo("/jdk/java/util/List.java");
        assertThat(map.applyToFile("", "/build/Main.java")).isEqualTo("/src/Main.java");
    }

    @Test
    void emptyReplacementMapsToCurrentDirectory() {
        PrefixMap relative = PrefixMap.NONE.with("/build", "");
        assertThat(relative.apply("/build")).isEqualTo(".");
        assertThat(relative.applyToFile("/build", "Main.java")).isEqualTo("Main.java");
    }
}
