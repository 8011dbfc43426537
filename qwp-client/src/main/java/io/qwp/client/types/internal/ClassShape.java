package io.qwp.client.types.internal;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The fields of a record or POJO, and how to make one from their values. */
public final class ClassShape<T> {
  private final Class<T> type;
  private final List<Field> fields = new ArrayList<>();
  private final Constructor<T> constructor;

  public ClassShape(Class<T> type) {
    this.type = type;
    try {
      if (type.isRecord()) {
        for (RecordComponent component : type.getRecordComponents()) {
          fields.add(type.getDeclaredField(component.getName()));
        }
        constructor =
            type.getDeclaredConstructor(
                fields.stream().map(Field::getType).toArray(Class<?>[]::new));
      } else {
        constructor = type.getDeclaredConstructor();
        fields.addAll(DataFields.opened(type));
      }
    } catch (NoSuchMethodException | NoSuchFieldException e) {
      throw new IllegalArgumentException(
          type.getName() + " must be a record, or have a constructor without parameters.", e);
    }
    DataFields.open(constructor, type);
  }

  public List<Field> fields() {
    return fields;
  }

  /** Takes a value for each of {@link #fields()}. */
  public T create(@Nullable Object[] values) {
    try {
      if (type.isRecord()) {
        return constructor.newInstance(values);
      }
      T object = constructor.newInstance();
      for (int i = 0; i < values.length; i++) {
        fields.get(i).set(object, values[i]);
      }
      return object;
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(
          "Cannot make a " + type.getName() + " from " + Arrays.toString(values),
          e instanceof InvocationTargetException ? e.getCause() : e);
    }
  }
}
