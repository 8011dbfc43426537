package io.qwp.client.table.write.internal.ledger;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The number of transactions in a table's write-ahead log at a certain time. The server flushes
 * each table to disk independently, so a power failure can lose a table's rows while the ledger
 * still records them. Comparing positions detects that.
 */
public record WalPosition(String table, int tableId, long transaction, long micros) {
  /** A table that has had no rows for this long is no longer checked for losses. */
  private static final long HORIZON_MICROS = TimeUnit.HOURS.toMicros(1);

  /** A table's name holds neither a comma nor a colon. */
  public static String format(List<WalPosition> positions) {
    return positions.stream()
        .map(p -> p.table + ":" + p.tableId + ":" + p.transaction + ":" + p.micros)
        .collect(Collectors.joining(","));
  }

  public static List<WalPosition> parse(String text) {
    return Stream.of(text.split(",", -1))
        .filter(position -> !position.isEmpty())
        .map(position -> position.split(":", -1))
        .map(
            parts ->
                new WalPosition(
                    parts[0],
                    Integer.parseInt(parts[1]),
                    Long.parseLong(parts[2]),
                    Long.parseLong(parts[3])))
        .toList();
  }

  /** The later position of each table. */
  public static List<WalPosition> merge(List<WalPosition> earlier, List<WalPosition> later) {
    Map<String, WalPosition> byTable = new LinkedHashMap<>();
    earlier.forEach(position -> byTable.put(position.table, position));
    later.forEach(position -> byTable.put(position.table, position));
    long newest = later.stream().mapToLong(WalPosition::micros).max().orElse(0);
    return byTable.values().stream().filter(p -> newest - p.micros <= HORIZON_MICROS).toList();
  }
}
