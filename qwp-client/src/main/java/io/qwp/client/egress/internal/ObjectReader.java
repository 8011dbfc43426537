package io.qwp.client.egress.internal;

import io.qwp.client.codec.ResultColumn;
import io.qwp.client.codec.Row;
import io.qwp.client.egress.QueryResult;
import io.qwp.client.types.QwpType;
import io.qwp.client.types.internal.ClassShape;
import io.qwp.client.types.internal.DataFields;
import java.lang.reflect.Field;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes a record or POJO of each row of a result. See {@link QueryResult#toList(Class)}. */
final class ObjectReader<T> {
  /**
   * A field of the object, which is either a column or a nested object. The other component is
   * null.
   */
  private record Member(@Nullable FieldReader leaf, @Nullable ObjectReader<?> nested) {
    boolean isUnset(Row row) {
      return leaf != null ? leaf.isUnset(row) : Objects.requireNonNull(nested).isUnset(row);
    }

    @Nullable Object read(Row row) {
      if (leaf != null) {
        return leaf.read(row);
      }
      return isUnset(row) ? null : Objects.requireNonNull(nested).read(row);
    }
  }

  private final ClassShape<T> shape;
  private final List<Member> members = new ArrayList<>();

  ObjectReader(Class<T> type, List<ResultColumn> columns) {
    this(type, "", columns, spareTimestamp(type, columns));
  }

  private ObjectReader(
      Class<T> type, String prefix, List<ResultColumn> columns, Queue<Integer> unclaimed) {
    shape = new ClassShape<>(type);
    for (Field field : shape.fields()) {
      String name = prefix + field.getName();
      Class<?> javaType = field.getType();
      if (!FieldReader.isScalar(javaType) && startsAColumn(name, columns)) {
        members.add(new Member(null, new ObjectReader<>(javaType, name + "_", columns, unclaimed)));
        continue;
      }
      int index = indexOf(name, columns);
      // A writer stores an object's instant as the designated timestamp, whatever that column is
      // called.
      if (index < 0 && DataFields.isInstant(javaType) && !unclaimed.isEmpty()) {
        index = unclaimed.remove();
      }
      if (index < 0) {
        throw new IllegalArgumentException(
            "the result has no column for field '%s' of %s; its columns are %s"
                .formatted(
                    name, type.getName(), columns.stream().map(ResultColumn::name).toList()));
      }
      members.add(new Member(new FieldReader(index, columns.get(index), name, javaType), null));
    }
  }

  T read(Row row) {
    @Nullable Object[] values = new Object[members.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = members.get(i).read(row);
    }
    return shape.create(values);
  }

  private boolean isUnset(Row row) {
    return members.stream().allMatch(member -> member.isUnset(row));
  }

  /** The column {@code timestamp}, or else the only timestamp, unless a field has its name. */
  private static Queue<Integer> spareTimestamp(Class<?> type, List<ResultColumn> columns) {
    if (!DataFields.isPojo(type)) {
      throw new IllegalArgumentException(
          type.getTypeName() + " is not a record or a POJO with fields; use toList() for rows");
    }
    int named = indexOf("timestamp", columns);
    int index = named >= 0 ? named : onlyTimestamp(columns);
    boolean taken =
        DataFields.of(type).stream().anyMatch(field -> indexOf(field.getName(), columns) == index);
    return new ArrayDeque<>(index < 0 || taken ? List.of() : List.of(index));
  }

  private static int onlyTimestamp(List<ResultColumn> columns) {
    Set<QwpType> types = EnumSet.of(QwpType.TIMESTAMP, QwpType.TIMESTAMP_NANOS);
    int[] found =
        IntStream.range(0, columns.size())
            .filter(i -> types.contains(columns.get(i).type()))
            .toArray();
    return found.length == 1 ? found[0] : -1;
  }

  /** The column of that name in any letter case, or else with other underscores; or -1. */
  private static int indexOf(String field, List<ResultColumn> columns) {
    int loose = -1;
    for (int i = 0; i < columns.size(); i++) {
      String column = columns.get(i).name();
      if (column.equalsIgnoreCase(field)) {
        return i;
      }
      if (loose < 0 && squeeze(column).equals(squeeze(field))) {
        loose = i;
      }
    }
    return loose;
  }

  /**
   * Whether any column's name starts with this prefix. The check also stops the recursion into a
   * class that contains itself.
   */
  private static boolean startsAColumn(String field, List<ResultColumn> columns) {
    return columns.stream().anyMatch(column -> squeeze(column.name()).startsWith(squeeze(field)));
  }

  private static String squeeze(String name) {
    return name.replace("_", "").replace("()", "").toLowerCase(Locale.ROOT);
  }
}
