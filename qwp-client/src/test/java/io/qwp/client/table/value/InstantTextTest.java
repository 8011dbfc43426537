package io.qwp.client.table.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.qwp.client.table.value.internal.TimeParser;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InstantTextTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "2027-01-02",
        "2027-01-02Z",
        " 2027-01-02  00:00 ",
        "2027-01-02 00:00:00",
        "2027-01-02t00:00:00.000000z",
        "2027-01-02 00:00:00 UTC",
        "2027-01-02T05:45:00+05:45",
        "2027-01-02 01:00:00 +0100",
        "2027-01-01 19:00:00-05"
      })
  void theUsualSpellingsGiveOneInstant(String text) {
    assertThat(TimeParser.parseInstant(text)).isEqualTo(Instant.parse("2027-01-02T00:00:00Z"));
  }

  @Test
  void nanosecondsAreKept() {
    assertThat(TimeParser.parseInstant("1970-01-01 00:00:01.000000002"))
        .isEqualTo(Instant.ofEpochSecond(1, 2));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "01/02/2027",
        "2027-02-30",
        "2027-01-02 10:00 CST",
        "2027-01-02 10:00 PM",
        "1798848000",
        "20270102"
      })
  void anUnclearTimeIsRefused(String text) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> TimeParser.parseInstant(text))
        .withMessageContaining("'" + text + "' is not a time");
  }
}
