package io.qwp.flink.table.source;

import io.qwp.client.table.internal.Sql;
import io.qwp.flink.source.split.ReadSpec;
import java.util.List;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.catalog.UniqueConstraint;
import org.apache.flink.table.expressions.FieldReferenceExpression;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.factories.DynamicTableFactory;

/** What planning must know about a read that emits corrections as updates. */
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

  /** Flink finds the row that an update replaces by the declared key, and by no other. */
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

  /** Whether an update cannot change the filter's answer. If it can, Flink must see the update. */
  static boolean mayPush(ReadSpec spec, ResolvedExpression filter) {
    if (!spec.isUpsert()) {
      return true;
    }
    return filter instanceof FieldReferenceExpression field
        ? Sql.containsName(spec.tail().key(), field.getName())
        : filter.getResolvedChildren().stream().allMatch(child -> mayPush(spec, child));
  }
}
