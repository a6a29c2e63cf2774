package dev.millrace.internal.base.text;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SecretMaskerTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            jdbc:postgresql://db:5432/shop?user=etl&password=top@hush | jdbc:postgresql://db:5432/shop
            jdbc:postgresql://db:5432/shop?user=etl@corp&key=hush     | jdbc:postgresql://db:5432/shop
            jdbc:postgresql://a:5432,b:5432/shop?password=top@hush    | jdbc:postgresql://a:5432,b:5432/shop
            jdbc:postgresql://[::1]:5432/shop?password=top@hush       | jdbc:postgresql://[::1]:5432/shop
            jdbc:h2:file:data/shop;PASSWORD=top@hush                  | jdbc:h2:file:data/***
            jdbc:mysql://etl:top@hush@db:3306/shop?ssl=true           | jdbc:mysql://etl:***@db:3306/shop
            jdbc:mysql://etl:top;a=hush@db/shop                       | jdbc:mysql://etl:***
            jdbc:oracle:thin:etl/hush@db:1521/shop                    | jdbc:oracle:thin:etl/***@db:1521/shop
            """)
    void noPartOfAPasswordWithAnAtSignIsShown(String url, String shown) {
        assertThat(SecretMasker.withoutLogin(url)).isEqualTo(shown);
    }
}
