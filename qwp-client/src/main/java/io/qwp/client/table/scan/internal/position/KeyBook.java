package io.qwp.client.table.scan.internal.position;

import io.qwp.client.codec.ColumnView;
import io.qwp.client.table.internal.Sql;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Remembers the distinct values of an upsert read's key, excluding the timestamp. When a row
 * disappears, only its fingerprint is left, and these values are the candidates for the key to
 * delete.
 */
public final class KeyBook {
  private static final long MAX_BYTES = 2L << 20;
  private static final int ENTRY_BYTES = 16;

  private final Set<Long> sums = new HashSet<>();
  private long bytes;

  /**
   * Immutable, because positions share it. Becomes null when the book overflows or a key cannot be
   * written in SQL.
   */
  private @Nullable List<Entry> entries;

  /**
   * One distinct key.
   *
   * @param sum what the key's columns contribute to a fingerprint
   * @param literals the column values as SQL literals
   */
  public record Entry(long sum, List<String> literals) {
    long bytes() {
      return ENTRY_BYTES + literals.stream().mapToLong(text -> Integer.BYTES + text.length()).sum();
    }
  }

  public KeyBook(@Nullable List<Entry> entries) {
    this.entries = entries;
    if (entries != null) {
      entries.forEach(this::count);
    }
  }

  /** Returns every key that has been read, or null if the book is incomplete. */
  public @Nullable List<Entry> entries() {
    return entries;
  }

  /** Records the keys of a batch. Each key sum includes the row's timestamp. */
  public void note(List<ColumnView> key, long[] times, long[] keySums, int rows) {
    List<Entry> known = entries;
    if (known == null) {
      return;
    }
    List<Entry> added = new ArrayList<>();
    for (int row = 0; row < rows && bytes <= MAX_BYTES; row++) {
      long sum = keySums[row] - times[row];
      if (!sums.contains(sum)) {
        int at = row;
        Entry entry = new Entry(sum, key.stream().map(column -> literal(column, at)).toList());
        added.add(entry);
        count(entry);
      }
    }
    if (bytes > MAX_BYTES || added.stream().anyMatch(entry -> entry.literals.contains(""))) {
      entries = null;
      sums.clear();
    } else if (!added.isEmpty()) {
      added.addAll(0, known);
      entries = List.copyOf(added);
    }
  }

  private void count(Entry entry) {
    sums.add(entry.sum);
    bytes += entry.bytes();
  }

  /**
   * Returns a literal that can be cast to the column's type, or an empty string if the value has
   * none.
   */
  private static String literal(ColumnView column, int row) {
    if (column.isNull(row)) {
      return "NULL";
    }
    return switch (column.type()) {
      case BOOLEAN -> String.valueOf(column.getBoolean(row));
      case BYTE, SHORT, INT, LONG, DATE, TIMESTAMP, TIMESTAMP_NANOS -> column.getLong(row) + "L";
      case DECIMAL64, DECIMAL128, DECIMAL256 ->
          Objects.requireNonNull(column.getDecimal(row)).toPlainString() + "m";
      case BINARY, DOUBLE_ARRAY, LONG_ARRAY -> "";
      default -> {
        String text = String.valueOf(column.getObject(row));
        yield text.contains("\0") ? "" : Sql.literal(text);
      }
    };
  }
}
