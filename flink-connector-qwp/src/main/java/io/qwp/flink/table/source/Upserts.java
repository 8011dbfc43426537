package io.qwp.flink.table.source;

import io.qwp.client.table.internal.Sql;
import io.qwp.flink.source.split.ReadSpec;
import java.util.List;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.catalog.UniqueConstraint;
import org.apache.flink.table.expressions.FieldReferenceExpression;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.factories.DynamicTableFactory;

/** The planning rules for a continuous read that emits changed rows as updates. */
final class Upserts {
  private Upserts() {}

  static List<String> primaryKey(DynamicTableFactory.Context context) {
    return context
        .getCatalogTable()
        .getResolvedSchema()
        .getPrimaryKey()
        .map(UniqueConstraint::getColumns)
        .orElse(List.of());
  }

  /**
   * Requires a declared primary key, because that is how Flink finds the row that an update
   * replaces.
   */
  static void checkKeyIsDeclared(ReadSpec spec, DynamicTableFactory.Context context) {
    if (spec.isUpsert() && primaryKey(context).isEmpty()) {
      throw new ValidationException(
          ("The rows of %s can change, and are read as upserts. Declare PRIMARY KEY (%s) NOT"
                  + " ENFORCED, or set '%s' = 'insert-only' to stop at the first change.")
              .formatted(
                  spec.scan().relation(),
                  String.join(", ", spec.tail().key()),
                  QwpSourceOptions.CHANGELOG_MODE.key()));
    }
  }

  /**
   * Whether a filter may be pushed down. In an upsert read it must use only key columns. Otherwise
   * an update could move a row out of the filter, and Flink would never see that.
   */
  static boolean mayPush(ReadSpec spec, ResolvedExpression filter) {
    if (!spec.isUpsert()) {
      return true;
    }
    return filter instanceof FieldReferenceExpression field
        ? Sql.containsName(spec.tail().key(), field.getName())
        : filter.getResolvedChildren().stream().allMatch(child -> mayPush(spec, child));
  }
}
