package io.qwp.client.error;

import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * The sender refused a name or a value. That row is discarded, and the earlier rows stay staged.
 */
public class RowException extends QwpException {
  private static final long serialVersionUID = 1L;

  private static final long NO_INDEX = -1;

  private final String table;
  private final @Nullable String column;
  private final long rowIndex;
  private final RuntimeException fault;

  /**
   * Creates the exception from the failure of one column, or of the whole row if {@code column} is
   * null.
   */
  public RowException(String table, @Nullable String column, RuntimeException fault) {
    this(table, column, NO_INDEX, fault);
  }

  private RowException(
      String table, @Nullable String column, long rowIndex, RuntimeException fault) {
    super(describe(table, column, rowIndex) + ": " + fault.getMessage(), fault);
    this.table = table;
    this.column = column;
    this.rowIndex = rowIndex;
    this.fault = fault;
  }

  /** Returns a copy that records the row's position among the rows of one call. */
  public RowException atIndex(long index) {
    return new RowException(table, column, index, fault);
  }

  /** Returns the table that the refused row was meant for. */
  public String table() {
    return table;
  }

  /**
   * Returns the column that caused the failure, if one did. The designated timestamp has the empty
   * name.
   */
  public Optional<String> column() {
    return Optional.ofNullable(column);
  }

  /**
   * Returns the row's position, from 0, among the rows that were passed to a table writer in one
   * call.
   */
  public OptionalLong rowIndex() {
    return rowIndex == NO_INDEX ? OptionalLong.empty() : OptionalLong.of(rowIndex);
  }

  private static String describe(String table, @Nullable String column, long rowIndex) {
    String place = "table '%.140s'".formatted(table);
    if (column != null) {
      place += column.isEmpty() ? ", designated timestamp" : ", column '%.140s'".formatted(column);
    }
    return rowIndex == NO_INDEX ? place : place + ", row " + rowIndex;
  }
}
