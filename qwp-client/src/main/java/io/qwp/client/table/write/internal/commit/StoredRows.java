package io.qwp.client.table.write.internal.commit;

import io.qwp.client.codec.ColumnView;
import io.qwp.client.codec.TableBuffer;
import io.qwp.client.codec.internal.messages.TableBlock;
import io.qwp.client.internal.values.Names;
import io.qwp.client.table.internal.Sql;
import io.qwp.client.table.schema.internal.TableSchema;
import io.qwp.client.table.write.internal.ledger.Database;
import io.qwp.client.table.write.internal.log.LogReader;
import io.qwp.client.types.QwpType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

/**
 * Looks up which rows of a logged transaction are stored, by row id. Tables with dedup keys are not
 * searched.
 */
final class StoredRows {
  /** The logged rows of one table. Their ids ascend, as one counter gave them out. */
  private static final class TableRows {
    final LongSummaryStatistics times = new LongSummaryStatistics();
    final LongSummaryStatistics idRange = new LongSummaryStatistics();
    long[] ids = new long[16];
    int[] positions = new int[16];
    int size;

    void add(long time, long id, int position) {
      if (size == ids.length) {
        ids = Arrays.copyOf(ids, 2 * size);
        positions = Arrays.copyOf(positions, 2 * size);
      }
      times.accept(time);
      idRange.accept(id);
      ids[size] = id;
      positions[size++] = position;
    }
  }

  /**
   * The positions in the transaction of the stored rows and of the missing rows.
   *
   * @param doubled a description for each table that holds some of the rows twice
   */
  record Result(BitSet stored, BitSet missing, List<String> doubled) {}

  private final Map<TableSchema, TableRows> logged = new LinkedHashMap<>();

  /** Reads the log once, for any number of lookups. */
  StoredRows(LogReader reader, List<TableSchema> tables) {
    Map<String, TableSchema> plain = new HashMap<>();
    tables.stream()
        .filter(table -> table.dedupKeys().isEmpty())
        .forEach(table -> plain.put(Names.fold(table.name()), table));
    if (plain.isEmpty()) {
      return;
    }

    reader.forEachBlock(
        (block, first) -> {
          TableSchema table = plain.get(Names.fold(block.name()));
          if (table != null) {
            add(block, first, table, logged.computeIfAbsent(table, t -> new TableRows()));
          }
        });
  }

  Result lookUp(Database database) {
    Result result = new Result(new BitSet(), new BitSet(), new ArrayList<>());
    for (TableSchema table : logged.keySet()) {
      TableRows lookup = Objects.requireNonNull(logged.get(table));
      BitSet doubled = new BitSet();
      database.forEachRowId(
          table,
          lookup.times,
          lookup.idRange,
          id -> {
            int index = Arrays.binarySearch(lookup.ids, 0, lookup.size, id);
            if (index >= 0) {
              int position = lookup.positions[index];
              (result.stored.get(position) ? doubled : result.stored).set(position);
            }
          });
      Arrays.stream(lookup.positions, 0, lookup.size)
          .filter(p -> !result.stored.get(p))
          .forEach(result.missing::set);
      if (!doubled.isEmpty()) {
        result.doubled.add(
            "%d rows of table '%s', with %s from %d to %d"
                .formatted(
                    doubled.cardinality(),
                    table.name(),
                    TableSchema.ROW_ID,
                    lookup.idRange.getMin(),
                    lookup.idRange.getMax()));
      }
    }
    return result;
  }

  private static void add(TableBlock block, int first, TableSchema table, TableRows rows) {
    ColumnView times = column(block, TableBuffer.DESIGNATED_TIMESTAMP);
    ColumnView ids = column(block, TableSchema.ROW_ID);
    // A table that replaced the logged one may count time in the other unit.
    TimeUnit stored = unitOf(table.timestamp().orElseThrow().type().wireType());
    TimeUnit logged = unitOf(times.type());
    for (int row = 0; row < block.rowCount(); row++) {
      rows.add(stored.convert(times.getLong(row), logged), ids.getLong(row), first + row);
    }
  }

  private static TimeUnit unitOf(QwpType timestamp) {
    return timestamp == QwpType.TIMESTAMP_NANOS ? TimeUnit.NANOSECONDS : TimeUnit.MICROSECONDS;
  }

  private static ColumnView column(TableBlock block, String name) {
    return block.columns().stream()
        .filter(column -> Sql.sameName(column.name(), name))
        .findFirst()
        .orElseThrow();
  }
}
