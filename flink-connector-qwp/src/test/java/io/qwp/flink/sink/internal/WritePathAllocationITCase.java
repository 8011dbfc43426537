package io.qwp.flink.sink.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.table.write.internal.LogCommitter;
import io.qwp.client.table.write.internal.LogWriter;
import io.qwp.client.table.write.internal.commit.TaskPlace;
import io.qwp.client.table.write.internal.spec.LogOptions;
import io.qwp.client.table.write.internal.spec.WriteListener;
import io.qwp.client.table.write.internal.spec.WriteSpec;
import io.qwp.testkit.QwpServer;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.RowType;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WritePathAllocationITCase {
  private static final int ROWS = 200_000;
  private static final RowType TYPE =
      (RowType)
          DataTypes.ROW(
                  DataTypes.STRING(),
                  DataTypes.STRING(),
                  DataTypes.DOUBLE(),
                  DataTypes.ROW(
                      DataTypes.DOUBLE(), DataTypes.ROW(DataTypes.STRING(), DataTypes.BOOLEAN())),
                  DataTypes.TIMESTAMP_LTZ(6))
              .getLogicalType();

  @ParameterizedTest(name = "binary: {0}")
  @ValueSource(booleans = {false, true})
  void aRowTakesNoHeapOnItsWayToTheLogAndTheSocket(boolean binary, @TempDir Path directory)
      throws IOException {
    RowData[] rows = new RowData[100];
    for (int i = 0; i < rows.length; i++) {
      RowData row =
          GenericRowData.of(
              StringData.fromString("INSTRUMENT-" + i),
              StringData.fromString("buy"),
              1.5,
              GenericRowData.of(
                  2.5,
                  i % 2 == 0
                      ? null
                      : GenericRowData.of(StringData.fromString("a nested note"), true)),
              TimestampData.fromEpochMillis(i));
      rows[i] =
          binary
              ? new org.apache.flink.table.runtime.typeutils.RowDataSerializer(TYPE)
                  .toBinaryRow(row)
              : row;
    }
    WriteSpec<RowData> spec =
        WriteSpec.builder(QwpConfig.parse(QwpServer.shared().url()), new RowDataSerializer(TYPE))
            .table(QwpServer.uniqueTable("allocation"))
            .symbolColumns(List.of("f0", "f1"))
            .build();
    LogOptions log = new LogOptions(directory.toUri().toString(), 0, Duration.ZERO, false);
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    TaskPlace place = new TaskPlace("job", "sink", 0, 1, 0);
    try (LogCommitter committer =
            new LogCommitter(spec, place, new FlinkLogStorage(), log, 2, WriteListener.NONE);
        LogWriter<RowData> writer =
            LogWriter.openBeside(committer, spec, place, WriteListener.NONE)) {
      long before = 0;
      for (int i = -ROWS / 2; i < ROWS; i++) {
        if (i == 0) {
          before = threads.getCurrentThreadAllocatedBytes();
        }
        writer.write(rows[Math.floorMod(i, rows.length)]);
      }
      assertThat(threads.getCurrentThreadAllocatedBytes() - before)
          .as("under a byte a row")
          .isLessThan(ROWS);
      assertThat(writer.prepare().get(0).rows()).isEqualTo(ROWS * 3 / 2);
    }
  }
}
