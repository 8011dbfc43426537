package io.qwp.client.table.schema.internal;

import io.qwp.client.table.schema.Column;
import io.qwp.client.table.schema.ColumnType;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Parses a list of columns with their types from an option, such as {@code id UUID, price:
 * DECIMAL(10, 2)}.
 */
public final class ColumnTypeList {
  /** Up to the next comma or semicolon that is not within quotes or brackets. */
  private static final Pattern ITEM = Pattern.compile("(?:\"[^\"]*+\"|\\([^)]*+\\)|[^,;])++");

  private static final Pattern COLUMN =
      Pattern.compile("(\"[^\"]++\"|`[^`]++`|[^\\s:=]++)[\\s:=]++(.+)", Pattern.DOTALL);

  private ColumnTypeList() {}

  /** Throws {@link IllegalArgumentException} for an item that is not a name and a type. */
  public static List<Column> parse(String text) {
    return ITEM.matcher(text)
        .results()
        .map(MatchResult::group)
        .filter(item -> !item.isBlank())
        .map(item -> column(item.strip()))
        .toList();
  }

  private static Column column(String item) {
    Matcher parts = COLUMN.matcher(item);
    if (parts.matches()) {
      ColumnType type = ColumnType.parse(parts.group(2));
      if (type.kind() != ColumnType.Kind.OTHER) {
        return new Column(NameList.parseOne(parts.group(1)), type);
      }
    }
    throw new IllegalArgumentException(
        "'" + item + "' is not a column and a QuestDB type, such as: place GEOHASH(6c)");
  }
}
