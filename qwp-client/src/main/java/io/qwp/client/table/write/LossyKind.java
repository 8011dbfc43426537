package io.qwp.client.table.write;

import io.qwp.client.table.schema.internal.NameList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * A way in which QuestDB would change a value. A row with such a value is a bad row, unless the
 * kind is allowed.
 */
public enum LossyKind {
  /** NaN and infinity become NULL. */
  NAN("nan"),
  /** Values that QuestDB uses for NULL, such as the smallest INT or LONG, become NULL. */
  SENTINEL("sentinel"),
  /** NULL becomes false in a BOOLEAN column. */
  NULL_BOOLEAN("null-boolean"),
  /** NULL becomes zero in a BYTE or SHORT column. */
  NULL_INTEGER("null-integer"),
  /** A NULL designated timestamp becomes the writer's clock. */
  NULL_TIMESTAMP("null-timestamp"),
  /** A number is rounded to what a FLOAT, DOUBLE or DECIMAL column can hold. */
  ROUNDING("rounding"),
  /** A time is truncated to its column's unit. */
  TIME_PRECISION("time-precision"),
  /** A designated timestamp before 1970 becomes the start of 1970. */
  BEFORE_1970("before-1970"),
  /** A local time that its zone skips, when summer time starts, is moved forward. */
  SKIPPED_TIME("skipped-time"),
  /**
   * An upsert erases the table's columns that the rows lack. Unlike the other kinds, this one is
   * refused when the writer starts, and is not counted.
   */
  ERASED_COLUMNS("erased-columns");

  private final String text;

  LossyKind(String text) {
    this.text = text;
  }

  /**
   * Reads {@code reject}, {@code allow}, or a list of kinds such as {@code nan, rounding}.
   *
   * @return the kinds that are allowed
   * @throws IllegalArgumentException for any other text
   */
  public static Set<LossyKind> parse(String text) {
    List<String> names =
        NameList.parse(text).stream()
            .map(name -> name.toLowerCase(Locale.ROOT).replaceAll("[_ ]", "-"))
            .toList();
    if (names.equals(List.of("allow"))) {
      return EnumSet.allOf(LossyKind.class);
    }
    Set<LossyKind> kinds = EnumSet.noneOf(LossyKind.class);
    if (!names.equals(List.of("reject"))) {
      names.forEach(name -> kinds.add(named(name)));
    }
    return kinds;
  }

  private static LossyKind named(String name) {
    for (LossyKind kind : values()) {
      if (kind.text.equals(name)) {
        return kind;
      }
    }
    throw new IllegalArgumentException(
        "'%.80s' is not a kind of lossy value. Give 'reject', 'allow', or a list of %s"
            .formatted(name, Arrays.toString(values())));
  }

  /** The kind's name in options, messages and metrics. */
  @Override
  public String toString() {
    return text;
  }
}
