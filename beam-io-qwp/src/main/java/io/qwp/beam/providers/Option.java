package io.qwp.beam.providers;

import io.qwp.client.error.QwpConfigException;
import io.qwp.client.table.schema.internal.NameList;
import io.qwp.client.table.value.internal.TimeParser;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import org.apache.beam.sdk.schemas.Schema.Field;
import org.apache.beam.sdk.schemas.Schema.FieldType;

/**
 * One option of a transform: its field in the configuration schema, and the function that applies
 * its value. Every value is converted to text before it is applied.
 */
record Option<T>(Field field, BiFunction<T, String, T> setter) {

  static <T> Option<T> text(String name, String description, BiFunction<T, String, T> setter) {
    return of(name, FieldType.STRING, description, setter);
  }

  static <T> Option<T> names(String name, String description, BiFunction<T, String[], T> setter) {
    return of(
        name,
        FieldType.array(FieldType.STRING),
        description,
        (transform, text) -> setter.apply(transform, NameList.parse(text).toArray(String[]::new)));
  }

  static <T> Option<T> number(String name, String description, BiFunction<T, Integer, T> setter) {
    return of(
        name,
        FieldType.INT32,
        description,
        (transform, text) -> setter.apply(transform, Integer.valueOf(text.strip())));
  }

  static <T> Option<T> millis(String name, String description, BiFunction<T, Duration, T> setter) {
    return of(
        name,
        FieldType.INT64,
        description,
        (transform, text) ->
            setter.apply(transform, Duration.ofMillis(Long.parseLong(text.strip()))));
  }

  static <T> Option<T> time(String name, String description, BiFunction<T, Instant, T> setter) {
    return text(
        name,
        description,
        (transform, text) -> setter.apply(transform, TimeParser.parseInstant(text)));
  }

  static <T> Option<T> flag(String name, String description, UnaryOperator<T> setter) {
    return of(
        name,
        FieldType.BOOLEAN,
        description,
        (transform, text) ->
            switch (text.strip().toLowerCase(Locale.ROOT)) {
              case "true" -> setter.apply(transform);
              case "false" -> transform;
              default ->
                  throw new IllegalArgumentException(
                      "expected true or false, but got '" + text + "'");
            });
  }

  T apply(T transform, String text) {
    try {
      return setter.apply(transform, text);
    } catch (IllegalArgumentException | QwpConfigException e) {
      throw new IllegalArgumentException(
          "Option '%s' is not valid: %s".formatted(field.getName(), e.getMessage()), e);
    }
  }

  private static <T> Option<T> of(
      String name, FieldType type, String description, BiFunction<T, String, T> setter) {
    return new Option<>(Field.nullable(name, type).withDescription(description), setter);
  }
}
