package io.qwp.flink.catalog;

import io.qwp.flink.common.FlinkCaller;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.catalog.ObjectPath;
import org.apache.flink.table.catalog.ResolvedCatalogTable;
import org.jspecify.annotations.Nullable;

/**
 * Defers the catalog calls of {@code CREATE TABLE AS} and {@code REPLACE TABLE AS}.
 *
 * <p>Flink drops, creates and describes the table before it has planned the query. The catalog only
 * records those steps here and leaves the work to the sink, so that a statement which is refused or
 * fails destroys nothing. A record is valid only for the same thread's next call on the same table.
 */
@Internal
public final class PendingTables {
  private final Map<Thread, Step> steps = new ConcurrentHashMap<>();

  /** A deferred step. The table was dropped if {@code created} is null. */
  private record Step(ObjectPath path, @Nullable ResolvedCatalogTable created) {}

  public void noteDropped(ObjectPath path) {
    steps.put(Thread.currentThread(), new Step(path, null));
  }

  public void noteCreated(ObjectPath path, ResolvedCatalogTable table) {
    steps.put(Thread.currentThread(), new Step(path, table));
  }

  public boolean takeDropped(ObjectPath path) {
    return take(path).filter(step -> step.created() == null).isPresent();
  }

  public Optional<ResolvedCatalogTable> takeCreated(ObjectPath path) {
    return take(path).map(Step::created);
  }

  private Optional<Step> take(ObjectPath path) {
    return Optional.ofNullable(steps.remove(Thread.currentThread()))
        .filter(step -> step.path().equals(path) && FlinkCaller.isCreatingTableAs());
  }
}
