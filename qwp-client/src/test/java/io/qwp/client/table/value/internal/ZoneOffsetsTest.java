package io.qwp.client.table.value.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ZoneOffsetsTest {
  /** Samoa skipped a whole day in 2011, and Lord Howe Island moves by half an hour. */
  @ParameterizedTest
  @ValueSource(strings = {"europe/berlin", "Pacific/Apia", "Australia/Lord_Howe", "-09:30"})
  void theRememberedOffsetIsNeverStale(String name) {
    ZoneId zone = TimeParser.zone(name);
    ZoneOffsets offsets = new ZoneOffsets(zone);
    Random random = new Random(14);
    long millis = Instant.parse("2010-01-01T00:00:00Z").toEpochMilli();
    for (int i = 0; i < 50_000; i++) {
      millis += (random.nextInt(21) - 6) * 900_000L;
      Instant instant = Instant.ofEpochMilli(millis);
      LocalDateTime local = LocalDateTime.ofInstant(instant, ZoneOffset.UTC);

      assertThat(offsets.toInstant(millis)).isEqualTo(local.atZone(zone).toEpochSecond() * 1000);
      assertThat(offsets.toLocal(millis))
          .isEqualTo(LocalDateTime.ofInstant(instant, zone).toEpochSecond(ZoneOffset.UTC) * 1000);
    }
  }
}
