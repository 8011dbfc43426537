package io.qwp.flink.table.source;

import static io.qwp.flink.table.source.SourceTables.create;
import static io.qwp.flink.table.source.SourceTables.declare;
import static io.qwp.flink.testing.SharedCluster.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.qwp.flink.testing.SharedCluster;
import java.time.ZoneId;
import java.util.List;
import java.util.StringJoiner;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StartTimeITCase {
  private static final String TABLE =
      create(
          "id INT, ts TIMESTAMP", "1, '2027-01-01T23:59:59.999999Z'", "2, '2027-01-02T00:00:00Z'");

  private final TableEnvironment tables = SharedCluster.tables(RuntimeExecutionMode.STREAMING, 1);

  @Test
  void everySpellingStartsAtTheSameRowInAnySessionZone() {
    tables.getConfig().setLocalTimeZone(ZoneId.of("Asia/Tokyo"));
    List<String> spellings =
        List.of(
            "scan.startup.timestamp=2027-01-02",
            "scan.startup.timestamp= 2027-01-02 00:00:00 ;scan.startup.mode=Timestamp",
            "scan.startup.timestamp=2027-01-01T19:00-05:00",
            "scan.startup.timestamp-millis=1798848000000");
    StringJoiner query = new StringJoiner(" UNION ALL ");
    for (int i = 0; i < spellings.size(); i++) {
      declare(tables, "t" + i, "id INT", options(spellings.get(i)));
      query.add("SELECT id FROM t" + i);
    }

    assertThat(rows(tables, query.toString())).hasSameSizeAs(spellings).containsOnly(Row.of(2));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      scan.startup.timestamp-millis=1798848000                      | looks like seconds
      scan.startup.timestamp-millis=1798848000000000                | looks like micro- or nanoseconds
      scan.startup.timestamp-millis=2027-01-02                      | goes in 'scan.startup.timestamp'
      scan.startup.timestamp=01/02/2027                             | '01/02/2027' is not a time such as
      scan.startup.timestamp=1798848000                             | '1798848000' is not a time such as
      scan.startup.mode=timestamp                                   | needs 'scan.startup.timestamp'
      scan.startup.mode=earliest;scan.startup.timestamp=2027-01-02  | takes no start time
      scan.startup.timestamp-millis=1;scan.startup.timestamp=2027-01-02 | but not both
      """)
  void anUnclearStartNamesItsCause(String options, String cause) {
    declare(tables, "t", "id INT", options(options));

    assertThatThrownBy(() -> tables.explainSql("SELECT * FROM t")).hasStackTraceContaining(cause);
  }

  private static String[] options(String list) {
    return (list + ";table-name=" + TABLE).split(";");
  }
}
