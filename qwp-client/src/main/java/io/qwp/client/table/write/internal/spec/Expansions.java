package io.qwp.client.table.write.internal.spec;

import io.qwp.client.internal.values.Names;
import io.qwp.client.table.schema.ColumnType;
import io.qwp.client.table.value.internal.FlatField;
import io.qwp.client.table.value.internal.FlatFields;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The fields whose keys become columns.
 *
 * @param columnTypes the types that the user chose for such columns, by folded name
 */
public record Expansions(List<Integer> fields, Map<String, ColumnType> columnTypes)
    implements Serializable {

  static Expansions of(FieldNames fields, Roles roles) {
    String option = roles.nameOf(Setting.EXPAND_COLUMNS);
    List<Integer> expanded =
        fields.requireAll(roles.expandedColumns, "expanded column").stream()
            .filter(
                field -> roles.expandedColumns.stream().anyMatch(fields.get(field)::isExpandedBy))
            .toList();
    for (int field : expanded) {
      FlatField document = fields.get(field);
      if (!document.type().isText()) {
        throw new IllegalArgumentException(
            "Column '%s' is a %s. %s takes maps, variants and JSON text."
                .formatted(document.name(), document.type(), option));
      }
      for (int other : expanded) {
        if (FlatFields.isUnder(fields.get(other).name(), document.name())) {
          throw new IllegalArgumentException(
              "The keys of '%s' and '%s' in %s could give the same columns. Rename one of them."
                  .formatted(document.name(), fields.get(other).name(), option));
        }
      }
    }
    Map<String, ColumnType> types = new HashMap<>();
    roles.columnTypes.forEach(
        (name, type) -> {
          if (fields.indexOf(name) < 0 && covers(fields, expanded, name)) {
            types.put(Names.fold(FlatFields.columnName(name)), type);
          }
        });
    return new Expansions(expanded, Map.copyOf(types));
  }

  /** Whether a key could give a column of this name. */
  boolean covers(FieldNames all, String name) {
    return covers(all, fields, name);
  }

  private static boolean covers(FieldNames all, List<Integer> expanded, String name) {
    String column = FlatFields.columnName(name);
    return expanded.stream().anyMatch(field -> FlatFields.isUnder(column, all.get(field).name()));
  }
}
