package io.qwp.client.table.scan.internal.position;

import io.qwp.client.table.scan.internal.digest.RowDigest;
import io.qwp.client.table.scan.internal.digest.RowList;
import io.qwp.client.table.scan.internal.query.TimeRange;

/**
 * What a continuous read knows about one range of time. A block that holds rows lies within one
 * partition, so a dropped partition takes whole blocks.
 *
 * @param count the rows that the range held, before any filter and no later than it was read, so
 *     that a row which the read missed shows as a different count; or {@link #UNCOUNTED}
 * @param rows those that are done: delivered, or there before the read began
 * @param columns how many of the ledger's columns their fingerprints cover
 */
public record Block(TimeRange range, long count, RowDigest rows, int columns, State state) {

  /** The block may hold rows that are not done, and must be compared with the table. */
  public static final long UNCOUNTED = -1;

  /** How far {@link #rows} can be relied on. */
  public enum State {
    VERIFIED,
    /** A row may have changed in place, which no count shows. */
    SUSPECT,
    /** The counted rows are done, but have yet to be read to learn their fingerprints. */
    UNREAD
  }

  /** A range of which no row is done. */
  public static Block pending(TimeRange range) {
    return new Block(range, UNCOUNTED, RowList.EMPTY, 0, State.VERIFIED);
  }

  /** A range that holds no row. */
  public static Block empty(TimeRange range) {
    return pending(range).counted(0);
  }

  /** A range whose rows are done. If it is uncounted, so are all that it holds when it is read. */
  public static Block unread(TimeRange range, long count) {
    return count == 0 ? empty(range) : new Block(range, count, RowList.EMPTY, 0, State.UNREAD);
  }

  public boolean isCounted() {
    return count != UNCOUNTED;
  }

  public boolean isUnread() {
    return state == State.UNREAD;
  }

  public boolean hasRows() {
    return rows.size() > 0;
  }

  /** The best figure for its rows before any filter. */
  public long weight() {
    return Math.max(count, rows.size());
  }

  public Block counted(long value) {
    return new Block(range, value, rows, columns, state);
  }

  public Block holding(RowDigest value) {
    return new Block(range, count, value, columns, state);
  }

  public Block covering(int value) {
    return new Block(range, count, rows, value, state);
  }

  public Block in(State value) {
    return new Block(range, count, rows, columns, value);
  }

  /** The uncounted block for a part of the range. A sketch cannot be cut, and must lie inside. */
  public Block part(TimeRange part) {
    RowDigest inside = rows instanceof RowList list ? list.between(part.from(), part.to()) : rows;
    return new Block(part, UNCOUNTED, inside, columns, state);
  }
}
