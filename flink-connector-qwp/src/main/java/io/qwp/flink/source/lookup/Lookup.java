package io.qwp.flink.source.lookup;

import io.qwp.client.QwpQueryClient;
import io.qwp.flink.source.split.ReadSpec;
import java.io.Serializable;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.LogicalType;

/** A strategy by which a lookup join finds the rows for its keys. */
@Internal
public interface Lookup extends Serializable {

  /** A key without NULL values, and the {@link System#nanoTime()} at which it was requested. */
  record Request(List<Object> key, long askedAtNanos) {}

  /** Answers requests over one connection. A failed call can be retried. */
  interface Finder {
    /**
     * Returns the rows for each request, in order. The rows are copies, because a cache may keep
     * them.
     */
    List<List<RowData>> find(List<Request> requests);
  }

  ReadSpec read();

  /** The types of a key's fields. */
  List<LogicalType> keyTypes();

  /** Returns the largest number of requests to pass to a finder in one call. */
  int maxRequests();

  Finder newFinder(QwpQueryClient client);
}
