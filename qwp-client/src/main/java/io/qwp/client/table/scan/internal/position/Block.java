package io.qwp.client.table.scan.internal.position;

import io.qwp.client.table.scan.internal.digest.RowDigest;
import io.qwp.client.table.scan.internal.digest.RowList;
import io.qwp.client.table.scan.internal.query.TimeRange;

/**
 * What a continuous read knows about one time range. A row is called done if it has been delivered,
 * or was stored before a read from the latest row began. A block with fingerprints lies within one
 * partition, so dropping a partition removes whole blocks.
 *
 * @param count the unfiltered number of rows in the range, or {@link #UNCOUNTED}. It is taken no
 *     later than the read, so a row that the read missed shows up as a changed count.
 * @param rows the digest of the rows that are done
 * @param columns how many of the ledger's columns the fingerprints cover
 */
public record Block(TimeRange range, long count, RowDigest rows, int columns, State state) {

  /** Marks a block that may hold rows that are not done, and must be compared with the table. */
  public static final long UNCOUNTED = -1;

  /** How reliable {@link #rows} is. */
  public enum State {
    VERIFIED,
    /** A row may have changed in place, which the count would not show. */
    SUSPECT,
    /** The counted rows are done, but have not been read and fingerprinted yet. */
    UNREAD
  }

  /** Creates a block in which no row is done. */
  public static Block pending(TimeRange range) {
    return new Block(range, UNCOUNTED, RowList.EMPTY, 0, State.VERIFIED);
  }

  /** Creates a block for a range that is known to have no rows. */
  public static Block empty(TimeRange range) {
    return pending(range).counted(0);
  }

  /**
   * Creates a block whose rows are done but not fingerprinted. If it is uncounted, every row that
   * it holds when it is first read counts as done.
   */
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

  /** Returns the best estimate of the unfiltered row count. */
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

  /**
   * Returns an uncounted block for part of the range. A sketch cannot be divided, so all its rows
   * must lie in that part.
   */
  public Block part(TimeRange part) {
    RowDigest inside = rows instanceof RowList list ? list.between(part.from(), part.to()) : rows;
    return new Block(part, UNCOUNTED, inside, columns, state);
  }
}
