package io.qwp.client.table.write;

/** What to do with a row that cannot be stored. */
public enum BadRowPolicy {
  /** Throws {@code BadRowException}. */
  FAIL("fail"),
  /** Drops the row, after giving it to the {@link BadRowHandler} if there is one. */
  SKIP("skip"),
  /** Writes the row to the dead-letter table, under the same guarantee as the other rows. */
  DEAD_LETTER("dead-letter");

  private final String text;

  BadRowPolicy(String text) {
    this.text = text;
  }

  @Override
  public String toString() {
    return text;
  }
}
