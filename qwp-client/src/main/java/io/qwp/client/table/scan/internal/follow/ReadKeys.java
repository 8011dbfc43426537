package io.qwp.client.table.scan.internal.follow;

import io.qwp.client.QwpQueryClient;
import io.qwp.client.table.internal.Sql;
import io.qwp.client.table.scan.TailSettings;
import io.qwp.client.table.scan.TailSettings.ChangelogMode;
import io.qwp.client.table.scan.internal.query.Relation;
import io.qwp.client.table.scan.internal.query.RowCounter;
import io.qwp.client.table.scan.internal.query.Scan;
import io.qwp.client.table.scan.internal.query.ScanException;
import io.qwp.client.table.scan.internal.query.TimeRange;
import io.qwp.client.table.scan.internal.query.ViewKeys;
import io.qwp.client.table.schema.Column;
import io.qwp.client.table.schema.internal.TableSchema;
import java.util.ArrayList;
import java.util.List;

/** Determines the changelog mode and the key of a continuous read. */
public final class ReadKeys {
  private ReadKeys() {}

  /**
   * Returns the settings with the mode and key filled in. Throws {@link IllegalArgumentException}
   * if the key cannot identify rows.
   */
  public static TailSettings resolve(
      QwpQueryClient client, TableSchema table, Scan scan, TailSettings settings) {
    boolean isView = table.kind() == TableSchema.Kind.MATERIALIZED_VIEW;
    List<String> own = isView ? ViewKeys.of(client, table) : table.dedupKeys();
    ChangelogMode mode = settings.changelogMode();
    if (mode == null) {
      mode = isView ? ChangelogMode.UPSERT : ChangelogMode.INSERT_ONLY;
    }
    if (mode == ChangelogMode.INSERT_ONLY) {
      return settings.withChangelogMode(mode).withKey(own);
    }
    Relation relation = scan.relation();
    List<String> key =
        settings.key().isEmpty()
            ? own
            : settings.key().stream().map(name -> relation.column(name).name()).toList();
    String time = scan.followedTime().name();
    if (settings.key().isEmpty() && TableSchema.isInternal(time)) {
      // Leave out the constant timestamp that the sink adds to a table whose key has no time
      // column.
      key = key.stream().filter(name -> !name.equals(time)).toList();
    }
    if (key.isEmpty()) {
      throw new IllegalArgumentException(
          ("An upsert read needs a key, and %s shows none. Declare the columns that tell its rows"
                  + " apart, '%s' among them, as the primary key, or set 'scan.changelog-mode' ="
                  + " 'insert-only'.")
              .formatted(relation, time));
    }
    List<String> needed = new ArrayList<>(own.isEmpty() ? List.of(time) : own);
    // A current-state table has one timestamp for all rows, so its key does not need that
    // column.
    if (!own.isEmpty()
        && !Sql.containsName(key, time)
        && !isView
        && hasOneTimestamp(new RowCounter(client, relation))) {
      needed.remove(time);
    }
    if (!key.containsAll(needed)) {
      throw new IllegalArgumentException(
          ("The key %s does not tell the rows of %s apart, so one row would replace another. The"
                  + " key of an upsert read must hold %s.")
              .formatted(key, relation, needed));
    }
    for (String name : key) {
      if (Column.find(scan.columns(), name).isEmpty()) {
        throw new IllegalArgumentException(
            "An upsert read of %s must read its key %s, but '%s' is not among the columns."
                .formatted(relation, key, name));
      }
    }
    return settings.withChangelogMode(mode).withKey(key);
  }

  /**
   * Fails an upsert read whose key lacks the timestamp if the table now has more than one
   * timestamp.
   */
  static void checkStillDistinct(RowCounter counter, Relation relation, TailSettings settings) {
    String time = relation.time().orElseThrow().name();
    if (settings.isUpsert()
        && !Sql.containsName(settings.key(), time)
        && !hasOneTimestamp(counter)) {
      throw new ScanException(
          ("The rows of %s have several timestamps, so the key %s does not tell them apart, and an"
                  + " old row could replace a newer one. Add '%s' to the key.")
              .formatted(relation, settings.key(), time));
    }
  }

  private static boolean hasOneTimestamp(RowCounter counter) {
    return counter.measure(TimeRange.ALL).range().width() <= 1;
  }
}
