package io.qwp.client.table.write.internal.link;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.qwp.client.codec.Frame;
import io.qwp.client.error.QwpException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** Sends that run only when somebody waits for them, which is as late as a thread could be. */
class BackgroundSendsTest {
  private final BackgroundSends sends = new BackgroundSends(LateTask::new, Duration.ofMinutes(1));
  private final List<Boolean> sentRollbacks = new ArrayList<>();

  @Test
  void aFrameOutlivesItsArrayAndIsSentBeforeTheNextTakesItsPlace() {
    Frame reused = Frame.rollback().copy();
    sends.start(reused, this::send);
    Arrays.fill(reused.array(), (byte) 0);

    sends.await(sends.start(Frame.commit(), this::send));

    assertThat(sentRollbacks).containsExactly(true, false);
  }

  @Test
  void aFailureReachesOnlyTheOneWhoseFrameItWas() {
    QwpException lost = new QwpException("lost");
    Future<?> first =
        sends.start(
            Frame.rollback(),
            frame -> {
              throw lost;
            });

    sends.await(sends.start(Frame.commit(), this::send));

    assertThat(sentRollbacks).containsExactly(false);
    assertThatThrownBy(() -> sends.await(first)).isSameAs(lost);
  }

  private void send(Frame frame) {
    sentRollbacks.add(frame.isRollback());
  }

  private static final class LateTask extends FutureTask<Boolean> {
    LateTask(Runnable task) {
      super(task, true);
    }

    @Override
    public Boolean get(long timeout, TimeUnit unit)
        throws InterruptedException, ExecutionException {
      run();
      return super.get();
    }
  }
}
