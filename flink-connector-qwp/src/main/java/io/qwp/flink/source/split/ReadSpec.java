package io.qwp.flink.source.split;

import io.qwp.client.QwpQueryClient;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.table.scan.TailSettings;
import io.qwp.client.table.scan.internal.ReadRequest;
import io.qwp.client.table.scan.internal.SplitPlanner;
import io.qwp.client.table.scan.internal.query.Scan;
import io.qwp.client.table.scan.internal.query.ScanClients;
import java.io.Serializable;
import java.util.List;
import org.apache.flink.annotation.Internal;

/**
 * Describes a read completely, except for the type of its records.
 *
 * @param splits the number of splits to aim for, or 0 to let the planner decide
 * @param tail the settings for following the table, which a bounded read ignores
 * @param watermarks whether readers emit their position as a watermark
 */
@Internal
public record ReadSpec(
    QwpConfig config,
    Scan scan,
    int splits,
    Mode mode,
    TailSettings tail,
    boolean watermarks,
    OtherReaders others)
    implements Serializable {

  /** Which rows are read. */
  public enum Mode {
    /** The rows that are stored when the read starts. */
    BOUNDED,
    /** The stored rows, and then every new row. */
    CONTINUOUS,
    /** Only the rows that are committed after the read starts. */
    LATEST
  }

  /** What the readers that do not follow the tail do in a continuous read. */
  public enum OtherReaders {
    /** They read part of the history, and then become idle. */
    IDLE,
    /**
     * They read part of the history, and then finish. Their final watermark flushes SQL's local
     * window aggregates, which idleness does not. This is unsafe with an idle timeout, because
     * event time would end as soon as the tail became idle.
     */
    FINISH,
    /**
     * They read nothing and stay idle, which is safe both with SQL windows and with an idle
     * timeout.
     */
    UNUSED
  }

  public ReadSpec {
    if (splits != 0) {
      SplitPlanner.checkSplits(splits);
    }
    if (mode != Mode.BOUNDED) {
      scan.followedTime();
    }
  }

  /**
   * Asks the server for the table or the query, and checks the request against it.
   *
   * @param columns the columns to read, or an empty list for all
   */
  public static ReadSpec resolve(
      QwpConfig config, ReadRequest request, List<String> columns, int splits) {
    Mode mode =
        request.latest() ? Mode.LATEST : request.continuous() ? Mode.CONTINUOUS : Mode.BOUNDED;
    try (QwpQueryClient client = ScanClients.create(config)) {
      ReadRequest.Resolved read = request.resolve(client, columns, List.of());
      return new ReadSpec(
          config, read.scan(), splits, mode, read.tail(), false, OtherReaders.UNUSED);
    }
  }

  public boolean isBounded() {
    return mode == Mode.BOUNDED;
  }

  /** Returns whether the read emits updates that replace earlier rows with the same key. */
  public boolean isUpsert() {
    return !isBounded() && tail.isUpsert();
  }

  public ReadSpec withScan(Scan other) {
    return new ReadSpec(config, other, splits, mode, tail, watermarks, others);
  }

  public ReadSpec with(OtherReaders fate) {
    return new ReadSpec(config, scan, splits, mode, tail, watermarks, fate);
  }

  public ReadSpec withDeletes(boolean deletes) {
    return new ReadSpec(config, scan, splits, mode, tail.withDeletes(deletes), watermarks, others);
  }

  public ReadSpec asBounded() {
    return new ReadSpec(config, scan, splits, Mode.BOUNDED, tail, watermarks, others);
  }

  public ReadSpec withWatermarks() {
    scan.relation().requireTime("A source watermark");
    return new ReadSpec(config, scan, splits, mode, tail, true, others);
  }

  public QwpQueryClient newClient() {
    return ScanClients.create(config);
  }
}
