package io.qwp.client.table.scan.internal;

import io.qwp.client.QwpQueryClient;
import io.qwp.client.table.scan.internal.cursor.RangeCursor;
import io.qwp.client.table.scan.internal.cursor.RowRun;
import io.qwp.client.table.scan.internal.cursor.ScanCursor;
import io.qwp.client.table.scan.internal.cursor.ScanListener;
import io.qwp.client.table.scan.internal.cursor.ScanStep;
import io.qwp.client.table.scan.internal.position.Position;
import io.qwp.client.table.scan.internal.position.PositionCodec;
import io.qwp.client.table.scan.internal.position.RangePosition;
import io.qwp.client.table.scan.internal.query.CountedRange;
import io.qwp.client.table.scan.internal.query.Relation;
import io.qwp.client.table.scan.internal.query.Scan;
import io.qwp.client.table.schema.internal.Tables;
import io.qwp.testkit.QwpServer;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;

/**
 * A table of ids on the shared server, and helpers to read it. Batches are kept small, so that a
 * read has many.
 */
public abstract class ScanFixture {
  public static final QwpServer SERVER = QwpServer.shared();

  public final String table = QwpServer.uniqueTable("scan");
  public final QwpQueryClient client =
      QwpQueryClient.fromConfig(SERVER.url() + "max_batch_rows=1000;");

  @AfterEach
  void closeClient() {
    client.close();
  }

  /** Adds rows with ids from {@code firstId}; {@code time} is an expression in x, from 1. */
  public void insert(long firstId, long rows, String time) {
    insert(SERVER, firstId, rows, time);
  }

  public void insert(QwpServer server, long firstId, long rows, String time) {
    server.execute(
        "CREATE TABLE IF NOT EXISTS %s (id LONG, ts TIMESTAMP) TIMESTAMP(ts) PARTITION BY DAY WAL DEDUP UPSERT KEYS(ts, id)"
            .formatted(table));
    server.execute(
        "INSERT INTO %s SELECT x + %d, cast(%s AS TIMESTAMP) FROM long_sequence(%d)"
            .formatted(table, firstId - 1, time, rows));
  }

  public Scan scan() {
    return scan(table);
  }

  Scan scan(String name) {
    return Scan.of(Relation.of(new Tables(client).require(name), null));
  }

  /** Plans and reads everything, and returns the first column. */
  public List<Long> readAll(Scan scan, int splits) {
    List<Long> ids = new ArrayList<>();
    for (CountedRange split : new SplitPlanner(client, scan, 1, splits).plan()) {
      ids.addAll(
          drain(new RangeCursor(client, scan, RangePosition.of(split.range()), ScanListener.NONE)));
    }
    return ids;
  }

  public static List<Long> drain(ScanCursor cursor) {
    List<Long> ids = new ArrayList<>();
    try (cursor) {
      while (!cursor.isFinished()) {
        cursor.poll().forEach(step -> take(step, ids));
      }
    }
    return ids;
  }

  public static void take(ScanStep step, List<Long> ids) {
    for (RowRun run : step.runs()) {
      for (int row = run.from(); row < run.to(); row++) {
        ids.add(run.batch().column(0).getLong(row));
      }
    }
    step.release();
  }

  public static long[] sorted(List<Long> ids) {
    return ids.stream().mapToLong(Long::longValue).sorted().toArray();
  }

  public static long[] ids(long count) {
    return LongStream.rangeClosed(1, count).toArray();
  }

  /** The position as it comes back from a checkpoint. */
  public static Position stored(Position position) {
    try {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      PositionCodec.write(position, new DataOutputStream(bytes));
      return PositionCodec.read(new DataInputStream(new ByteArrayInputStream(bytes.toByteArray())));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
