package io.qwp.client.table.write.internal.encode;

import io.qwp.client.table.write.BadRow;
import io.qwp.client.table.write.BadRowHandler;
import io.qwp.client.table.write.internal.spec.BadRowException;
import io.qwp.client.table.write.internal.spec.Setting;
import io.qwp.client.table.write.internal.spec.WriteListener;
import io.qwp.client.table.write.internal.spec.WriteSpec;
import io.qwp.client.table.write.internal.tables.LoggedTable;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reports bad rows according to the policy: as an exception, or to the log, the metrics and the
 * handler.
 */
public final class BadRows {
  private static final Logger LOG = LoggerFactory.getLogger(BadRows.class);

  private final WriteSpec<?> spec;
  private final WriteListener listener;
  private long count;

  public BadRows(WriteSpec<?> spec, WriteListener listener) {
    this.spec = spec;
    this.listener = listener;
  }

  public void report(BadRow row) {
    listener.onBadRow();
    if (Long.bitCount(++count) == 1) {
      LOG.warn(
          "Bad row {} for table '{}' ({}; the next one logged is number {}): {}",
          count,
          row.table(),
          spec.badRows(),
          2 * count,
          row.reason());
    }
    BadRowHandler handler = spec.badRowHandler();
    if (handler != null) {
      handler.handle(row);
    }
  }

  BadRowException failure(String table, Refusal refusal) {
    listener.onBadRow();
    String lossy =
        refusal.lossyKind() == null
            ? ""
            : "To store the nearest value instead, allow '%s' with %s. "
                .formatted(refusal.lossyKind(), spec.nameOf(Setting.LOSSY_VALUES));
    return new BadRowException(
        "Bad row for table '%s': %s. %s%s".formatted(table, refusal.getMessage(), lossy, wayOut()),
        null);
  }

  public BadRowException failure(List<LoggedTable> tables, RuntimeException rejection) {
    listener.onBadRow();
    List<String> names = tables.stream().map(table -> table.definition().name()).toList();
    return new BadRowException(
        "Rows for %s were refused: %s. %s".formatted(names, rejection.getMessage(), wayOut()),
        rejection);
  }

  private String wayOut() {
    return "To store the other rows and go on, use " + spec.nameOf(Setting.BAD_ROWS) + ".";
  }
}
