package io.qwp.client.table.schema.internal;

import io.qwp.client.table.internal.Sql;
import io.qwp.client.table.schema.Column;
import io.qwp.client.table.schema.PartitionBy;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a new table or column is stored.
 *
 * @param ttl null keeps rows for ever
 * @param symbolCapacity the distinct values expected in a SYMBOL column; 0 is the server's default
 * @param indexedColumns SYMBOL columns that get an index
 */
public record TableLayout(
    PartitionBy partitionBy, @Nullable Ttl ttl, int symbolCapacity, List<String> indexedColumns)
    implements Serializable {

  public static final TableLayout DEFAULT = new TableLayout(PartitionBy.DAY, null, 0, List.of());

  private static final int MAX_SYMBOL_CAPACITY = 1 << 30;

  public TableLayout {
    if (ttl != null && !ttl.fits(partitionBy)) {
      throw new IllegalArgumentException(
          "a TTL of %s does not cover whole %s partitions: change the TTL or the partition size"
              .formatted(ttl, partitionBy));
    }
    if (symbolCapacity != 0 && (symbolCapacity < 2 || symbolCapacity > MAX_SYMBOL_CAPACITY)) {
      throw new IllegalArgumentException(
          "a symbol capacity is 2 to " + MAX_SYMBOL_CAPACITY + ", but got " + symbolCapacity);
    }
    indexedColumns = List.copyOf(indexedColumns);
  }

  boolean isIndexed(Column column) {
    return Sql.containsName(indexedColumns, column.name());
  }
}
