package io.qwp.client.table.scan.internal.position;

import io.qwp.client.internal.values.Names;
import io.qwp.client.table.scan.TailSettings;
import io.qwp.client.table.scan.internal.query.Scan;
import io.qwp.client.table.schema.Column;
import io.qwp.client.table.schema.ColumnType;
import java.util.ArrayList;
import java.util.List;

/**
 * What the fingerprints in a ledger were made from. It is stored with them, since a job may be
 * restored with other columns or another filter.
 *
 * @param columns the name and type of each column but the timestamp. One that a restored job adds
 *     goes at the end.
 * @param key those of them that, with the timestamp, tell rows apart; empty if none are known to
 * @param filter the SQL that chose the rows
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

  /** The columns of the scan's batches, in their order. */
  public static List<String> namesIn(Scan scan) {
    return scan.columns().stream().map(RowIdentity::nameOf).toList();
  }

  private static String nameOf(Column column) {
    // Equal values of these types have the same fingerprint, so one may be altered into another.
    ColumnType type =
        switch (column.type().kind()) {
          case BYTE -> ColumnType.SHORT;
          case INT -> ColumnType.LONG;
          case FLOAT -> ColumnType.DOUBLE;
          default -> column.type().isText() ? ColumnType.VARCHAR : column.type();
        };
    return Names.fold(column.name()) + ' ' + type;
  }

  /** Whether a read with the other identity can work out the fingerprints of this one. */
  boolean isPartOf(RowIdentity other) {
    return filter.equals(other.filter) && other.columns.containsAll(columns);
  }

  RowIdentity widenedTo(RowIdentity other) {
    List<String> all = new ArrayList<>(columns);
    other.columns.stream().filter(column -> !columns.contains(column)).forEach(all::add);
    return new RowIdentity(all, key, filter);
  }

  /** The part of a fingerprint that depends on the timestamp and the key alone. */
  public long keyBits() {
    return key.isEmpty() ? 0 : 0xFFFF_0000_0000_0000L;
  }
}
