package io.qwp.beam.providers;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.beam.sdk.extensions.sql.meta.BeamSqlTable;
import org.apache.beam.sdk.extensions.sql.meta.Table;
import org.apache.beam.sdk.extensions.sql.meta.provider.InMemoryMetaTableProvider;

/**
 * QuestDB tables for Beam SQL. The location is the connect string, and the properties are the
 * options of the schema transforms.
 *
 * <pre>{@code
 * CREATE EXTERNAL TABLE trades (sym VARCHAR, price DOUBLE, ts TIMESTAMP)
 * TYPE qwp LOCATION 'ws::addr=localhost:9000;' TBLPROPERTIES '{"symbol_columns": "sym"}'
 * }</pre>
 */
public final class QwpTableProvider extends InMemoryMetaTableProvider {

  @Override
  public String getTableType() {
    return "qwp";
  }

  @Override
  public BeamSqlTable buildBeamSqlTable(Table table) {
    Map<String, String> values = new HashMap<>();
    if (table.getLocation() != null) {
      values.put(Options.URL, table.getLocation());
    }
    for (Map.Entry<String, JsonNode> property : table.getProperties().properties()) {
      if (!property.getValue().isNull()) {
        values.put(optionNamed(property.getKey()), text(property.getValue()));
      }
    }
    if (!values.containsKey(Options.QUERY)) {
      values.putIfAbsent(Options.TABLE, table.getName());
    }
    return new QwpSqlTable(table.getSchema(), values);
  }

  private static String optionNamed(String key) {
    String name = key.strip().toLowerCase(Locale.ROOT).replace('-', '_');
    List<String> known =
        Stream.of(Options.READ.schema(), Options.WRITE.schema())
            .flatMap(schema -> schema.getFieldNames().stream())
            .filter(option -> !option.equals(Options.COLUMNS))
            .distinct()
            .toList();
    if (!known.contains(name)) {
      throw new IllegalArgumentException(
          "'%s' is not among the table properties %s.".formatted(key, known));
    }
    return name;
  }

  private static String text(JsonNode value) {
    return value.isArray()
        ? StreamSupport.stream(value.spliterator(), false)
            .map(JsonNode::asText)
            .collect(Collectors.joining(","))
        : value.asText();
  }
}
