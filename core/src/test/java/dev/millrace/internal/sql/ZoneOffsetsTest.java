package dev.millrace.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ZoneOffsetsTest {
    @ParameterizedTest
    @ValueSource(strings = {"America/Chicago", "Australia/Lord_Howe", "Pacific/Apia", "America/Havana", "Etc/GMT+5"})
    void agreesWithTheJdkAtEachHalfHour(String name) {
        ZoneId zone = ZoneId.of(name);
        ZoneOffsets offsets = ZoneOffsets.of(zone);
        for (int year : new int[] {1883, 1892, 2011, 2024, 2599, 2600, 9999}) {
            for (LocalDateTime time = LocalDateTime.of(year, 1, 1, 0, 0);
                    time.getYear() == year;
                    time = time.plusMinutes(30)) {
                long local = time.toEpochSecond(ZoneOffset.UTC);
                ZonedDateTime earlier = time.atZone(zone);
                ZoneOffsets.Period period = offsets.at(local);
                assertThat(local - period.earlier()).isEqualTo(earlier.toEpochSecond());
                assertThat(local - period.later())
                        .isEqualTo(earlier.withLaterOffsetAtOverlap().toEpochSecond());
            }
        }
    }
}
