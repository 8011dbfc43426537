package io.qwp.client.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.qwp.client.internal.bytes.ByteWriter;
import io.qwp.client.types.QwpType;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BindsTest {
  @Test
  void indexesMustAscendFromZeroWithoutAGap() {
    Binds binds = new Binds().setInt(0, 1);

    assertThatIllegalArgumentException()
        .isThrownBy(() -> binds.setInt(2, 1))
        .withMessageContaining("expected index 1, but got 2");
    assertThatIllegalArgumentException().isThrownBy(() -> binds.setInt(0, 1));
  }

  @Test
  void aRefusedValueLeavesTheEarlierOnesIntact() {
    Binds binds = new Binds().setInt(0, 1);

    assertThatIllegalArgumentException().isThrownBy(() -> binds.setVarchar(1, "\ud800"));
    assertThatIllegalArgumentException().isThrownBy(() -> binds.setNull(1, QwpType.BINARY));
    assertThatIllegalArgumentException().isThrownBy(() -> binds.setNull(1, QwpType.DECIMAL64, 19));
    assertThatIllegalArgumentException().isThrownBy(() -> binds.setInstant(1, Instant.MAX));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> binds.setDecimal(1, new BigDecimal("1e2000000000")));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> binds.setObject(1, LocalDateTime.MIN))
        .withMessageContainingAll("$2", "LocalDateTime", "Instant");

    assertThat(hex(binds)).isEqualTo("01" + "040001000000");
  }

  @ParameterizedTest
  @CsvSource({
    "1.5, 130001",
    "1E+17, 130000",
    "1E+18, 140000",
    "1E-19, 140013",
    "1E+38, 150000",
    "1E-76, 15004c"
  })
  void aDecimalTakesTheNarrowestTypeThatHoldsIt(BigDecimal value, String typeAndScale) {
    assertThat(hex(Binds.of(value))).startsWith("01" + typeAndScale);
  }

  @Test
  void anInstantKeepsItsNanoseconds() {
    Instant early = Instant.EPOCH.minusNanos(1);

    assertThat(hex(Binds.of(early, early.atOffset(ZoneOffset.MAX), early.minusNanos(999))))
        .isEqualTo(
            hex(
                new Binds()
                    .setTimestampNanos(0, -1)
                    .setTimestampNanos(1, -1)
                    .setTimestampMicros(2, -1)));
  }

  @Test
  void encodedBindsPassThrough() {
    assertThat(hex(Binds.encoded(HexFormat.of().parseHex("0f0101"), 1)))
        .isEqualTo(hex(Binds.of((Object) null)));
  }

  @Test
  void takesNoMoreBindsThanTheServerDoes() {
    Binds binds = Binds.of(new Object[2048]);

    assertThatIllegalArgumentException()
        .isThrownBy(() -> binds.setInt(2048, 1))
        .withMessageContaining("at most 2048");
  }

  private static String hex(Binds binds) {
    ByteWriter out = new ByteWriter();
    binds.writeTo(out);
    return HexFormat.of().formatHex(out.toByteArray());
  }
}
