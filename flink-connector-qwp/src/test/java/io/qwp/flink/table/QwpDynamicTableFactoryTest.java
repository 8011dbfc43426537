package io.qwp.flink.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.util.ExceptionUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Planning a write contacts no server. */
class QwpDynamicTableFactoryTest {
  private static final String INSERT = "INSERT INTO t VALUES (1)";

  @Test
  void valuesMayHaveAnyLetterCaseSeparatorAndStraySpaces() {
    String plan =
        explain(
            """
            'url' = ' WS::addr=127.0.0.1:9 ', 'sink.delivery-guarantee' = ' At_Least_Once',
            'sink.bad-rows' = 'Dead Letter ', 'sink.buffer-flush.max-rows' = ' 10 '""",
            INSERT);

    assertThat(plan).contains("Sink(table=");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          'host' = '127.0.0.1:9009', 'table' = 'x'                     | use 'url' = 'ws::addr=HOST:9000;'
          'url' = 'ws://127.0.0.1:9', 'timestamp.field.name' = 'ts'    | use 'timestamp-column'
          'url' = 'ws://127.0.0.1:9', 'scan.partition.column' = 'ts'   | splits are planned
          'url' = 'ws://127.0.0.1:9', 'sink.symbol-colums' = 'n'       | sink.symbol-columns
          'URL' = 'ws://127.0.0.1:9'                                   | Option 'URL' is spelt 'url'
          'url' = 'ws://127.0.0.1:9', 'Sink.Bad_Rows' = 'skip'         | is spelt 'sink.bad-rows'
          'table-name' = 't'                                           | QDB_CLIENT_CONF is not set
          'url' = 'http::addr=127.0.0.1:9;'                            | ws::
          'url' = 'jdbc:postgresql://127.0.0.1:8812/qdb'               | ws::
          """)
  void anotherConnectorsSettingsGetTheWayOut(String options, String wayOut) {
    assertThat(failure(options, INSERT)).contains(wayOut);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          'url' = 'ws::addr=127.0.0.1:9;user=a;pass=hunter2', 'tsl' = 'on'   | INSERT INTO t VALUES (1) | tsl
          'url' = 'ws::addr=127.0.0.1:9;token=hunter2', 'tsl' = 'on'         | SELECT * FROM t          | tsl
          'url' = 'jdbc:postgresql://127.0.0.1/qdb?password=hunter2'         | SELECT * FROM t          | ws::
          'url' = 'ws::addr=127.0.0.1:9;pasword=hunter2'                     | INSERT OVERWRITE t VALUES (1) | pasword
          'URL' = 'ws::addr=127.0.0.1:9;token=hunter2'                       | INSERT INTO t VALUES (1) | url
          'url' = 'ws://127.0.0.1:9', 'user' = 'a', 'pwd' = 'hunter2'        | SELECT * FROM t          | pwd
          'url' = 'ws://127.0.0.1:9', 'password' = 'hunter2'                 | INSERT INTO t VALUES (1) | username
          """)
  void aFailureNamesItsCauseAndNoSecret(String options, String statement, String cause) {
    assertThat(failure(options, statement)).contains(cause).doesNotContain("hunter2");
  }

  private static String failure(String options, String statement) {
    return ExceptionUtils.stringifyException(catchThrowable(() -> explain(options, statement)));
  }

  private static String explain(String options, String statement) {
    TableEnvironment sql = TableEnvironment.create(EnvironmentSettings.inStreamingMode());
    sql.executeSql("CREATE TABLE t (n INT) WITH ('connector' = 'qwp', " + options + ")");
    return sql.explainSql(statement);
  }
}
