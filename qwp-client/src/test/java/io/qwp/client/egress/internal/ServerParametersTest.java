package io.qwp.client.egress.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServerParametersTest {
  @ParameterizedTest
  @CsvSource({
    "300000, PT5M",
    "5m, PT5M",
    "90S, PT90S",
    "1h, PT1H",
    "1_500ms, PT1.5S",
    "2000us, PT0.002S"
  })
  void readsValuesAsServerConfSpellsThem(String text, Duration timeout) {
    assertThat(ServerParameters.of("500_000", text))
        .isEqualTo(new ServerParameters(OptionalLong.of(500_000), Optional.of(timeout)));
  }

  @Test
  void aHiddenValueIsUnknown() {
    assertThat(ServerParameters.of("****", ""))
        .isEqualTo(new ServerParameters(OptionalLong.empty(), Optional.empty()));
  }
}
