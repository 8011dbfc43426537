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
 * For {@code CREATE TABLE AS} and {@code REPLACE TABLE AS}, Flink drops, creates and describes the
 * table before it has planned the query. The catalog only notes those steps here and leaves the
 * work to the sink, so that a statement that is refused or fails destroys nothing. A note holds
 * only for the thread's very next step on the same table.
 */
@Internal
public final class PendingTables {
  private final Map<Thread, Step> steps = new ConcurrentHashMap<>();

  /** A table that was created, or else dropped. */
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
