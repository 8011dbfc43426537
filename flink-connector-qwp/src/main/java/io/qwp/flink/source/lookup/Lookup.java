package io.qwp.flink.source.lookup;

import io.qwp.client.QwpQueryClient;
import io.qwp.flink.source.split.ReadSpec;
import java.io.Serializable;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.LogicalType;

/** How a lookup join finds the rows of its keys. */
@Internal
public interface Lookup extends Serializable {

  /** One key, none of whose values is NULL, and the {@link System#nanoTime()} of its arrival. */
  record Request(List<Object> key, long askedAtNanos) {}

  /** Answers requests over one connection. A call that failed may be repeated. */
  interface Finder {
    /** The rows of each request, in order. They are copies, since a cache keeps them. */
    List<List<RowData>> find(List<Request> requests);
  }

  ReadSpec read();

  /** The types of a key's fields. */
  List<LogicalType> keyTypes();

  /** How many requests are worth one call of a finder. */
  int maxRequests();

  Finder newFinder(QwpQueryClient client);
}
