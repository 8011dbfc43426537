package io.qwp.flink.table.source;

import static io.qwp.flink.table.source.SourceTables.SERVER;
import static io.qwp.flink.table.source.SourceTables.create;
import static io.qwp.flink.table.source.SourceTables.declare;
import static io.qwp.flink.testing.SharedCluster.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.qwp.flink.testing.SharedCluster;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SourceTypesITCase {
  private final TableEnvironment tables = SharedCluster.tables(RuntimeExecutionMode.STREAMING, 1);

  @Test
  void readsEveryTypeWithANullRowBetweenTwoFullOnes() {
    String values =
        """
        true, -128, -32768, 'é', -2147483647, -9223372036854775807, 1.5, 1e-12, 'a''b', '', '😀',
        -1, -1, 1000000001, '11111111-2222-3333-4444-555555555555', '0x01', '10.0.0.1', #u33dc,
        ##101, -0.01m, 9999999999999999.99m, -9999999999999999999999999999.9999999999m, 1.5m,
        ARRAY[1.0, NULL], ARRAY[[1.0, 2.0], [3.0, 4.0]], from_base64('AP8=')
        """;
    String table =
        create(
            """
            bo BOOLEAN, i8 BYTE, i16 SHORT, ch CHAR, i32 INT, i64 LONG, f FLOAT, d DOUBLE, s STRING,
            v VARCHAR, sy SYMBOL, dt DATE, us TIMESTAMP, ns TIMESTAMP_NS, u UUID, l256 LONG256,
            ip IPV4, g GEOHASH(5c), gb GEOHASH(3b), d2 DECIMAL(2,2), d18 DECIMAL(18,2),
            d38 DECIMAL(38,10), d76 DECIMAL(76,3), a DOUBLE[], aa DOUBLE[][], bin BINARY, ts TIMESTAMP
            """,
            values + ", 1",
            values + ", 3");
    SERVER.execute("INSERT INTO " + table + " (ts) VALUES (2)");
    String columns =
        """
        bo BOOLEAN, i8 TINYINT, i16 SMALLINT, ch STRING, i32 INT, i64 BIGINT, f FLOAT, d DOUBLE,
        s STRING, v STRING, sy STRING, dt TIMESTAMP_LTZ(3), us TIMESTAMP(6), ns TIMESTAMP_LTZ(9),
        u STRING, l256 STRING, ip STRING, g STRING, gb STRING, d2 DECIMAL(2,2), d18 DECIMAL(18,2),
        d38 DECIMAL(38,10), d76 STRING, a ARRAY<DOUBLE>, aa ARRAY<ARRAY<DOUBLE>>, bin BYTES
        """;
    declare(tables, table, columns);
    declare(tables, "queried", columns, "scan.query=SELECT * FROM " + table + " -- all of it");

    Row full =
        Row.of(
            true,
            (byte) -128,
            (short) -32768,
            "é",
            -Integer.MAX_VALUE,
            -Long.MAX_VALUE,
            1.5f,
            1e-12,
            "a'b",
            "",
            "😀",
            Instant.ofEpochMilli(-1),
            LocalDateTime.parse("1969-12-31T23:59:59.999999"),
            Instant.ofEpochSecond(1, 1),
            "11111111-2222-3333-4444-555555555555",
            "0x01",
            "10.0.0.1",
            "u33dc",
            "101",
            new BigDecimal("-0.01"),
            new BigDecimal("9999999999999999.99"),
            new BigDecimal("-9999999999999999999999999999.9999999999"),
            "1.500",
            new Double[] {1.0, null},
            new Double[][] {{1.0, 2.0}, {3.0, 4.0}},
            new byte[] {0, -1});
    Row nulls = new Row(full.getArity());
    nulls.setField(0, false);
    nulls.setField(1, (byte) 0);
    nulls.setField(2, (short) 0);
    assertThat(rows(tables, "SELECT * FROM " + table)).containsExactly(full, nulls, full);
    assertThat(rows(tables, "SELECT * FROM queried")).containsExactly(full, nulls, full);
  }

  @Test
  void readsAnotherTypeOfTheSameKindWhileItsValuesFit() {
    String table =
        create(
            "a INT, b LONG, c DOUBLE, d DECIMAL(10,3), e DATE, f INT, Ts TIMESTAMP",
            "-7, 9, 0.5, 30.000m, -86400000, 5, 2000");
    declare(
        tables,
        table,
        "A TINYINT, b DOUBLE, c FLOAT, d DECIMAL(2,0), e DATE, f DECIMAL(3,1), ts TIMESTAMP_LTZ(3)");

    assertThat(rows(tables, "SELECT * FROM " + table))
        .containsExactly(
            Row.of(
                (byte) -7,
                9.0,
                0.5f,
                new BigDecimal("30"),
                LocalDate.of(1969, 12, 31),
                new BigDecimal("5.0"),
                Instant.ofEpochMilli(2)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          LONG          | 2147483648       | INT
          LONG          | 9007199254740993 | DOUBLE
          DOUBLE        | 0.1              | FLOAT
          DECIMAL(10,3) | 1.001m           | DECIMAL(10, 2)
          DECIMAL(10,3) | 100m             | DECIMAL(5, 3)
          TIMESTAMP     | 1001             | TIMESTAMP(3)
          DATE          | 1                | DATE
          """)
  void failsRatherThanCutAValue(String stored, String value, String declared) {
    String table = create("x " + stored + ", ts TIMESTAMP", value + ", 0");
    declare(tables, table, "x " + declared);

    assertThatThrownBy(() -> rows(tables, "SELECT * FROM " + table))
        .rootCause()
        .hasMessageContainingAll(
            "Column 'x'", table, "is " + stored, "does not fit the declared type " + declared);
  }

  @Test
  void failsOnANullInAColumnDeclaredNotNull() {
    String table = create("x INT, ts TIMESTAMP", "NULL, 0");
    declare(tables, table, "x INT NOT NULL");

    assertThatThrownBy(() -> rows(tables, "SELECT * FROM " + table))
        .rootCause()
        .hasMessageContainingAll("Column 'x'", "holds a NULL", "INT NOT NULL");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          s INT                   | scan.mode=bounded           | is SYMBOL and cannot be read as INT. Declare it as STRING
          a ARRAY<ARRAY<DOUBLE>>  | scan.mode=bounded           | is DOUBLE[] and cannot be read as ARRAY<ARRAY<DOUBLE>>
          s ROW<a STRING>         | scan.mode=bounded           | no column 's_a'
          nope INT                | scan.mode=bounded           | There is no column 'nope'
          s STRING                | scan.query=SELECT * FORM x  | QuestDB cannot run the query
          s STRING                | scan.startup.mode=latest    | needs 'scan.mode' = 'continuous'
          s STRING                | scan.partition.num=0        | 'scan.partition.num' is 1 to 4096
          s STRING                | scan.poll-interval=0 s      | The poll interval is 1 ms to
          s STRING                | table-name=not_there        | not_there
          """)
  void refusesAtPlanning(String columns, String option, String message) {
    String table = create("s SYMBOL, a DOUBLE[], ts TIMESTAMP");
    declare(tables, table, columns, option);

    assertThatThrownBy(() -> tables.explainSql("SELECT * FROM " + table))
        .hasStackTraceContaining(message);
  }
}
