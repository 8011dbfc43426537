package io.qwp.client.table.scan.internal.digest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RowDigestTest {
  private final Random random = new Random(11);

  @ParameterizedTest
  @CsvSource({"256, 500", "128, 200", "32, 10", "1, 1"})
  void aSketchNamesTheRowsByWhichItDiffers(int width, int differences) {
    RowList common = rows(5_000);
    for (int trial = 0; trial < 200; trial++) {
      RowList removed = rows(random.nextInt(differences + 1));
      RowList added = rows(differences - removed.length());
      RowSketch before = common.toSketch(256).plus(removed.toSketch(width));
      RowSketch now = common.plus(added).toSketch(256).toSketch(width);

      Difference difference = now.since(before).orElseThrow();

      assertThat(difference.added().sortedPrints()).isEqualTo(added.sortedPrints());
      assertThat(difference.removed().sortedPrints()).isEqualTo(removed.sortedPrints());
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3, 12, 1_024, 50_001})
  void aSketchCountsIdenticalRows(int copies) {
    RowList.Builder twins = new RowList.Builder(0);
    long print = random.nextLong();
    for (int i = 0; i < copies; i++) {
      twins.add(0, print);
    }
    RowSketch before = rows(1_000).toSketch(256);
    RowSketch now = before.plus(twins.build());

    assertThat(now.since(before).orElseThrow().added()).isEqualTo(twins.build());
    assertThat(before.since(now).orElseThrow().removed()).isEqualTo(twins.build());
  }

  @Test
  void aSketchSaysWhenItCannotTell() {
    for (int trial = 0; trial < 200; trial++) {
      assertThat(rows(600).toSketch(256).since(rows(600).toSketch(256))).isEmpty();
    }
  }

  @Test
  void listsMergeAndSubtractWhateverTheOrderWithinATimestamp() {
    for (int trial = 0; trial < 200; trial++) {
      RowList left = rows(random.nextInt(60));
      RowList right = rows(random.nextInt(60)).plus(left.between(3, 9));
      RowList both = left.plus(right);

      assertThat(Difference.between(both, right.plus(left)).isEmpty()).isTrue();
      assertThat(both.minus(left).sortedPrints()).isEqualTo(right.sortedPrints());
      assertThat(both.between(5, 12).size())
          .isEqualTo(left.between(5, 12).size() + right.between(5, 12).size());
    }
  }

  @Test
  void digestsComeBackAsTheyWereStored() throws IOException {
    RowList.Builder sparse = new RowList.Builder(0);
    sparse.add(0, 1);
    sparse.add(Long.MAX_VALUE - 1, -1);
    for (RowDigest digest :
        List.of(RowList.EMPTY, sparse.build(), rows(900).between(4, 99), rows(900).toSketch(8))) {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      digest.write(new DataOutputStream(bytes));

      assertThat(RowDigest.read(new DataInputStream(new ByteArrayInputStream(bytes.toByteArray()))))
          .isEqualTo(digest);
    }
  }

  private RowList rows(int count) {
    RowList.Builder rows = new RowList.Builder(0);
    for (int time = 0; rows.size() < count; time += random.nextInt(2)) {
      rows.add(time, random.nextLong());
    }
    return rows.build();
  }
}
