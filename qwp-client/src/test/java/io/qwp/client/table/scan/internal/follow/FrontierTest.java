package io.qwp.client.table.scan.internal.follow;

import static org.assertj.core.api.Assertions.assertThat;

import io.qwp.client.table.scan.internal.query.TimeColumn;
import io.qwp.client.table.schema.internal.WalStatus;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class FrontierTest {
  private static final TimeColumn NANOS = new TimeColumn("ts", true, true);

  @Test
  void staysBehindTheNewestRowUntilThatHasBeenVisibleForTheLateness() {
    Frontier frontier = new Frontier(NANOS, Duration.ofNanos(100));

    frontier.see(1_000, 0);
    assertThat(frontier.readable(null)).isEqualTo(900);
    frontier.see(1_010, 99);
    assertThat(frontier.readable(null)).isEqualTo(910);
    frontier.see(1_010, 100);
    assertThat(frontier.readable(null)).isEqualTo(1_000);
    frontier.see(5, 199);
    assertThat(frontier.readable(null)).isEqualTo(1_010);
  }

  @Test
  void followsAWalThatIsAlwaysBehind() {
    Frontier frontier = new Frontier(NANOS, Duration.ZERO);

    frontier.see(10, 0);
    assertThat(frontier.readable(wal(1, 3))).isEqualTo(Frontier.NONE);
    frontier.see(20, 1);
    assertThat(frontier.readable(wal(2, 4))).isEqualTo(Frontier.NONE);
    frontier.see(30, 2);
    assertThat(frontier.readable(wal(3, 5))).isEqualTo(10);
    frontier.see(50, 3);
    assertThat(frontier.readable(wal(5, 7))).isEqualTo(30);
  }

  @Test
  void doesNotWaitForATransactionOfATableThatWasReplaced() {
    Frontier frontier = new Frontier(NANOS, Duration.ZERO);
    frontier.see(10, 0);
    frontier.readable(wal(900, 1_000));

    frontier.readable(wal(1, 2));

    assertThat(frontier.readable(wal(2, 3))).isEqualTo(10);
  }

  private static WalStatus wal(long applied, long committed) {
    return new WalStatus(false, applied, committed, "");
  }
}
