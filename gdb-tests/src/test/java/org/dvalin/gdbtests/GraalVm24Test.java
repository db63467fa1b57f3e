package org.dvalin.gdbtests;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.dvalin.fuzz.Seeds;
import org.dvalin.testing.Dvalin;
import org.dvalin.testing.Gdb;

/** DWARF specific to GraalVM for JDK 24, in a minimal image. The benchmark {@code other-images} uses a real image. */
class GraalVm24Test {
    @OnEachGdb
    void classKeepsSourceFileThatOnlyItsTypeUnitSpecifies(Gdb gdb) {
        Path original = Seeds.buildGraalImage(
                "shape 3, 0x02, 1, 3, 0x0e,", "shape 3, 0x02, 1, 3, 0x0e, 0x3a, 0x05,",
                "entry 3, shop.Cart;", "entry 3, shop.Cart; .short 1;",
                "0x69, 0x20, 0x3a, 0x05", "0x69, 0x20",
                ".quad CART; .short 1", ".quad CART");

        assertThat(gdb.run(Dvalin.rewrite(original), "info types ^shop.Cart$").getFullOutput())
                .contains("File shop/Cart.java:");
    }
}
