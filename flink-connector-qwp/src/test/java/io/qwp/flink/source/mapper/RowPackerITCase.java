package io.qwp.flink.source.mapper;

import static org.assertj.core.api.Assertions.assertThat;

import io.qwp.client.QwpQueryClient;
import io.qwp.client.table.scan.internal.cursor.RangeCursor;
import io.qwp.client.table.scan.internal.cursor.RowRun;
import io.qwp.client.table.scan.internal.cursor.ScanListener;
import io.qwp.client.table.scan.internal.cursor.ScanStep;
import io.qwp.client.table.scan.internal.position.RangePosition;
import io.qwp.client.table.scan.internal.query.Relation;
import io.qwp.client.table.scan.internal.query.Scan;
import io.qwp.client.table.scan.internal.query.TimeRange;
import io.qwp.client.table.schema.internal.Tables;
import io.qwp.testkit.QwpServer;
import java.util.function.IntFunction;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.table.data.writer.BinaryRowWriter;
import org.apache.flink.table.data.writer.BinaryWriter;
import org.apache.flink.table.runtime.typeutils.InternalSerializers;
import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.apache.flink.table.types.logical.utils.LogicalTypeParser;
import org.apache.flink.types.RowKind;
import org.junit.jupiter.api.Test;

class RowPackerITCase {
  private static final int ROWS = 20_000;
  private static final RowType TYPE =
      (RowType)
          LogicalTypeParser.parse(
              """
              ROW<bo BOOLEAN, i8 TINYINT, i16 SMALLINT, i32 INT, i64 BIGINT, f FLOAT, d DOUBLE,
              sy STRING, v STRING, rare STRING, ms TIMESTAMP_LTZ(3), ns TIMESTAMP_LTZ(9), u STRING,
              narrow DECIMAL(18, 2), wide DECIMAL(38, 4), a ARRAY<DOUBLE>, bin BYTES, ts TIMESTAMP(6)>
              """,
              RowPackerITCase.class.getClassLoader());

  /** Flink compares binary rows by their bytes, so equal values are not enough. */
  @Test
  void packsEveryTypeToTheBytesThatFlinksOwnWriterGives() {
    QwpServer server = QwpServer.shared();
    String table = QwpServer.uniqueTable("packed");
    server.execute(
        """
        CREATE TABLE %s AS (SELECT rnd_boolean() bo, (x %% 256 - 128)::BYTE i8, rnd_short() i16,
          rnd_int(-99, 99, 3) i32, rnd_long(-99, 99, 3) i64, rnd_float(3) f, rnd_double(3) d,
          rnd_symbol(200, 1, 20, 3) sy, rnd_varchar(1, 30, 3) v,
          CASE WHEN x %% 5000 = 7 THEN rpad('é', 70000, 'x') ELSE '' END rare,
          rnd_date(-99999, 99999, 3) ms, rnd_long(-99999999, 99999999, 3)::TIMESTAMP_NS ns,
          rnd_uuid4(3) u, rnd_long(-99, 99, 3)::DECIMAL(18, 2) narrow,
          rnd_long(-9999999, 9999999, 3)::DECIMAL(38, 4) wide, rnd_double_array(1, 2, 5) a,
          rnd_bin(1, 20, 3) bin, x::TIMESTAMP ts
        FROM long_sequence(%d, 1, 2)) TIMESTAMP(ts) PARTITION BY DAY
        """
            .formatted(table, ROWS));
    server.awaitApplied(table);
    int compared = 0;
    try (QwpQueryClient client = QwpQueryClient.fromConfig(server.url())) {
      Scan scan = Scan.of(Relation.of(new Tables(client).require(table), null));
      RowDataMapper plain = new RowDataMapper(scan, TYPE);
      RowDataMapper packing = plain.forCopying();
      try (RangeCursor cursor =
          new RangeCursor(client, scan, RangePosition.of(TimeRange.ALL), ScanListener.NONE)) {
        while (!cursor.isFinished()) {
          for (ScanStep step : cursor.poll()) {
            for (RowRun run : step.runs()) {
              IntFunction<RowData> expected = plain.forBatch(run.batch());
              IntFunction<RowData> packed = packing.forBatch(run.batch());
              for (int row = run.from(); row < run.to(); row++, compared++) {
                packed.apply(row).setRowKind(RowKind.DELETE);
                assertThat(packed.apply(row))
                    .as("row %d", compared)
                    .isEqualTo(byFlink(expected.apply(row)));
              }
            }
            step.release();
          }
        }
      }
    }
    assertThat(compared).isEqualTo(ROWS);
  }

  /** Writes a row as the planner's generated code does. */
  private static BinaryRowData byFlink(RowData from) {
    BinaryRowData row = new BinaryRowData(from.getArity());
    BinaryRowWriter writer = new BinaryRowWriter(row);
    for (int i = 0; i < from.getArity(); i++) {
      LogicalType type = TYPE.getTypeAt(i);
      Object value = RowData.createFieldGetter(type, i).getFieldOrNull(from);
      if (value != null) {
        BinaryWriter.write(writer, i, value, type, InternalSerializers.create(type));
      } else if (type instanceof DecimalType decimal && decimal.getPrecision() > 18) {
        writer.writeDecimal(i, null, decimal.getPrecision());
      } else if (type.is(LogicalTypeFamily.TIMESTAMP) && LogicalTypeChecks.getPrecision(type) > 3) {
        writer.writeTimestamp(i, null, LogicalTypeChecks.getPrecision(type));
      } else {
        writer.setNullAt(i);
      }
    }
    writer.complete();
    return row;
  }
}
