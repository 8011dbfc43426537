package io.qwp.client.pool.internal;

/** How a {@link Pool} makes, judges and ends what it lends. The checks must not block. */
interface Members<T> {
  /** Opens a member. No other member has the same slot until this one is closed. */
  T open(int slot);

  /** Whether an idle member can still be lent. */
  boolean isUsable(T member);

  /**
   * Whether an idle member can be closed with nothing left undone. One that is neither usable nor
   * settled keeps its place until it is one or the other.
   */
  boolean isSettled(T member);

  void close(T member, int slot);
}
