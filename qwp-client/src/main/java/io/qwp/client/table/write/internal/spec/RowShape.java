package io.qwp.client.table.write.internal.spec;

import io.qwp.client.table.internal.Sql;
import io.qwp.client.table.schema.Column;
import io.qwp.client.table.schema.ColumnType;
import io.qwp.client.table.schema.internal.TableSchema;
import io.qwp.client.table.value.internal.FlatField;
import io.qwp.client.table.value.internal.FlatField.Form;
import io.qwp.client.table.value.internal.FlatFields;
import io.qwp.client.table.write.internal.spec.TimeChoice.Source;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/**
 * The fields of a stream's rows and the roles that the user gave them, all by position.
 *
 * @param flatFields the fields as the serializer puts them, and one more if a key of an expanded
 *     field gives the designated timestamp
 * @param fields their names and types
 * @param newColumns the column to create for each field if the table lacks it
 * @param keyFields the primary key
 * @param identityFields the key that identifies a change: the primary key, or the key of a history
 */
public record RowShape(
    List<FlatField> flatFields,
    List<Column> fields,
    List<Column> newColumns,
    TimeChoice time,
    List<Integer> keyFields,
    List<Integer> identityFields,
    List<Integer> omittedFields,
    Expansions expansions,
    int expandedTimestampField)
    implements Serializable {

  /** Throws {@link IllegalArgumentException} for a name or a role that cannot work. */
  public static RowShape of(FlatFields declared, Roles roles) {
    declared.columns().forEach(RowShape::checkField);
    FieldNames own = new FieldNames(declared.fields());
    Expansions expansions = Expansions.of(own, roles);
    String timestamp = roles.timestampColumn;
    boolean isKeyOfDocument =
        timestamp != null && own.indexOf(timestamp) < 0 && expansions.covers(own, timestamp);
    FlatFields all =
        timestamp != null && isKeyOfDocument
            ? declared.with(
                List.of(new Column(FlatFields.columnName(timestamp), ColumnType.VARCHAR)))
            : declared;
    FieldNames fields = new FieldNames(all.fields());
    List<Integer> keys = own.requireAll(roles.primaryKey, "key column");
    RowShape shape =
        new RowShape(
            all.fields(),
            all.columns(),
            List.of(),
            TimeChoice.of(fields, keys, roles),
            keys,
            keys.isEmpty() ? own.requireAll(roles.historyKey, "key column") : keys,
            own.requireAll(roles.omittedColumns, "omitted column").stream()
                .filter(field -> own.get(field).form() != Form.NULL_MARKER)
                .toList(),
            expansions,
            isKeyOfDocument ? own.size() : -1);
    shape.checkTimestamp(roles);
    shape.checkKey(roles);
    return shape.withNewColumns(roles);
  }

  /** The field with this name in any letter case, or -1. */
  public int indexOf(String name) {
    return new FieldNames(flatFields).indexOf(name);
  }

  /** Whether the field's keys become columns, so that it has none of its own. */
  public boolean isExpanded(int field) {
    return expansions.fields().contains(field);
  }

  /** Whether a key of an expanded field could give a column of this name. */
  public boolean isOfExpansion(String column) {
    return expansions.covers(new FieldNames(flatFields), column);
  }

  private static void checkField(Column field) {
    if (ValueKind.of(field.type()) == ValueKind.NONE) {
      throw new IllegalArgumentException(
          "Column '%s' is a %s, which QWP does not carry.".formatted(field.name(), field.type()));
    }
    if (Sql.sameName(field.name(), TableSchema.ROW_ID) && !field.type().equals(ColumnType.LONG)) {
      throw new IllegalArgumentException(
          "Column '%s' holds row ids, so it must be a LONG.".formatted(field.name()));
    }
  }

  private void checkTimestamp(Roles roles) {
    int field = time.field();
    if (field < 0 || omittedFields.contains(field)) {
      return;
    }
    if (isExpanded(field)) {
      throw new IllegalArgumentException(
          "Column '%s' is expanded, so name one of its keys in %s, such as '%1$s.time'."
              .formatted(fields.get(field).name(), roles.nameOf(Setting.TIMESTAMP_COLUMN)));
    }
    String objection = time.objectionTo(flatFields.get(field), roles.settingNames);
    if (objection != null) {
      throw new IllegalArgumentException(objection + ".");
    }
  }

  private void checkKey(Roles roles) {
    if (!keyFields.isEmpty() && time.named() && !keyFields.contains(time.field())) {
      throw new IllegalArgumentException(
          ("The primary key %s must include the designated timestamp '%s', because QuestDB finds"
                  + " the row to replace by its time. To keep one row for each key, remove %s.")
              .formatted(
                  roles.primaryKey, roles.timestampColumn, roles.nameOf(Setting.TIMESTAMP_COLUMN)));
    }
    for (int key : identityFields) {
      boolean isArray = ValueKind.of(fields.get(key).type()) == ValueKind.ARRAY;
      if (isArray || flatFields.get(key).form() == Form.DOCUMENT || isExpanded(key)) {
        throw new IllegalArgumentException(
            "Column '%s' is %s, so it cannot be in the primary key."
                .formatted(fields.get(key).name(), isArray ? "an array" : "a map or a list"));
      }
    }
  }

  private RowShape withNewColumns(Roles roles) {
    FieldNames names = new FieldNames(flatFields);
    List<Column> columns = new ArrayList<>(fields);
    int timestamp = time.source() == Source.FIELD ? time.field() : -1;
    if (timestamp >= 0) {
      Column field = fields.get(timestamp);
      columns.set(timestamp, new Column(field.name(), time.newColumnType(field.type())));
    }
    roles.columnTypes.forEach(
        (name, type) -> {
          if (names.indexOf(name) < 0 && expansions.covers(names, name)) {
            return;
          }
          int index = names.require(name, type + " column");
          Column field = fields.get(index);
          if (index == timestamp ? !type.isTimestamp() : !ValueKind.fits(field.type(), type)) {
            throw new IllegalArgumentException(
                "Column '%s' cannot be created as %s, because %s."
                    .formatted(
                        field.name(),
                        type,
                        index == timestamp
                            ? "it is the designated timestamp"
                            : "its values are " + field.type()));
          }
          columns.set(index, new Column(field.name(), type));
        });
    return new RowShape(
        flatFields,
        fields,
        List.copyOf(columns),
        time,
        keyFields,
        identityFields,
        omittedFields,
        expansions,
        expandedTimestampField);
  }
}
