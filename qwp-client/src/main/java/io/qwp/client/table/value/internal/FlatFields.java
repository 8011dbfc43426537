package io.qwp.client.table.value.internal;

import io.qwp.client.internal.values.Names;
import io.qwp.client.table.schema.Column;
import io.qwp.client.table.schema.ColumnType;
import io.qwp.client.table.value.internal.FlatField.Form;
import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The fields of a row, with each nested row replaced by its leaves: {@code geo.lat} is {@code
 * geo_lat}.
 */
public record FlatFields(List<FlatField> fields) implements Serializable {
  /** The maximum nesting depth of rows, and of the objects and arrays in a document. */
  public static final int MAX_DEPTH = 32;

  private static final String NULL_MARKER = "is_null";
  private static final String EMPTY_MARKER = "is_empty";
  private static final String SEPARATOR = "_";

  public FlatFields {
    fields = List.copyOf(fields);
  }

  /** Plain fields with no nesting. Throws as {@link Builder#build} does. */
  public static FlatFields of(List<Column> columns) {
    Builder builder = builder();
    columns.forEach(column -> builder.add(column.name(), column.type()));
    return builder.build();
  }

  public static Builder builder() {
    return new Builder();
  }

  /** Returns the column name for a path to a leaf, or to a key of an expanded document. */
  public static String columnName(List<String> path) {
    return String.join(SEPARATOR, path);
  }

  /**
   * Returns the column name for a name in an option, where a leaf may be written as {@code
   * geo.lat}.
   */
  public static String columnName(String typed) {
    return typed.replace(".", SEPARATOR);
  }

  /** Whether the column's name is one that a key of the expanded field would get. */
  public static boolean isUnder(String column, String field) {
    String prefix = field + SEPARATOR;
    return column.length() > prefix.length()
        && column.regionMatches(true, 0, prefix, 0, prefix.length());
  }

  /** Whether the name is that of a column which marks a nested row that has only NULL fields. */
  public static boolean isEmptyMarker(String column) {
    return column.endsWith(SEPARATOR + EMPTY_MARKER);
  }

  /** Throws {@link IllegalArgumentException} if a document's parts lie this deep. */
  public static void checkDepth(int depth) {
    if (depth > MAX_DEPTH) {
      throw new IllegalArgumentException("it is nested more than " + MAX_DEPTH + " deep");
    }
  }

  public List<Column> columns() {
    return fields.stream().map(FlatField::column).toList();
  }

  /** Returns these fields followed by more top-level fields. */
  public FlatFields with(List<Column> more) {
    List<FlatField> all = new ArrayList<>(fields);
    more.forEach(column -> all.add(FlatField.of(column)));
    return new FlatFields(all);
  }

  /**
   * Collects an engine's schema in depth-first order. Each method that adds a field returns the
   * field's position.
   */
  public static final class Builder {
    private record OpenRow(String name, boolean nullable, int firstField) {}

    private final List<FlatField> fields = new ArrayList<>();
    private final Map<String, FlatField> byFoldedName = new HashMap<>();
    private final Deque<OpenRow> rows = new ArrayDeque<>();
    private final List<String> problems = new ArrayList<>();

    private Builder() {}

    public int add(String name, ColumnType type) {
      // BYTE and SHORT cannot hold NULL, so they are widened if an enclosing row is nullable.
      boolean narrow = type.equals(ColumnType.BYTE) || type.equals(ColumnType.SHORT);
      boolean widens = narrow && rows.stream().anyMatch(OpenRow::nullable);
      return add(name, widens ? ColumnType.INT : type, Form.VALUE);
    }

    /** Adds a timestamp that has no zone. */
    public int addLocalTime(String name, ColumnType type) {
      return add(name, type, Form.LOCAL_TIME);
    }

    /** Adds a map, a variant, or an array that QuestDB has no type for. */
    public int addDocument(String name) {
      return add(name, ColumnType.VARCHAR, Form.DOCUMENT);
    }

    /**
     * Makes the fields up to {@link #endRow} those of a nested row.
     *
     * @throws IllegalArgumentException if it lies deeper than {@link #MAX_DEPTH}
     */
    public void beginRow(String name, boolean nullable) {
      if (rows.size() == MAX_DEPTH) {
        throw new IllegalArgumentException(
            "Field '%s' has rows nested more than %d deep. Leave the inner ones out."
                .formatted(rows.getFirst().name(), MAX_DEPTH));
      }
      rows.addLast(new OpenRow(name, nullable, fields.size()));
    }

    public NestedRow endRow() {
      OpenRow row = rows.getLast();
      List<Integer> booleans = new ArrayList<>();
      List<Integer> markers = new ArrayList<>();
      for (int i = row.firstField(); i < fields.size(); i++) {
        if (fields.get(i).form() == Form.NULL_MARKER) {
          markers.add(i);
        } else if (fields.get(i).type().equals(ColumnType.BOOLEAN)) {
          booleans.add(i);
        }
      }
      int marker = -1;
      if (row.nullable() && !booleans.isEmpty()) {
        marker = add(NULL_MARKER, ColumnType.BOOLEAN, Form.NULL_MARKER);
        markers.add(marker);
      }
      String emptyMarker = row.nullable() && marker < 0 ? columnName(pathTo(EMPTY_MARKER)) : null;
      rows.removeLast();
      return new NestedRow(marker, emptyMarker, List.copyOf(booleans), List.copyOf(markers));
    }

    /**
     * Notes a field that cannot be stored.
     *
     * @param wayOut a sentence that says what to do about it
     */
    public void refuse(String name, String type, String wayOut) {
      problems.add(
          "Column '%s' is %s, which QuestDB cannot hold. %s"
              .formatted(String.join(".", pathTo(name)), type, wayOut));
    }

    /** Throws one {@link IllegalArgumentException} for all the fields that cannot be stored. */
    public FlatFields build() {
      if (problems.size() == 1) {
        throw new IllegalArgumentException(problems.get(0));
      }
      if (!problems.isEmpty()) {
        throw new IllegalArgumentException(
            problems.size() + " columns cannot be stored.\n  " + String.join("\n  ", problems));
      }
      return new FlatFields(fields);
    }

    private int add(String name, ColumnType type, Form form) {
      List<String> path = pathTo(name);
      FlatField field = new FlatField(new Column(columnName(path), type), path, form);
      try {
        Names.checkColumn(field.name());
      } catch (IllegalArgumentException e) {
        problems.add("The " + e.getMessage() + ". Rename it.");
      }
      FlatField first = byFoldedName.putIfAbsent(Names.fold(field.name()), field);
      if (first != null) {
        problems.add(
            "Columns '%s' and '%s' are one column to QuestDB, %s. Rename one of them."
                .formatted(
                    String.join(".", first.path()),
                    String.join(".", path),
                    first.name().equals(field.name())
                        ? "'" + field.name() + "'"
                        : "which ignores letter case"));
      }
      fields.add(field);
      return fields.size() - 1;
    }

    private List<String> pathTo(String name) {
      List<String> path = new ArrayList<>();
      rows.forEach(row -> path.add(row.name()));
      path.add(name);
      return path;
    }
  }
}
