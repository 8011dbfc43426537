package io.qwp.client.table.scan;

import io.qwp.client.table.scan.internal.RowDigest;
import io.qwp.client.table.scan.internal.RowList;

/**
 * What a continuous read knows about one range of time. A block that holds rows lies within one
 * partition, so a dropped partition takes whole blocks.
 *
 * @param count the rows that the range held, before any filter and no later than it was read, so
 *     that a row which the read missed shows as a different count; or {@link #UNCOUNTED}
 * @param rows those that are done: delivered, or there before the read began
 * @param columns how many of the ledger's columns their fingerprints cover
 */
record Block(TimeRange range, long count, RowDigest rows, int columns, State state) {

  /** The block may hold rows that are not done, and must be compared with the table. */
  static final long UNCOUNTED = -1;

  /** How far {@link #rows} can be relied on. */
  enum State {
    VERIFIED,
    /** A row may have changed in place, which no count shows. */
    SUSPECT,
    /** The counted rows are done, but have yet to be read to learn their fingerprints. */
    UNREAD
  }

  /** A range of which no row is done. */
  static Block pending(TimeRange range) {
    return new Block(range, UNCOUNTED, RowList.EMPTY, 0, State.VERIFIED);
  }

  /** A range that holds no row. */
  static Block empty(TimeRange range) {
    return pending(range).counted(0);
  }

  /** A range whose rows are done. If it is uncounted, so are all that it holds when it is read. */
  static Block unread(TimeRange range, long count) {
    return count == 0 ? empty(range) : new Block(range, count, RowList.EMPTY, 0, State.UNREAD);
  }

  boolean isCounted() {
    return count != UNCOUNTED;
  }

  boolean isUnread() {
    return state == State.UNREAD;
  }

  boolean hasRows() {
    return rows.size() > 0;
  }

  /** The best figure for its rows before any filter. */
  long weight() {
    return Math.max(count, rows.size());
  }

  Block counted(long value) {
    return new Block(range, value, rows, columns, state);
  }

  Block holding(RowDigest value) {
    return new Block(range, count, value, columns, state);
  }

  Block covering(int value) {
    return new Block(range, count, rows, value, state);
  }

  Block in(State value) {
    return new Block(range, count, rows, columns, value);
  }

  /** The uncounted block for a part of the range. A sketch cannot be cut, and must lie inside. */
  Block part(TimeRange part) {
    RowDigest inside = rows instanceof RowList list ? list.between(part.from(), part.to()) : rows;
    return new Block(part, UNCOUNTED, inside, columns, state);
  }
}
