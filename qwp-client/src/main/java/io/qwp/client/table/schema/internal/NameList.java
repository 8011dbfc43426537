package io.qwp.client.table.schema.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Parses table and column names from options. */
public final class NameList {
  private static final Pattern QUOTED = Pattern.compile("([\"'`])(.+)\\1");

  /** A quoted name, which may hold a separator, or anything up to the next separator. */
  private static final Pattern ITEM = Pattern.compile("\\s*+([\"'`]).+?\\1\\s*+(?=[,;]|$)|[^,;]+");

  private NameList() {}

  /** Splits at commas or semicolons, and drops spaces, quotes and empty items. */
  public static List<String> parse(String text) {
    List<String> names = new ArrayList<>();
    for (Matcher item = ITEM.matcher(text); item.find(); ) {
      if (!item.group().isBlank()) {
        names.add(parseOne(item.group()));
      }
    }
    return List.copyOf(names);
  }

  /** Applies {@link #parseOne} to each name. */
  public static List<String> parseEach(String... names) {
    return Stream.of(names).map(NameList::parseOne).toList();
  }

  /** Drops the spaces and quotes around one name. */
  public static String parseOne(String text) {
    String name = text.strip();
    Matcher quoted = QUOTED.matcher(name);
    return quoted.matches() ? quoted.group(2) : name;
  }
}
