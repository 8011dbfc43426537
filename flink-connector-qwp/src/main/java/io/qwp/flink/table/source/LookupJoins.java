package io.qwp.flink.table.source;

import io.qwp.flink.source.mapper.StoredForm;
import io.qwp.flink.source.split.ReadSpec;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.catalog.ObjectIdentifier;
import org.apache.flink.table.connector.source.LookupTableSource.LookupContext;
import org.apache.flink.table.factories.DynamicTableFactory;
import org.apache.flink.table.types.logical.RowType;

/**
 * Refuses lookup joins that the planner could merge although they read different rows. The planner
 * compares joins by table, key and columns, and ignores their option hints.
 *
 * <p>A statement creates all of its sources before the planner asks any of them for a lookup. So
 * the joins that a session has planned since it last created a source all belong to one statement.
 */
final class LookupJoins {
  private static final Map<ReadableConfig, Map<Join, List<Object>>> BY_SESSION =
      Collections.synchronizedMap(new WeakHashMap<>());

  private record Join(ObjectIdentifier table, List<String> columns, List<Integer> keys) {}

  /**
   * One occurrence of a table in a statement.
   *
   * @param rows all the settings that decide which rows a key finds
   */
  record Dimension(ObjectIdentifier table, List<Object> rows, Map<Join, List<Object>> planned) {

    /** Registers a join, and returns the positions of its keys. */
    List<Integer> keysOf(LookupContext context, RowType type) {
      List<Integer> keys = Arrays.stream(context.getKeys()).map(path -> path[0]).toList();
      Join join = new Join(table, type.getFieldNames(), keys);
      if (!planned.computeIfAbsent(join, first -> rows).equals(rows)) {
        throw new ValidationException(
            ("Two lookup joins on table '%s' have hints that select different rows, and Flink's"
                    + " planner could answer both from the first. Give one of them a table of its"
                    + " own: CREATE TEMPORARY TABLE other WITH (the hint's options) LIKE %s")
                .formatted(table.asSummaryString(), table.asSerializableString()));
      }
      return keys;
    }
  }

  private LookupJoins() {}

  static Dimension dimension(
      DynamicTableFactory.Context context, ReadSpec read, StoredForm form, ReadableConfig options) {
    Map<Join, List<Object>> planned =
        BY_SESSION.computeIfAbsent(
            context.getConfiguration(), session -> new ConcurrentHashMap<>());
    planned.clear();
    List<Object> rows =
        List.of(
            read.config().toString(),
            read.scan().toString(),
            form,
            options.get(QwpSourceOptions.LOOKUP_NEWEST),
            options.getOptional(QwpSourceOptions.LOOKUP_AS_OF_TOLERANCE),
            options.get(QwpSourceOptions.LOOKUP_AS_OF_MAX_WAIT));
    return new Dimension(context.getObjectIdentifier(), rows, planned);
  }
}
