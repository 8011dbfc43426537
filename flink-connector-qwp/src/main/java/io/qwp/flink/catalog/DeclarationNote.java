package io.qwp.flink.catalog;

import io.qwp.client.table.schema.ColumnType;
import io.qwp.client.table.schema.internal.TableSchema;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.catalog.exceptions.CatalogException;
import org.apache.flink.table.types.logical.utils.LogicalTypeParser;

/**
 * Serializes a declaration that cannot be derived from its table, such as one with a DATE or a ROW.
 *
 * <p>The note also records the table's columns and keys at that time. If any of those is later
 * changed in QuestDB, the note no longer applies. Columns that were added since are shown after the
 * declared ones.
 */
final class DeclarationNote {
  private static final String VERSION = "1";
  private static final String OPTION = "option.";

  private DeclarationNote() {}

  static String write(
      Declaration declaration,
      List<io.qwp.client.table.schema.Column> stored,
      List<String> storedKey) {
    Properties note = new Properties();
    note.setProperty("version", VERSION);
    List<Column> columns = declaration.columns();
    put(note, "column", columns.stream().map(Column::getName).toList());
    put(
        note,
        "type",
        columns.stream()
            .map(c -> c.getDataType().getLogicalType().asSerializableString())
            .toList());
    put(note, "key", declaration.key());
    put(note, "stored-column", stored.stream().map(column -> column.name()).toList());
    put(note, "stored-type", stored.stream().map(column -> column.type().toString()).toList());
    put(note, "stored-key", storedKey);
    declaration.options().forEach((key, value) -> note.setProperty(OPTION + key, value));
    try {
      StringWriter text = new StringWriter();
      note.store(text, null);
      return text.toString();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the note's declaration, or {@code own} if the note no longer applies to the table. */
  static Declaration read(String text, TableSchema table, Declaration own) {
    Properties note = parse(text, table);
    List<String> stored = get(note, "stored-column");
    List<String> storedTypes = get(note, "stored-type");
    for (int i = 0; i < stored.size(); i++) {
      ColumnType type = ColumnType.parse(storedTypes.get(i));
      if (table.column(stored.get(i)).filter(now -> now.type().equals(type)).isEmpty()) {
        return own;
      }
    }
    if (!Set.copyOf(get(note, "stored-key")).equals(Set.copyOf(table.dedupKeys()))) {
      return own;
    }
    Declaration declared = new Declaration(columns(note), get(note, "key"), options(note));
    return declared
        .withColumns(
            own.columns().stream()
                .filter(c -> !stored.contains(c.getName()) && !declared.covers(c.getName()))
                .toList())
        .pinningTimestampOf(table);
  }

  private static Properties parse(String text, TableSchema table) {
    Properties note = new Properties();
    try {
      note.load(new StringReader(text));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (!VERSION.equals(note.getProperty("version"))) {
      throw new CatalogException(
          "The declaration of table '%s' has version %s, and this connector reads version %s. Upgrade the connector."
              .formatted(table.name(), note.getProperty("version"), VERSION));
    }
    return note;
  }

  private static List<Column> columns(Properties note) {
    List<String> names = get(note, "column");
    List<String> types = get(note, "type");
    ClassLoader loader = DeclarationNote.class.getClassLoader();
    List<Column> columns = new ArrayList<>();
    for (int i = 0; i < names.size(); i++) {
      columns.add(
          Column.physical(
              names.get(i), DataTypes.of(LogicalTypeParser.parse(types.get(i), loader))));
    }
    return columns;
  }

  /**
   * Reads the note's options. Only table options are accepted, so that whoever can write the note
   * cannot point a reader at another server or file.
   */
  private static Map<String, String> options(Properties note) {
    Map<String, String> options = new TreeMap<>();
    for (String name : note.stringPropertyNames()) {
      if (name.startsWith(OPTION) && TableOptions.isKept(name.substring(OPTION.length()))) {
        options.put(name.substring(OPTION.length()), note.getProperty(name));
      }
    }
    return options;
  }

  private static void put(Properties note, String name, List<String> values) {
    for (int i = 0; i < values.size(); i++) {
      note.setProperty(name + "." + i, values.get(i));
    }
  }

  private static List<String> get(Properties note, String name) {
    List<String> values = new ArrayList<>();
    for (String value; (value = note.getProperty(name + "." + values.size())) != null; ) {
      values.add(value);
    }
    return values;
  }
}
