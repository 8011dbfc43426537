package io.qwp.flink.table.sink;

import io.qwp.client.QwpQueryClient;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.table.internal.Sql;
import io.qwp.client.table.scan.internal.query.ScanClients;
import io.qwp.client.table.schema.internal.TableSchema;
import io.qwp.client.table.schema.internal.Tables;
import io.qwp.client.table.staging.internal.StagingArea;
import io.qwp.client.table.staging.internal.StagingTables;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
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

  /** What happens to the staged rows at the end of the job. */
  enum Purpose {
    /** They replace the target's rows. */
    OVERWRITE,
    /** The staging table becomes the target, which must not exist. */
    CREATE,
    /** The staging table becomes the target, unless the target exists. */
    CREATE_IF_ABSENT,
    /** The staging table replaces the target table. */
    REPLACE
  }

  String targetName() {
    return target.definition().name();
  }

  String stagingTable() {
    return area.tableFor(targetName());
  }

  /**
   * Checks the target before the job runs, so that the last step does not refuse it after all the
   * work is done.
   */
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
                      if (purpose == Purpose.REPLACE) {
                        checkKeepsKeys(existing);
                      }
                    }));
  }

  /**
   * Refuses to drop a table's dedup keys. Other writers rely on them, and would store duplicates
   * without any error.
   */
  private void checkKeepsKeys(TableSchema existing) {
    List<String> key =
        existing.dedupKeys().stream().filter(name -> !TableSchema.isInternal(name)).toList();
    if (!key.isEmpty()
        && !Sql.containsName(existing.dedupKeys(), TableSchema.ROW_ID)
        && target.definition().dedupKeys().isEmpty()) {
      throw new ValidationException(
          ("Table '%s' deduplicates on %s, and its replacement would have no key. To keep the"
                  + " table and replace its rows, use INSERT OVERWRITE. To replace the table too,"
                  + " run DROP TABLE first or, on Flink 2, declare the new key: CREATE OR REPLACE"
                  + " TABLE %1$s (PRIMARY KEY (%s) NOT ENFORCED) AS SELECT ...")
              .formatted(existing.name(), key, String.join(", ", key)));
    }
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

  /**
   * Records that the input was read to its end. A job that is stopped with a savepoint also
   * finishes, but without this mark.
   */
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

  /**
   * Drops the staging tables if it can. The timeout is short because this blocks the JobManager,
   * and a later job drops whatever is left.
   */
  void tryToAbort() {
    try (StagingTables staging = new StagingTables(config, ABORT_TIMEOUT)) {
      staging.discard(area);
    } catch (RuntimeException e) {
      LOG.warn("Could not drop the staging table '{}'.", stagingTable(), e);
    }
  }

  /** The mark is an empty table in the staging area, so it is dropped with the area. */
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
