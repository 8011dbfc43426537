package io.qwp.client.pool.internal;

import io.qwp.client.error.PoolException;
import io.qwp.client.error.PoolException.Reason;
import io.qwp.client.error.QwpInterruptedException;
import io.qwp.client.internal.concurrent.Deadline;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Lends members to one borrower at a time, first come first served. Thread-safe. A member holds its
 * slot from before it opens until after it closes, and neither happens under the pool's lock.
 */
final class Pool<T> {
  private static final Logger LOG = LoggerFactory.getLogger(Pool.class);

  /**
   * A member can recover or finish its work without any notification, so waiting borrowers check
   * again this often.
   */
  private static final long RECHECK_MILLIS = 20;

  /** A member and its place in the pool. */
  static final class Entry<T> {
    final T member;
    private final int slot;
    private final long openedNanos = System.nanoTime();
    private long returnedNanos;

    private Entry(T member, int slot) {
      this.member = member;
      this.slot = slot;
    }
  }

  private final Members<T> members;
  private final PoolLimits limits;
  private final BitSet slots = new BitSet();
  private final ArrayDeque<Object> waiters = new ArrayDeque<>();
  private final Set<Entry<T>> borrowed = new HashSet<>();

  /**
   * The most recently returned member comes last and is lent first, so that unneeded members reach
   * their idle timeout.
   */
  private final ArrayDeque<Entry<T>> idle = new ArrayDeque<>();

  private boolean closed;

  Pool(Members<T> members, PoolLimits limits) {
    this.members = members;
    this.limits = limits;
  }

  /**
   * Lends an idle member, opens a new one if there is room, or waits until one of those is
   * possible. A member that failed while idle is closed first, without an error for the borrower.
   */
  Entry<T> borrow() {
    Entry<T> entry;
    int slot;
    synchronized (this) {
      entry = awaitTurn();
      idle.removeLastOccurrence(entry);
      // A member that has just become unusable may still have pending work, and closing it would
      // block.
      if (entry != null && (members.isUsable(entry.member) || !members.isSettled(entry.member))) {
        borrowed.add(entry);
        return entry;
      }
      slot = entry == null ? takeSlot() : entry.slot;
    }
    return open(slot, entry == null ? null : entry.member);
  }

  /** Takes a member back for the next borrower, or closes it if the pool has closed. */
  void giveBack(Entry<T> entry) {
    synchronized (this) {
      if (!closed) {
        borrowed.remove(entry);
        entry.returnedNanos = System.nanoTime();
        idle.addLast(entry);
        notifyAll();
        return;
      }
    }
    retire(entry);
  }

  /** Closes a borrowed member, which makes room for a new one. */
  void retire(Entry<T> entry) {
    synchronized (this) {
      if (!borrowed.remove(entry)) {
        return;
      }
    }
    closeAndFree(entry);
  }

  /** Opens members up to the minimum. Those opened before a failure stay. */
  void fill() {
    while (true) {
      int slot;
      synchronized (this) {
        checkOpen();
        if (slots.cardinality() >= limits.min()) {
          return;
        }
        slot = takeSlot();
      }
      giveBack(open(slot, null));
    }
  }

  /** Closes the idle members that have expired, as far as the minimum allows. */
  void reap(long nowNanos) {
    for (Entry<T> entry = takeExpired(nowNanos); entry != null; entry = takeExpired(nowNanos)) {
      try {
        closeAndFree(entry);
      } catch (RuntimeException e) {
        LOG.warn("An expired connection did not close cleanly", e);
      }
    }
  }

  /** Fails the waiters and later borrowers. From now on a member is closed when it comes back. */
  synchronized void stopLending() {
    closed = true;
    notifyAll();
  }

  /** Closes every idle member at the same time, and throws the first failure. */
  void closeIdle() {
    List<Runnable> steps = new ArrayList<>();
    synchronized (this) {
      idle.forEach(entry -> steps.add(() -> closeAndFree(entry)));
      idle.clear();
    }
    Cleanup.runTogether(steps);
  }

