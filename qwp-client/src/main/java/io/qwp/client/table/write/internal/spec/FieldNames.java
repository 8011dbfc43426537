package io.qwp.client.table.write.internal.spec;

import io.qwp.client.table.internal.Sql;
import io.qwp.client.table.value.internal.FlatField;
import io.qwp.client.table.value.internal.FlatFields;
import java.util.List;
import java.util.stream.IntStream;

/** Finds fields by name, ignoring letter case. A nested field can also be named with dots. */
record FieldNames(List<FlatField> fields) {
  int size() {
    return fields.size();
  }

  FlatField get(int field) {
    return fields.get(field);
  }

  /** The field's position, or -1. */
  int indexOf(String name) {
    String column = FlatFields.columnName(name);
    return IntStream.range(0, size())
        .filter(field -> Sql.sameName(get(field).name(), column))
        .findFirst()
        .orElse(-1);
  }

  int require(String name, String role) {
    int field = indexOf(name);
    if (field < 0) {
      throw new IllegalArgumentException(
          "The %s '%s' is not among the columns %s."
              .formatted(role, name, fields.stream().map(FlatField::name).toList()));
    }
    return field;
  }

  /** The positions of the named fields. The name of a nested row selects all of its leaf fields. */
  List<Integer> requireAll(List<String> names, String role) {
    return names.stream().flatMap(name -> leavesOf(name, role).stream()).distinct().toList();
  }

  private List<Integer> leavesOf(String name, String role) {
    List<Integer> leaves =
        IntStream.range(0, size())
            .filter(field -> Sql.sameName(get(field).path().get(0), name))
            .boxed()
            .toList();
    return leaves.isEmpty() ? List.of(require(name, role)) : leaves;
  }
}
