package io.qwp.client.ingress;

import io.qwp.client.codec.ColumnView;
import io.qwp.client.codec.internal.messages.TableBlock;
import io.qwp.client.error.FrameRejectedException;
import io.qwp.client.error.QwpException;
import io.qwp.client.error.QwpInterruptedException;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows of a frame that the server rejects, since a rejection names only the frame. It
 * commits nothing. A row is blamed only if the server rejects it on its own, right after accepting
 * a timestamp-only row for the same table. A server fault therefore never causes rows to be
 * dropped. Not thread-safe.
 *
 * <p>A rejection ends its connection, so each bad value costs one or two connections. If a whole
 * table or column is rejected, one connection covers all of its rows.
 */
final class RowInspector implements AutoCloseable {
  /**
   * The result of inspecting one frame.
   *
   * @param reasons why each row is rejected, or null for a good row; rows are numbered across all
   *     blocks
   * @param first the rejection of the first bad row
   */
  @SuppressWarnings("ArrayRecordComponent") // It is handed over once, and never compared.
  record Findings(@Nullable String[] reasons, FrameRejectedException first) {}

  /**
   * The inspection could not judge the rows, because the server currently accepts no rows, or none
   * for this table. If there is a cause, the inspection lost its connection.
   */
  static final class Inconclusive extends Exception {
    private static final long serialVersionUID = 1L;

    Inconclusive(@Nullable QwpException cause) {
      super(cause);
    }
  }

  private static final int SERVER = -3;
  private static final int TABLE = -2;
  private static final int ROW = -1;

  /** The timestamp-only row, and the suspect row. */
  private static final int EXAMINED_ROWS = 2;

  private final Supplier<IngressConnection> connections;
  private final Duration timeout;
  private final boolean stopsAtFirst;

  private @Nullable Probe probe;
  private @Nullable String[] reasons = {};
  private @Nullable FrameRejectedException first;

  /** The index in {@code reasons} of the present block's first row. */
  private int offset;

  RowInspector(Supplier<IngressConnection> connections, Duration timeout, boolean stopsAtFirst) {
    this.connections = connections;
    this.timeout = timeout;
    this.stopsAtFirst = stopsAtFirst;
  }

  /** Returns null if the server takes every row. */
  @Nullable Findings inspect(List<TableBlock> blocks) throws Inconclusive {
    reasons = new String[blocks.stream().mapToInt(TableBlock::rowCount).sum()];
    first = null;
    offset = 0;
    try {
      for (TableBlock block : blocks) {
        if (block.rowCount() > 0 && !isDone() && !isTakenWhole(block)) {
          inspect(block);
        }
        offset += block.rowCount();
      }
    } catch (QwpInterruptedException e) {
      throw e;
    } catch (QwpException e) {
      throw new Inconclusive(e);
    }
    FrameRejectedException rejection = first;
    return rejection == null ? null : new Findings(reasons, rejection);
  }

  @Override
  public void close() {
    if (probe != null) {
      probe.close();
      probe = null;
    }
  }

  private void inspect(TableBlock block) throws Inconclusive {
    BitSet acceptedColumns = new BitSet();
    int inARow = 0;
    for (int row = findSuspect(block, 0); row < block.rowCount() && !isDone(); ) {
      inARow = examine(block, row, acceptedColumns) ? inARow + 1 : 0;
      // After several bad rows in succession, the next row is examined directly. Searching for
      // it would double the number of connections.
      row = inARow > 1 ? nextUnblamed(block, row + 1) : findSuspect(block, row + 1);
    }
  }

  private boolean isTakenWhole(TableBlock block) throws Inconclusive {
    Probe open = probeWithRoom(block.rowCount());
    if (open.room() < block.rowCount()) {
      return false;
    }
    open.offerRows(0, block, 0, block.rowCount());
    return await(open, block) == null;
  }

  /** Offers rows one by one, and returns the first that is refused, or the row count. */
  private int findSuspect(TableBlock block, int from) throws Inconclusive {
    int row = nextUnblamed(block, from);
    while (row < block.rowCount() && !isDone()) {
      Probe open = probeWithRoom(1);
      while (row < block.rowCount() && open.room() > 0 && open.isOpen()) {
        open.offerRows(row, block, row, row + 1);
        row = nextUnblamed(block, row + 1);
      }
      Probe.Refusal refusal = await(open, block);
      if (refusal != null) {
        return nextUnblamed(block, refusal.offer());
      }
    }
    return block.rowCount();
  }

  /**
   * Blames the whole block if its table cannot be created because a column has the name that the
   * server gives the designated timestamp. Sending a timestamp-only row would create the table, and
   * that column's values would then be stored as timestamps.
   */
  private Probe.@Nullable Refusal await(Probe open, TableBlock block) {
    Probe.Refusal refusal = open.await();
    if (refusal != null
        && refusal.rejection().serverMessage().toLowerCase(Locale.ROOT).contains("duplicate column")
        && block.columns().stream().anyMatch(each -> each.name().equalsIgnoreCase("timestamp"))) {
      for (int row = 0; row < block.rowCount(); row++) {
        blame(row, refusal.rejection());
      }
    }
    return refusal;
  }

  /** Finds whether the server, the table, a column or the row is at fault, and blames rows. */
  private boolean examine(TableBlock block, int row, BitSet acceptedColumns) throws Inconclusive {
    close();
    Probe open = probeWithRoom(EXAMINED_ROWS);
    open.offerNothing(SERVER);
    open.offerBareRow(TABLE, block);
    List<ColumnView> columns = block.columns();
    BitSet offered = new BitSet();
    // If the row cap is only assumed, the server might commit these test rows.
    for (int i = 0; i < columns.size() && open.knowsRowCap() && open.room() > 1; i++) {
      ColumnView column = columns.get(i);
      if (!acceptedColumns.get(i) && !column.name().isEmpty() && !column.isNull(row)) {
        open.offerNull(i, block, column);
        offered.set(i);
      }
    }
    open.offerRows(ROW, block, row, row + 1);
    Probe.Refusal refusal = open.await();
    close();
    if (refusal == null || refusal.offer() == ROW) {
      acceptedColumns.or(offered);
    }
    if (refusal == null) {
      return false;
    }
    FrameRejectedException rejection = refusal.rejection();
    if (refusal.offer() == SERVER || (refusal.offer() == TABLE && rejection.isRetryable())) {
      throw new Inconclusive(null);
    }
    if (refusal.offer() == ROW) {
      blame(row, rejection);
    } else {
      for (int each = row; each < block.rowCount(); each++) {
        if (refusal.offer() == TABLE || !columns.get(refusal.offer()).isNull(each)) {
          blame(each, rejection);
        }
      }
    }
    return true;
  }

  private void blame(int row, FrameRejectedException rejection) {
    reasons[offset + row] = rejection.causeText();
    if (first == null) {
      first = rejection;
    }
  }

  private int nextUnblamed(TableBlock block, int from) {
    int row = from;
    while (row < block.rowCount() && reasons[offset + row] != null) {
      row++;
    }
    return row;
  }

  private boolean isDone() {
    return stopsAtFirst && first != null;
  }

  /** The open probe if it has that much room, and otherwise a new one. */
  private Probe probeWithRoom(int rows) throws Inconclusive {
    if (probe == null || !probe.isOpen() || probe.room() < rows) {
      close();
      probe = new Probe(connections.get(), timeout);
      if (probe.room() < EXAMINED_ROWS) {
        throw new Inconclusive(null);
      }
    }
    return probe;
  }
}
