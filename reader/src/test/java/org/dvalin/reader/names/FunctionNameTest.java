package org.dvalin.reader.names;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Locale;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FunctionNameTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            _ZN9shop.Cart3addEJ7booleanP9shop.Itemi | shop.Cart::add(shop.Item*, int) | shop.Cart::add
            _ZN9shop.Cart3addEP9shop.Itemi | shop.Cart::add(shop.Item*, int) | shop.Cart::add
            _ZN9shop.Cart5mergeEJPS_S0_ | shop.Cart::merge(shop.Cart*) | shop.Cart::merge
            _ZN5App_19shop.Cart4sizeEJiv | App_1::shop.Cart::size() | App_1::shop.Cart::size
            _ZN5Größe2名前EJii | Größe::名前(int) | Größe::名前
            _ZN7Größe6名前Ei | Größe::名前(int) | Größe::名前
            _ZN4shop3sumIiEElPKT_i.cold | long shop::sum<int>(int const*, int) (.cold) | shop::sum<int>
            _ZZ4mainENKUliE_clEi | main::'lambda'(int)::operator()(int) const | main::'lambda'(int)::operator()
            _Z4callIJicEEvPFvDpT_E | void call<int, char>(void (*)(int, char)) | call<int, char>
            _Z1fIiEN1eIXsrN1a1bIT_EE1vEE1tES3_ | e<a::b<int>::v>::t f<int>(int) | f<int>
            _ZN4shop5totalE?? | shop::total | shop::total
            _ZN4core3ptr16drop$LT$a..B$GT$17h0123456789abcdefE | core::ptr::drop<a::B> | core::ptr::drop<a::B>
            _RINvCs1a_5words5weighReEB2_ | words::weigh::<&str> | words::weigh::<&str>
            _RNCNvCs1a_5words4main0B3_ | words::main::{closure#0} | words::main::{closure#0}
            main.(*counter).add | main.(*counter).add | main.(*counter).add
            _Reset | _Reset | _Reset
            """)
    void demanglesNames(String linkageName, String signature, String qualified) {
        assertThat(new FunctionName(linkageName).signature()).isEqualTo(signature);
        assertThat(new FunctionName(linkageName).qualified()).isEqualTo(qualified);
    }

    @Test
    void limitsRecursionAndExponentialExpansion() {
        StringBuilder doubling = new StringBuilder("_Z1f1a1bIS_S_E");
        for (int i = 1; i < 35; i++) {
            String last = "S" + Integer.toString(i, 36).toUpperCase(Locale.ROOT) + "_";
            doubling.append("S0_I").append(last).append(last).append('E');
        }
        for (String name : List.of(
                "_Z1f" + "P".repeat(100_000) + "i",
                "_Z1fIT_EvT_",
                doubling.toString(),
                "_RINvC1a1b" + "R".repeat(100_000),
                "_RB_")) {
            assertThat(new FunctionName(name).signature().length()).isLessThanOrEqualTo(name.length());
        }
    }

    @Test
    void corruptNameNeverThrows() {
        List<String> seeds = List.of(
                "_ZNSt6vectorIiSaIiEE17_M_realloc_insertIJRKiEEEvN9__gnu_cxx17__normal_iteratorIPiS1_EEDpOT_",
                "_ZZN1a1bIXplLi1ELi2EEEEDTcl1gfp_EEA3_M1cFivEENUlT_E_cvT_IiEEv",
                "_RINvMNtCs1a_4core5sliceSh4iterFG_UKCRL0_eEuDNtB5_1Tp1AjEL_Kj1f_Tu3a_bEEB5_",
                "_ZN4core3ptr16drop$LT$a$u7b$T$17h0123456789abcdefE");
        Random random = new Random(7);
        for (int round = 0; round < 40_000; round++) {
            String seed = seeds.get(round % seeds.size());
            StringBuilder name = new StringBuilder(seed);
            for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
                int index = 2 + random.nextInt(name.length() - 2);
                int from = random.nextInt(seed.length() - 3);
                name.replace(index, index + random.nextInt(3), seed.substring(from, from + random.nextInt(4)));
            }
            assertThat(new FunctionName(name.toString()).signature())
                    .as("%s", name)
                    .isNotNull();
        }
    }
}
