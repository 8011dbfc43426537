package io.qwp.client.pool.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.qwp.client.error.PoolException;
import io.qwp.client.error.PoolException.Reason;
import io.qwp.client.internal.concurrent.Deadline;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PoolTest {
  private static final long FOREVER = Integer.MAX_VALUE;
  private static final long HOUR_NANOS = Duration.ofHours(1).toNanos();

  private final FakeMembers members = new FakeMembers();

  @Test
  void growsOnDemandAndReusesWhatComesBack() {
    Pool<Fake> pool = pool(0, 2, 0);

    Pool.Entry<Fake> first = pool.borrow();
    pool.giveBack(first);

    assertThat(pool.borrow()).isSameAs(first);
    assertThat(pool.borrow().member.slot).isEqualTo(1);
    assertThatThrownBy(pool::borrow)
        .hasMessageContaining("raise test_pool_max")
        .isInstanceOfSatisfying(
            PoolException.class, e -> assertThat(e.reason()).isEqualTo(Reason.EXHAUSTED));
  }

  @Test
  void waitersAreServedInOrder() {
    Pool<Fake> pool = pool(0, 1, FOREVER);
    Pool.Entry<Fake> held = pool.borrow();
    List<Integer> served = new CopyOnWriteArrayList<>();
    for (int i = 0; i < 6; i++) {
      int waiter = i;
      startWaiting(
          () -> {
            Pool.Entry<Fake> entry = pool.borrow();
            served.add(waiter);
            pool.giveBack(entry);
          });
    }

    pool.giveBack(held);
    pool.borrow();

    assertThat(served).containsExactly(0, 1, 2, 3, 4, 5);
  }

  @Test
  void aFailedOpenFreesItsSlotAndFillKeepsWhatItOpened() {
    Pool<Fake> pool = pool(3, 3, 0);
    members.beforeOpen =
        slot -> {
          if (slot == 2) {
            throw new IllegalStateException("down");
          }
        };

    assertThatThrownBy(pool::fill).hasMessage("down");
    assertThat(members.openSlots).containsOnly(0, 1);

    members.beforeOpen = slot -> {};
    pool.fill();
    assertThat(members.opened).hasSize(3);
  }

  @Test
  void aMemberThatFailedWhileIdleIsReplacedOnItsSlot() {
    Pool<Fake> pool = pool(1, 1, 0);
    pool.fill();
    members.opened.get(0).usable = false;

    assertThat(pool.borrow().member).isSameAs(members.opened.get(1));
  }

  @ParameterizedTest
  @CsvSource({
    "60000, 0, 2",
    "0, 60000, 2",
    "0, 0, 4",
    "9223372036854775807, 9223372036854775807, 4"
  })
  void expiredMembersCloseDownToTheMinimumButNeverWhileBorrowed(
      long idle, long lifetime, int left) {
    Pool<Fake> pool = new Pool<>(members, new PoolLimits(2, 4, "max", 0, idle, lifetime));
    List<Pool.Entry<Fake>> entries = IntStream.range(0, 4).mapToObj(i -> pool.borrow()).toList();
    entries.subList(1, 4).forEach(pool::giveBack);

    pool.reap(System.nanoTime() - HOUR_NANOS);
    assertThat(members.openSlots).hasSize(4);

    pool.reap(System.nanoTime() + HOUR_NANOS);
    assertThat(members.openSlots).hasSize(left).contains(0);
  }

  @Test
  void aMemberWithWorkLeftIsNotReaped() {
    Pool<Fake> pool = new Pool<>(members, new PoolLimits(0, 1, "max", 0, 1, 1));
    Pool.Entry<Fake> entry = pool.borrow();
    entry.member.settled = false;
    pool.giveBack(entry);

    pool.reap(System.nanoTime() + HOUR_NANOS);

    assertThat(members.openSlots).containsOnly(0);
  }

  @Test
  void closingFailsWaitersAndALateMemberClosesOnReturn() {
    Pool<Fake> pool = pool(0, 1, FOREVER);
    Pool.Entry<Fake> late = pool.borrow();
    CompletableFuture<Void> waiter = startWaiting(pool::borrow);

    pool.stopLending();
    pool.closeIdle();

    assertThatThrownBy(waiter::join).hasMessageContaining("the client is closed");
    assertThat(pool.awaitEmpty(Deadline.afterMillis(1))).isOne();
    pool.giveBack(late);
    assertThat(members.openSlots).isEmpty();
  }

  @Test
  void aMemberThatOpensAfterTheCloseIsNotLent() {
    Pool<Fake> pool = pool(0, 1, 0);
    members.beforeOpen = slot -> pool.stopLending();

    assertThatThrownBy(pool::borrow).isInstanceOf(PoolException.class);
    assertThat(members.openSlots).isEmpty();
  }

  @Test
  void underContentionNoMemberOrSlotHasTwoOwners() {
    Pool<Fake> pool = new Pool<>(members, new PoolLimits(1, 3, "max", FOREVER, 1, 1));
    List<CompletableFuture<Void>> borrowers = new ArrayList<>();
    for (int i = 0; i < 6; i++) {
      borrowers.add(
          CompletableFuture.runAsync(() -> churn(pool), task -> new Thread(task).start()));
    }

    borrowers.forEach(CompletableFuture::join);

    assertThat(members.opened).allMatch(member -> member.slot < 3);
  }

  private static void churn(Pool<Fake> pool) {
    for (int i = 0; i < 300; i++) {
      Pool.Entry<Fake> entry = pool.borrow();
      assertThat(entry.member.inUse.getAndSet(true)).isFalse();
      pool.reap(System.nanoTime() + HOUR_NANOS);
      entry.member.inUse.set(false);
      if (i % 7 == 0) {
        pool.retire(entry);
      } else {
        pool.giveBack(entry);
      }
    }
  }

  private Pool<Fake> pool(int min, int max, long acquireTimeoutMillis) {
    return new Pool<>(
        members, new PoolLimits(min, max, "test_pool_max", acquireTimeoutMillis, 0, 0));
  }

  private static CompletableFuture<Void> startWaiting(Runnable borrower) {
    Thread[] thread = new Thread[1];
    CompletableFuture<Void> done =
        CompletableFuture.runAsync(borrower, task -> thread[0] = new Thread(task));
    thread[0].start();
    await()
        .pollInterval(Duration.ofMillis(2))
        .atMost(Duration.ofMinutes(1))
        .until(() -> thread[0].getState() == Thread.State.TIMED_WAITING);
    return done;
  }

  private static final class Fake {
    final int slot;
    final AtomicBoolean inUse = new AtomicBoolean();
    boolean usable = true;
    boolean settled = true;

    Fake(int slot) {
      this.slot = slot;
    }
  }

  private static final class FakeMembers implements Members<Fake> {
    final List<Fake> opened = new CopyOnWriteArrayList<>();
    final Set<Integer> openSlots = ConcurrentHashMap.newKeySet();
    IntConsumer beforeOpen = slot -> {};

    @Override
    public Fake open(int slot) {
      beforeOpen.accept(slot);
      assertThat(openSlots.add(slot)).as("slot %d is free", slot).isTrue();
      Fake member = new Fake(slot);
      opened.add(member);
      return member;
    }

    @Override
    public boolean isUsable(Fake member) {
      return member.usable;
    }

    @Override
    public boolean isSettled(Fake member) {
      return member.settled;
    }

    @Override
    public void close(Fake member, int slot) {
      assertThat(member.inUse).isFalse();
      assertThat(openSlots.remove(slot)).isTrue();
    }
  }
}
