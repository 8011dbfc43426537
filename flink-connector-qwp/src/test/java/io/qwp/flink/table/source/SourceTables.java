package io.qwp.flink.table.source;

import io.qwp.testkit.QwpServer;
import org.apache.flink.table.api.TableEnvironment;

/** Makes QuestDB tables on the shared server, and declares them to Flink. */
final class SourceTables {
  static final QwpServer SERVER = QwpServer.shared();

  private SourceTables() {}

  /** Creates a WAL table whose designated timestamp is {@code ts}, and returns its name. */
  static String create(String columns, String... rows) {
    String table = QwpServer.uniqueTable("source");
    SERVER.execute(
        "CREATE TABLE %s (%s) TIMESTAMP(ts) PARTITION BY DAY WAL".formatted(table, columns));
    if (rows.length > 0) {
      insert(table, rows);
    }
    return table;
  }

  static void insert(String table, String... rows) {
    SERVER.execute("INSERT INTO %s VALUES (%s)".formatted(table, String.join("), (", rows)));
  }

  /** Declares a table; each option is a key and a value joined by the first equals sign. */
  static void declare(TableEnvironment tables, String name, String columns, String... options) {
    StringBuilder with = new StringBuilder("'connector' = 'qwp', 'url' = '" + SERVER.url() + "'");
    for (String option : options) {
      with.append(", '").append(option.replace("'", "''").replaceFirst("=", "' = '")).append("'");
    }
    tables.executeSql("CREATE TABLE %s (%s) WITH (%s)".formatted(name, columns, with));
  }
}
