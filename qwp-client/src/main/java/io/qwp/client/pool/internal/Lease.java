package io.qwp.client.pool.internal;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** One borrowing of a session. Only the first call that ends it has any effect. */
public final class Lease<T> {
  private final Pool<T> pool;
  private final Pool.Entry<T> entry;
  private final Consumer<T> tidy;
  private final Predicate<T> reusable;
  private final AtomicBoolean ended = new AtomicBoolean();

  Lease(Pool<T> pool, Consumer<T> tidy, Predicate<T> reusable) {
    this.pool = pool;
    this.entry = pool.borrow();
    this.tidy = tidy;
    this.reusable = reusable;
  }

  public T session() {
    return entry.member;
  }

  /** Finishes the borrower's work, and then gives the session back, or closes it if it is unfit. */
  public void giveBack() {
    if (!ended.getAndSet(true)) {
      Cleanup.runAll(() -> tidy.accept(entry.member), this::handOver);
    }
  }

  /** Closes the session, for when another thread is still using it. */
  public void discard() {
    if (!ended.getAndSet(true)) {
      pool.retire(entry);
    }
  }

  private void handOver() {
    if (reusable.test(entry.member)) {
      pool.giveBack(entry);
    } else {
      pool.retire(entry);
    }
  }
}
