package io.qwp.client.types;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.qwp.client.internal.values.Ipv4;
import io.qwp.client.types.internal.ArrayShape;
import java.math.BigInteger;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class ValueTypesTest {
  @Property(seed = "1", tries = 200)
  void valuesSurviveTheirText(
      @ForAll long a, @ForAll long b, @ForAll @IntRange(min = 1, max = 60) int bits) {
    Long256 wide = new Long256(a, b, ~a, b >> 9);
    GeoHash hash = new GeoHash(a >>> (64 - bits), bits);

    assertThat(Long256.parse(wide.toString())).isEqualTo(wide);
    assertThat(GeoHash.parse(hash.toString(), bits)).isEqualTo(hash);
    assertThat(Ipv4.parse(Ipv4.format((int) b))).isEqualTo((int) b);
  }

  @Example
  void textIsReadInAnyLetterCaseAndWithSpaces() {
    assertThat(GeoHash.parse(" U33D ")).isEqualTo(new GeoHash(0xD0C6C, 20));
    assertThat(Long256.parse(" 0X1F")).isEqualTo(new Long256(31, 0, 0, 0));
    assertThat(Ipv4.parse("192.168.1.2 ")).isEqualTo(0xC0A80102);
  }

  @Example
  void valuesOutOfRangeAreRefused() {
    assertThatIllegalArgumentException().isThrownBy(() -> Ipv4.parse("1.2.3.256"));
    assertThatIllegalArgumentException().isThrownBy(() -> Long256.of(BigInteger.TWO.pow(256)));
    assertThatIllegalArgumentException().isThrownBy(() -> GeoHash.parse("u33a"));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> GeoHash.parse("u33", 20))
        .withMessageContaining("4 base-32 characters");
  }

  @Example
  void nestedArraysFlattenRowMajor() {
    assertThat(DoubleArray.of(new double[][] {{1, 2, 3}, {4, 5, 6}}))
        .isEqualTo(new DoubleArray(new int[] {2, 3}, new double[] {1, 2, 3, 4, 5, 6}));
    assertThat(LongArray.of(new long[0][]).shape()).containsExactly(0, 0);
  }

  @Example
  void raggedAndOversizedArraysAreRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> DoubleArray.of(new double[][] {{1, 2}, {3}}))
        .withMessageContaining("rectangular");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ArrayShape.elementCount(new int[] {1 << 16, 1 << 16, 1 << 16, 1 << 16}));
  }
}
