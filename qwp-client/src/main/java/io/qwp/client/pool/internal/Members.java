package io.qwp.client.pool.internal;

/** Tells a {@link Pool} how to open, check and close its members. The checks must not block. */
interface Members<T> {
  /** Opens a member. No other member has the same slot until this one is closed. */
  T open(int slot);

  /** Whether an idle member can still be lent. */
  boolean isUsable(T member);

  /**
   * Whether an idle member has no pending work, so that closing it loses nothing. A member that is
   * neither usable nor settled stays in the pool until it becomes one or the other.
   */
  boolean isSettled(T member);

  void close(T member, int slot);
}
