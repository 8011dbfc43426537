package io.qwp.flink.table.sink;

import io.qwp.client.QwpQueryClient;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.table.scan.internal.query.ScanClients;
import io.qwp.client.table.schema.internal.TableSchema;
import io.qwp.client.table.schema.internal.Tables;
import io.qwp.client.table.staging.internal.StagingArea;
import io.qwp.client.table.staging.internal.StagingTables;
import java.io.Serializable;
import java.time.Duration;
import java.util.function.Consumer;
import org.apache.flink.table.api.ValidationException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A write that goes to a staging table, and changes its target only when the whole job has
 * succeeded. Each step may be repeated.
 */
record StagedWrite(
    Purpose purpose, TableCreation target, QwpConfig config, Duration timeout, StagingArea area)
    implements Serializable {
  private static final Logger LOG = LoggerFactory.getLogger(StagedWrite.class);
  private static final Duration ABORT_TIMEOUT = Duration.ofSeconds(5);

  /** What becomes of the staged rows. */
  enum Purpose {
    /** They take the place of the target's rows. */
    OVERWRITE,
    /** Their table becomes the target, which must not exist. */
    CREATE,
    /** Their table becomes the target, unless that exists. */
    CREATE_IF_ABSENT,
    /** Their table takes the place of the target. */
    REPLACE
  }

  String targetName() {
    return target.definition().name();
  }

  String stagingTable() {
    return area.tableFor(targetName());
  }

  /** Refuses a target that the last step would refuse, before the job has done its work. */
  private void checkTarget() {
    withClient(
        client ->
            new Tables(client)
                .describe(targetName())
                .ifPresent(
                    existing -> {
                      if (purpose == Purpose.CREATE) {
                        throw new ValidationException(
                            "Table '%s' already exists.".formatted(existing.name()));
                      }
                      if (existing.kind() != TableSchema.Kind.TABLE) {
                        throw new ValidationException(
                            "'%s' is a view in QuestDB, so a job cannot replace its rows."
                                .formatted(existing.name()));
                      }
                    }));
  }

  void begin() {
    checkTarget();
    if (purpose != Purpose.OVERWRITE) {
      withClient(client -> target.createAs(client, stagingTable()));
      return;
    }
    withClient(
        client -> {
          if (new Tables(client).describe(targetName()).isEmpty()) {
            target.createAs(client, targetName());
          }
        });
    withStaging(staging -> staging.createLike(area, targetName()));
  }

  /** Records that the input was read to its end. A job that is stopped finishes without this. */
  void markComplete() {
    withClient(client -> new Tables(client).create(target.definition().named(completionMark())));
  }

  void finish() {
    try (QwpQueryClient client = ScanClients.create(config)) {
      Tables tables = new Tables(client);
      if (tables.describe(completionMark()).isEmpty()) {
        LOG.warn("The job ended before its input did, so table '{}' is unchanged.", targetName());
        tryToAbort();
      } else if (purpose == Purpose.OVERWRITE) {
        withStaging(staging -> staging.overwrite(area, targetName()));
      } else if (purpose == Purpose.CREATE_IF_ABSENT && tables.describe(targetName()).isPresent()) {
        tryToAbort();
      } else {
        withStaging(staging -> staging.publish(area, targetName(), purpose == Purpose.REPLACE));
      }
    }
  }

  /** Gives up soon, as it holds up the JobManager. A later job drops what is left. */
  void tryToAbort() {
    try (StagingTables staging = new StagingTables(config, ABORT_TIMEOUT)) {
      staging.discard(area);
    } catch (RuntimeException e) {
      LOG.warn("Could not drop the staging table '{}'.", stagingTable(), e);
    }
  }

  /** An empty table in the area, which is dropped with it. */
  private String completionMark() {
    return area.tableFor(targetName() + "_complete");
  }

  private void withClient(Consumer<QwpQueryClient> action) {
    try (QwpQueryClient client = ScanClients.create(config)) {
      action.accept(client);
    }
  }

  private void withStaging(Consumer<StagingTables> action) {
    try (StagingTables staging = new StagingTables(config, timeout)) {
      action.accept(staging);
    }
  }
}
