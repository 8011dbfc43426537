package io.qwp.client.table.value.internal;

import io.qwp.client.table.internal.Sql;
import io.qwp.client.table.schema.Column;
import io.qwp.client.table.schema.ColumnType;
import java.io.Serializable;
import java.util.List;

/**
 * A field of a flattened row.
 *
 * @param column the field's flat name and the type of its values
 * @param path the names of the rows around the field, outermost first, and then its own
 */
public record FlatField(Column column, List<String> path, Form form) implements Serializable {
  /** What a field's values are, beyond their column type. */
  public enum Form {
    VALUE,
    /** A date and a time of day with no zone, which is put as if it were in UTC. */
    LOCAL_TIME,
    /** A map, a list or a variant, which is stored as JSON text or expanded into columns. */
    DOCUMENT,
    /**
     * A column that is true where a nested row is NULL, and is left unset otherwise. See {@link
     * NestedRow}.
     */
    NULL_MARKER
  }

  public FlatField {
    path = List.copyOf(path);
  }

  /** A plain field at the top level. */
  public static FlatField of(Column column) {
    return new FlatField(column, List.of(column.name()), Form.VALUE);
  }

  public String name() {
    return column.name();
  }

  public ColumnType type() {
    return column.type();
  }

  /** Whether this name, from the option that lists the columns to expand, selects this field. */
  public boolean isExpandedBy(String typed) {
    // A nested row is already one column per leaf, so naming it selects the maps inside it.
    return Sql.sameName(name(), FlatFields.columnName(typed))
        || (form == Form.DOCUMENT && Sql.sameName(path.get(0), typed));
  }
}
