package io.qwp.client.pool.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.qwp.client.error.QwpInterruptedException;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class CleanupTest {
  @Test
  void idleMembersWaitSideBySideAndEveryFailureIsThrown() {
    CountDownLatch closing = new CountDownLatch(3);
    Pool<Integer> pool = new Pool<>(new Stubborn(closing), new PoolLimits(3, 3, "max", 0, 0, 0));
    pool.fill();

    assertThatThrownBy(pool::closeIdle)
        .hasMessage("closed with the others")
        .satisfies(e -> assertThat(e.getSuppressed()).hasSize(2));
  }

  @Test
  void anInterruptEndsTheWaitOfEveryStepAndStaysSet() {
    Runnable endless = () -> await(new CountDownLatch(1));
    Thread.currentThread().interrupt();

    assertThatThrownBy(() -> Cleanup.runTogether(List.of(endless, endless)))
        .isInstanceOf(QwpInterruptedException.class)
        .satisfies(e -> assertThat(e.getSuppressed()).hasSize(1));
    assertThat(Thread.interrupted()).isTrue();
  }

  private static boolean await(CountDownLatch latch) {
    try {
      return latch.await(30, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      throw new QwpInterruptedException("closing", e);
    }
  }

  /** Members that wait for each other to close, and then fail. */
  private record Stubborn(CountDownLatch closing) implements Members<Integer> {
    @Override
    public Integer open(int slot) {
      return slot;
    }

    @Override
    public boolean isUsable(Integer member) {
      return true;
    }

    @Override
    public boolean isSettled(Integer member) {
      return true;
    }

    @Override
    public void close(Integer member, int slot) {
      closing.countDown();
      throw new IllegalStateException(await(closing) ? "closed with the others" : "closed alone");
    }
  }
}
