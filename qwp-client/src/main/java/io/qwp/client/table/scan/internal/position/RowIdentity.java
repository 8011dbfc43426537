package io.qwp.client.table.scan.internal.position;

import io.qwp.client.internal.values.Names;
import io.qwp.client.table.scan.TailSettings;
import io.qwp.client.table.scan.internal.query.Scan;
import io.qwp.client.table.schema.Column;
import io.qwp.client.table.schema.ColumnType;
import java.util.ArrayList;
import java.util.List;

/**
 * Describes how the fingerprints in a ledger were computed. It is stored with them, because a job
 * may be restored with other columns or another filter.
 *
 * @param columns the name and type of each column except the timestamp. Columns that a restored job
 *     adds go at the end.
 * @param key the columns that, together with the timestamp, identify a row; empty if unknown
 * @param filter the SQL condition that selected the rows
 */
public record RowIdentity(List<String> columns, List<String> key, String filter) {

  public RowIdentity {
    columns = List.copyOf(columns);
    key = List.copyOf(key);
  }

  public static RowIdentity of(Scan scan, TailSettings settings) {
    List<String> columns = new ArrayList<>(namesIn(scan));
    List<String> key =
        new ArrayList<>(
            settings.key().stream().map(name -> nameOf(scan.relation().column(name))).toList());
    List<String> time = List.of(nameOf(scan.relation().column(scan.followedTime().name())));
    columns.removeAll(time);
    key.removeAll(time);
    return new RowIdentity(
        columns.stream().distinct().toList(),
        columns.containsAll(key) ? key : List.of(),
        scan.filterSql());
  }

  /** Returns the name and type of each column of the scan, in order. */
  public static List<String> namesIn(Scan scan) {
    return scan.columns().stream().map(RowIdentity::nameOf).toList();
  }

  private static String nameOf(Column column) {
    // Equal values of these types have the same fingerprint, so a column can be altered from
    // one to the other.
    ColumnType type =
        switch (column.type().kind()) {
          case BYTE -> ColumnType.SHORT;
          case INT -> ColumnType.LONG;
          case FLOAT -> ColumnType.DOUBLE;
          default -> column.type().isText() ? ColumnType.VARCHAR : column.type();
        };
    return Names.fold(column.name()) + ' ' + type;
  }

  /** Returns whether a read with the other identity can reproduce this identity's fingerprints. */
  boolean isPartOf(RowIdentity other) {
    return filter.equals(other.filter) && other.columns.containsAll(columns);
  }

  RowIdentity widenedTo(RowIdentity other) {
    List<String> all = new ArrayList<>(columns);
    other.columns.stream().filter(column -> !columns.contains(column)).forEach(all::add);
    return new RowIdentity(all, key, filter);
  }

  /** Returns a mask of the fingerprint bits that depend only on the timestamp and the key. */
  public long keyBits() {
    return key.isEmpty() ? 0 : 0xFFFF_0000_0000_0000L;
  }
}
