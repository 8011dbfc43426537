package io.qwp.client.table.staging.internal;

import io.qwp.client.egress.QueryException;
import io.qwp.client.table.internal.Sql;
import io.qwp.client.table.schema.internal.Tables;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds and drops the staging tables of jobs that have ended. */
final class Leftovers {
  /**
   * A staging table that has not been written for this long is assumed to belong to a failed job.
   */
  static final Duration MAX_IDLE = Duration.ofDays(7);

  private static final Logger LOG = LoggerFactory.getLogger(Leftovers.class);

  private Leftovers() {}

  /**
   * Drops the area's tables. A ticket table that a running statement locks is left for the process
   * that runs the statement.
   */
  static void dropAll(Database database, StagingArea area) {
    startingWith(database, area.prefix()).forEach(database::tryDrop);
  }

  /** Drops the tables of every area that was created, and last written, before the given time. */
  static void dropIdleSince(Database database, Instant time) {
    String recent = StagingArea.prefixOf(LocalDate.ofInstant(time, ZoneOffset.UTC));
    for (String table : startingWith(database, StagingArea.PREFIX)) {
      try {
        if (table.compareTo(recent) < 0
            && !isWrittenSince(database, table, time)
            && !new MoveLedger(database).hasUnfinishedOverwrite(table)
            && database.tryDrop(table)) {
          LOG.warn("Dropped table '{}', which a job that failed had left.", table);
        }
      } catch (QueryException e) {
        // The table may belong to another user, and that is no reason to fail this job.
        LOG.warn("Could not drop table '{}', which a job had left: {}", table, e.getMessage());
      }
    }
  }

  /** The staging tables of overwrites that may have emptied this target and not refilled it. */
  static List<String> unfinishedOverwrites(Database database, StagingArea own, String target) {
    int areaLength = own.prefix().length();
    String suffix = own.tableFor(target).substring(areaLength);
    return startingWith(database, StagingArea.PREFIX).stream()
        .filter(table -> table.length() == areaLength + suffix.length() && table.endsWith(suffix))
        .filter(new MoveLedger(database)::hasUnfinishedOverwrite)
        .toList();
  }

  private static boolean isWrittenSince(Database database, String table, Instant time) {
    return database.tables().walStatus(table).isPresent()
        && database.count(
                "SELECT count() FROM wal_transactions(%s) WHERE timestamp >= cast(%d AS TIMESTAMP)"
                    .formatted(Sql.literal(table), time.toEpochMilli() * 1000))
            > 0;
  }

  private static List<String> startingWith(Database database, String prefix) {
    return database.tables().list().stream()
        .map(Tables.Entry::name)
        .filter(name -> name.startsWith(prefix))
        .toList();
  }
}
