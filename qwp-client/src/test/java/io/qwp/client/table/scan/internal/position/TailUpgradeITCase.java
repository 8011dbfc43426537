package io.qwp.client.table.scan.internal.position;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.qwp.client.table.scan.TailSettings.LateRows;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Resumes from positions in stored format 1, which the first release wrote for the same rows. */
class TailUpgradeITCase extends TailFixture {
  /** After all 1,000 rows, with hashes of the two at the newest timestamp. */
  private static final String AT_THE_EDGE =
      "0101000000000000014d000000000000014d00000000000000000000000000000000000000023f58b2ebc45a25a234dbd5d97aae1a4e000000018000000000000000000000000000014d00000000000003e6";

  /** After 257 of them. */
  private static final String CATCHING_UP =
      "01010000000000000056000000000000014d0000000000000000000000000000000000000000000000018000000000000000000000000000014d00000000000003e6";

  /** At a start after the newest of them. */
  private static final String LATEST =
      "0101000000000000014e000000000000014e000000000000000000000000000000000000000000000000";

  /** After 70,144 of 100,000 rows that share a timestamp. */
  private static final String INSIDE_A_TIMESTAMP =
      "0101000000000000000500000000000000060000000000011200415c0d90c175350800000000000000018000000000000000000000000000000600000000000186a0";

  @Test
  void continuesTheNewestTimestampAndThenFindsLateRows() throws IOException {
    insert(1, 1_000, "x / 3");
    insert(1_001, 2, "332 + x");
    Follower follower = restore(AT_THE_EDGE).settle();
    assertThat(follower.ids()).containsExactly(1_001, 1_002);

    insert(1_003, 1, "7");
    SERVER.awaitApplied(table);

    assertThat(follower.settle().ids()).isEqualTo(ids(1_001, 1_003));
  }

  @Test
  void continuesARangeOrAStartAtTheLatest() throws IOException {
    insert(1, 1_000, "x / 3");
    insert(1_001, 1, "334");

    assertThat(restore(CATCHING_UP).settle().ids()).isEqualTo(ids(258, 1_001));
    assertThat(restore(LATEST).settle().ids()).containsExactly(1_001);
  }

  @Test
  void continuesInsideALargeTimestamp() throws IOException {
    insert(1, 100_000, "5");

    assertThat(restore(INSIDE_A_TIMESTAMP).settle().ids())
        .hasSize(100_000 - 70_144)
        .doesNotHaveDuplicates();
  }

  @Test
  void stopsAtALateRowThatTheOldStateCannotNameUnlessToldToCount() throws IOException {
    insert(1, 1_000, "x / 3");
    insert(1_001, 1, "7");
    insert(1_002, 1, "400");

    assertThatThrownBy(restore(AT_THE_EDGE)::settle)
        .hasMessageContainingAll("1 late row", "'count'");

    settings = settings.withLateRows(LateRows.COUNT);
    Follower follower = restore(AT_THE_EDGE).settle();
    assertThat(follower.ids()).containsExactly(1_002);
    assertThat(follower.lateRows).isEqualTo(1);
  }

  private Follower restore(String hex) throws IOException {
    SERVER.awaitApplied(table);
    Position old =
        PositionCodec.read(
            new DataInputStream(new ByteArrayInputStream(HexFormat.of().parseHex(hex))));
    return new Follower(client, read(), Limits.of(settings), List.of(old));
  }
}
