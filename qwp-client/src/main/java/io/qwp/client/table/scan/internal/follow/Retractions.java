package io.qwp.client.table.scan.internal.follow;

import io.qwp.client.table.internal.Sql;
import io.qwp.client.table.scan.internal.cursor.RowRun;
import io.qwp.client.table.scan.internal.digest.RowList;
import io.qwp.client.table.scan.internal.position.KeyBook;
import io.qwp.client.table.scan.internal.position.RowIdentity;
import io.qwp.client.table.scan.internal.query.Relation;
import io.qwp.client.table.scan.internal.query.Scan;
import io.qwp.client.table.schema.Column;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Creates deletes for recent rows whose keys are gone from the table.
 *
 * <p>Only a few bits of a fingerprint identify the key, so several entries of the {@link KeyBook}
 * may match. Every match that the table lacks at that timestamp is deleted. Deleting a key that
 * never existed has no effect downstream.
 */
record Retractions(FollowedTable table, RowIdentity identity, KeyBook book) {

  /** The most rows to retract at once. Each one adds a UNION branch to the query. */
  static final int MAX_ROWS = 100;

  private record Candidate(long time, KeyBook.Entry key) {}

  boolean arePossible() {
    return book.entries() != null;
  }

  /**
   * Returns rows that hold the keys to delete. Their other columns are copied from an arbitrary
   * row.
   */
  List<RowRun> of(RowList gone) {
    Map<Long, Candidate> candidates = candidates(gone);
    Fingerprinter fingerprinter =
        new Fingerprinter(table.scan(), identity, identity.columns().size(), book);
    long[] times = IntStream.range(0, gone.length()).mapToLong(gone::time).distinct().toArray();
    table.read(
        new Selection(Removals.span(gone), times),
        batch -> {
          fingerprinter.read(batch);
          for (int row = 0; row < batch.rowCount(); row++) {
            candidates.remove(fingerprinter.keySums()[row]);
          }
          batch.release();
        });
    List<RowRun> runs = new ArrayList<>();
    if (!candidates.isEmpty()) {
      table.read(
          rowsFor(List.copyOf(candidates.values())),
          batch -> runs.add(new RowRun(batch, 0, batch.rowCount())));
    }
    return runs;
  }

  /**
   * Returns the keys that match the missing rows, indexed by the sum of their timestamp and key
   * hash.
   */
  private Map<Long, Candidate> candidates(RowList gone) {
    Map<Long, Candidate> candidates = new HashMap<>();
    long keyBits = identity.keyBits();
    for (int i = 0; i < gone.length(); i++) {
      for (KeyBook.Entry key : Objects.requireNonNull(book.entries())) {
        long sum = gone.time(i) + key.sum();
        if (((Fingerprinter.hashOfKey(sum) ^ gone.print(i)) & keyBits) == 0) {
          candidates.put(sum, new Candidate(gone.time(i), key));
        }
      }
    }
    return candidates;
  }

  /**
   * Builds a query that returns the keys, so that they arrive in the same column format as all
   * other rows.
   */
  private Relation rowsFor(List<Candidate> candidates) {
    Scan scan = table.scan();
    Relation relation = scan.relation();
    List<String> names = RowIdentity.namesIn(scan);
    List<Column> key = new ArrayList<>();
    identity.key().forEach(name -> key.add(scan.columns().get(names.indexOf(name))));
    key.add(relation.column(scan.followedTime().name()));
    String keys =
        candidates.stream()
            .map(candidate -> select(key, candidate))
            .collect(Collectors.joining(" UNION ALL "));
    String columns =
        relation.columns().stream()
            .map(column -> (key.contains(column) ? "k." : "other.") + Sql.identifier(column.name()))
            .collect(Collectors.joining(", "));
    return relation.computedBy(
        "SELECT %s FROM (%s) k CROSS JOIN (SELECT * FROM %s LIMIT 1) other"
            .formatted(columns, keys, Sql.identifier(relation.name())));
  }

  private static String select(List<Column> key, Candidate candidate) {
    List<String> literals = new ArrayList<>(candidate.key().literals());
    literals.add(candidate.time() + "L");
    return IntStream.range(0, key.size())
        .mapToObj(
            i -> {
              Column column = key.get(i);
              String type = column.type().isText() ? "VARCHAR" : column.type().toString();
              return "cast(%s AS %s) %s"
                  .formatted(literals.get(i), type, Sql.identifier(column.name()));
            })
        .collect(Collectors.joining(", ", "SELECT ", ""));
  }
}
