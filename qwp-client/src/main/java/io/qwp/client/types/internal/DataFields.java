package io.qwp.client.types.internal;

import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The fields of a POJO or a record that stand for columns. */
public final class DataFields {
  private DataFields() {}

  /** Returns the fields that are neither static nor transient, inherited ones first. */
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

  /** Returns the same fields as {@link #of}, made accessible for reading and setting. */
  public static List<Field> opened(Class<?> type) {
    List<Field> fields = of(type);
    fields.forEach(field -> open(field, field.getDeclaringClass()));
    return fields;
  }

  public static @Nullable Object get(Field field, Object object) {
    try {
      return field.get(object);
    } catch (IllegalAccessException e) {
      throw unreadable(field, e);
    }
  }

  /** Reads a primitive integer field without boxing it. */
  public static long getLong(Field field, Object object) {
    try {
      return field.getLong(object);
    } catch (IllegalAccessException e) {
      throw unreadable(field, e);
    }
  }

  public static double getDouble(Field field, Object object) {
    try {
      return field.getDouble(object);
    } catch (IllegalAccessException e) {
      throw unreadable(field, e);
    }
  }

  /** Whether this is a POJO or a record with fields, and not a class of the JDK. */
  public static boolean isPojo(Class<?> type) {
    ClassLoader loader = type.getClassLoader();
    return loader != null
        && loader != ClassLoader.getPlatformClassLoader()
        && !Modifier.isAbstract(type.getModifiers())
        && !of(type).isEmpty();
  }

  /** Whether this is a map, a collection or an array. */
  public static boolean isDocument(Class<?> type) {
    return type.isArray()
        || Map.class.isAssignableFrom(type)
        || Collection.class.isAssignableFrom(type);
  }

  /** Whether this type identifies an instant regardless of the JVM's time zone. */
  public static boolean isInstant(Class<?> type) {
    return type == Instant.class || type == OffsetDateTime.class || type == ZonedDateTime.class;
  }

  static void open(AccessibleObject member, Class<?> owner) {
    if (!member.trySetAccessible()) {
      throw new IllegalArgumentException(
          "The fields of %s are closed to this client. Add 'opens %s;' to %s."
              .formatted(owner.getName(), owner.getPackageName(), owner.getModule()));
    }
  }

  private static IllegalStateException unreadable(Field field, IllegalAccessException cause) {
    return new IllegalStateException("Cannot read " + field, cause);
  }
}
