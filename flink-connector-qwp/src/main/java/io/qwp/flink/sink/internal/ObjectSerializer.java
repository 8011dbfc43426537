package io.qwp.flink.sink.internal;

import io.qwp.client.table.schema.Column;
import io.qwp.client.table.value.internal.FlatFields;
import io.qwp.client.table.value.internal.NestedRow;
import io.qwp.client.table.write.RowSerializer;
import io.qwp.client.table.write.RowWriter;
import io.qwp.client.types.internal.DataFields;
import java.io.Serializable;
import java.lang.reflect.Field;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.java.typeutils.MapTypeInfo;
import org.apache.flink.api.java.typeutils.RowTypeInfo;
import org.apache.flink.types.Row;
import org.jspecify.annotations.Nullable;

/** Puts the fields of a POJO, a record or a {@link Row}, and those of the ones nested in it. */
final class ObjectSerializer<T> implements RowSerializer<T> {
  private static final long serialVersionUID = 1L;

  /** A field of an object: a leaf with a position among the flat fields, or a nested object. */
  private static final class Member implements Serializable {
    private static final long serialVersionUID = 1L;

    /** Null in a {@link Row}. */
    final @Nullable Class<?> owner;

    final String name;
    int field = -1;
    boolean isDocument;
    boolean isUntyped;
    Member[] members = {};
    @Nullable NestedRow nested;

    /** Found by name on each worker, as another JVM may list the fields in another order. */
    private transient @Nullable Field reflected;

    private transient @Nullable ObjectDocuments documents;

    Member(@Nullable Class<?> owner, String name) {
      this.owner = owner;
      this.name = name;
    }

    ObjectDocuments documents() {
      if (documents == null) {
        documents = new ObjectDocuments(isUntyped);
      }
      return documents;
    }

    Field reflected(Class<?> type) {
      if (reflected == null) {
        reflected =
            DataFields.opened(type).stream()
                .filter(candidate -> candidate.getName().equals(name))
                .findFirst()
                .orElseThrow();
      }
      return reflected;
    }
  }

  private final Member[] members;
  private final FlatFields fields;
  private final JavaValues values = new JavaValues();

  private ObjectSerializer(Member[] members, FlatFields.Builder fields) {
    this.members = members;
    this.fields = fields.build();
  }

  static <T> ObjectSerializer<T> of(Class<T> type) {
    if (!DataFields.isPojo(type)) {
      throw new IllegalArgumentException(
          type.getTypeName()
              + " is not a POJO or a record with fields. Give the sink a serializer.");
    }
    FlatFields.Builder fields = FlatFields.builder();
    return new ObjectSerializer<>(membersOf(type, fields, new ArrayDeque<>()), fields);
  }

  static ObjectSerializer<Row> of(RowTypeInfo type) {
    FlatFields.Builder fields = FlatFields.builder();
    return new ObjectSerializer<>(membersOf(type, fields), fields);
  }

  private static Member[] membersOf(RowTypeInfo row, FlatFields.Builder fields) {
    List<Member> members = new ArrayList<>();
    for (String name : row.getFieldNames()) {
      TypeInformation<?> type = row.getTypeAt(members.size());
      Member member = new Member(null, name);
      member.isUntyped =
          !(type instanceof MapTypeInfo<?, ?> map)
              || isAnyValue(map.getValueTypeInfo().getTypeClass());
      if (type instanceof RowTypeInfo inner) {
        fields.beginRow(name, true);
        member.members = membersOf(inner, fields);
        member.nested = fields.endRow();
      } else {
        describe(member, type.getTypeClass(), fields, new ArrayDeque<>());
      }
      members.add(member);
    }
    return members.toArray(Member[]::new);
  }

  private static Member[] membersOf(
      Class<?> type, FlatFields.Builder fields, Deque<Class<?>> outer) {
    List<Member> members = new ArrayList<>();
    outer.push(type);
    for (Field field : DataFields.of(type)) {
      Member member = new Member(type, field.getName());
      member.isUntyped =
          !(field.getGenericType() instanceof ParameterizedType generic)
              || Arrays.stream(generic.getActualTypeArguments())
                  .anyMatch(ObjectSerializer::isAnyValue);
      describe(member, field.getType(), fields, outer);
      members.add(member);
    }
    outer.pop();
    return members.toArray(Member[]::new);
  }

  private static boolean isAnyValue(Type type) {
    return type.equals(Object.class) || type.equals(Number.class) || type instanceof WildcardType;
  }

  private static void describe(
      Member member, Class<?> type, FlatFields.Builder fields, Deque<Class<?>> outer) {
    if (JavaValues.isScalar(type)) {
      member.field = JavaValues.add(member.name, type, fields);
    } else if (DataFields.isDocument(type) || type == Row.class || outer.contains(type)) {
      // A recursive class cannot be flattened, so it is stored as JSON.
      member.field = fields.addDocument(member.name);
      member.isDocument = true;
    } else if (DataFields.isPojo(type)) {
      fields.beginRow(member.name, true);
      member.members = membersOf(type, fields, outer);
      member.nested = fields.endRow();
    } else {
      fields.refuse(
          member.name,
          "a " + type.getTypeName(),
          "Map it to another type, make it transient, or give the sink a serializer.");
    }
  }

  @Override
  public List<Column> fields() {
    return fields.columns();
  }

  @Override
  public FlatFields flatFields() {
    return fields;
  }

  @Override
  public void serialize(T element, RowWriter out) {
    put(element, members, out);
  }

  /** Returns whether any of the members is not null. */
  private boolean put(Object object, Member[] all, RowWriter out) {
    boolean any = false;
    for (int i = 0; i < all.length; i++) {
      Member member = all[i];
      if (member.owner == null) {
        Row row = (Row) object;
        boolean byName = row.getFieldNames(false) != null;
        any |= put(member, byName ? row.getField(member.name) : row.getField(i), out);
        continue;
      }
      // Primitives are read without boxing.
      Field field = member.reflected(member.owner);
      Class<?> type = field.getType();
      if (type == double.class || type == float.class) {
        out.putDouble(member.field, DataFields.getDouble(field, object));
        any = true;
      } else if (type == long.class || type == int.class || type == short.class) {
        out.putLong(member.field, DataFields.getLong(field, object));
        any = true;
      } else {
        any |= put(member, DataFields.get(field, object), out);
      }
    }
    return any;
  }

  /** Returns whether the value is not null. */
  private boolean put(Member member, @Nullable Object value, RowWriter out) {
    NestedRow nested = member.nested;
    if (value == null) {
      if (nested != null) {
        out.putNullRow(nested);
      }
      return false;
    }
    if (nested != null) {
      if (!put(value, member.members, out)) {
        out.putEmptyRow(nested);
      }
    } else if (member.isDocument) {
      out.putDocument(member.field, value, member.documents());
    } else {
      values.put(member.field, value, out);
    }
    return true;
  }
}
