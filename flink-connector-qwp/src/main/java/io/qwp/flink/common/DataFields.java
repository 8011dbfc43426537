package io.qwp.flink.common;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.annotation.Internal;

/** The fields of a POJO or a record that stand for columns. */
@Internal
public final class DataFields {
  private DataFields() {}

  /** Those that are not static or transient, inherited ones first. */
  public static List<Field> of(Class<?> type) {
    Class<?> parent = type.getSuperclass();
    List<Field> fields = parent == null ? new ArrayList<>() : of(parent);
    for (Field field : type.getDeclaredFields()) {
      if ((field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0
          && !field.isSynthetic()) {
        fields.add(field);
      }
    }
    return fields;
  }
}