  /** Closes members under their borrowers. */
  void closeBorrowed() {
    List<Runnable> steps = new ArrayList<>();
    synchronized (this) {
      borrowed.forEach(entry -> steps.add(() -> retire(entry)));
    }
    Cleanup.runTogether(steps);
  }

  /** Waits until every member is closed, and returns how many are not. */
  synchronized int awaitEmpty(Deadline deadline) {
    while (!slots.isEmpty() && !deadline.isExpired()) {
      await(deadline);
    }
    return slots.cardinality();
  }

  private void checkOpen() {
    if (closed) {
      throw closedException();
    }
  }

  /** Returns an idle member to lend or to replace, or null if there is room for a new one. */
  private @Nullable Entry<T> awaitTurn() {
    Deadline deadline = Deadline.afterMillis(limits.acquireTimeoutMillis());
    Object ticket = new Object();
    waiters.addLast(ticket);
    try {
      checkOpen();
      while (true) {
        if (waiters.peekFirst() == ticket) {
          Entry<T> entry = availableIdle();
          if (entry != null || slots.cardinality() < limits.max()) {
            return entry;
          }
        }
        if (deadline.isExpired()) {
          throw new PoolException(
              Reason.EXHAUSTED,
              "all %d connections stayed borrowed for %d ms; close leases sooner, or raise %s or acquire_timeout_ms"
                  .formatted(limits.max(), limits.acquireTimeoutMillis(), limits.maxKey()));
        }
        await(
            idle.isEmpty()
                ? deadline
                : Deadline.afterMillis(Math.min(RECHECK_MILLIS, deadline.remainingMillis())));
        checkOpen();
      }
    } finally {
      waiters.remove(ticket);
      notifyAll();
    }
  }

  private @Nullable Entry<T> availableIdle() {
    for (Iterator<Entry<T>> newestFirst = idle.descendingIterator(); newestFirst.hasNext(); ) {
      Entry<T> entry = newestFirst.next();
      if (members.isUsable(entry.member) || members.isSettled(entry.member)) {
        return entry;
      }
    }
    return null;
  }

  private void await(Deadline deadline) {
    try {
      TimeUnit.NANOSECONDS.timedWait(this, deadline.remainingNanos());
    } catch (InterruptedException e) {
      throw new QwpInterruptedException("waiting for a pooled connection", e);
    }
  }

  private int takeSlot() {
    int slot = slots.nextClearBit(0);
    slots.set(slot);
    return slot;
  }

  private synchronized void freeSlot(int slot) {
    slots.clear(slot);
    notifyAll();
  }

  /** Opens a member on a slot already taken, as borrowed. */
  private Entry<T> open(int slot, @Nullable T predecessor) {
    Entry<T> entry;
    try {
      if (predecessor != null) {
        closeQuietly(predecessor, slot);
      }
      entry = new Entry<>(members.open(slot), slot);
    } catch (RuntimeException | Error e) {
      freeSlot(slot);
      throw e;
    }
    synchronized (this) {
      if (!closed) {
        borrowed.add(entry);
        return entry;
      }
    }
    closeAndFree(entry);
    throw closedException();
  }

  private void closeQuietly(T member, int slot) {
    try {
      members.close(member, slot);
    } catch (RuntimeException e) {
      LOG.warn("A pooled connection had failed, and is replaced: {}", e.getMessage());
    }
  }

  private synchronized @Nullable Entry<T> takeExpired(long nowNanos) {
    if (idle.size() + borrowed.size() <= limits.min()) {
      return null;
    }
    for (Entry<T> entry : idle) {
      if (limits.isExpired(nowNanos - entry.returnedNanos, nowNanos - entry.openedNanos)
          && members.isSettled(entry.member)) {
        idle.remove(entry);
        return entry;
      }
    }
    return null;
  }

  private void closeAndFree(Entry<T> entry) {
    try {
      members.close(entry.member, entry.slot);
    } finally {
      freeSlot(entry.slot);
    }
  }

  private static PoolException closedException() {
    return new PoolException(Reason.CLOSED, "the client is closed");
  }
}
