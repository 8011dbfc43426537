package io.qwp.flink.sink.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobSettingsTest {
  @ParameterizedTest
  @CsvSource({
    "1.20.0, true",
    "1.20.2-vendor-7, true",
    "1.20.3, false",
    "1.20.10, false",
    "2.3.0, false",
    "<unknown>, false"
  })
  void onlyTheEarlyReleasesOf120AreRefused(String version, boolean refused) {
    assertThat(catchThrowable(() -> JobSettings.checkFlinkVersion(version)) != null)
        .isEqualTo(refused);
  }
}
