package io.qwp.client.table.scan.internal.position;

import static java.util.function.Function.identity;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.qwp.client.egress.QueryResult;
import io.qwp.client.table.scan.TailSettings.ChangelogMode;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.LongSupplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random commits, late and future rows, upserts, dropped partitions and restores, which fall
 * between any two steps of the reader. {@code -Dqwp.test.seeds=N} tries more seeds.
 */
class TailModelITCase extends TailFixture {
  private static final int OPERATIONS = 50;
  private static final long STEP = DAY / 400;

  private record Row(long id, long value, long time) {}

  private final List<Row> stored = new ArrayList<>();
  private final List<Row> committed = new ArrayList<>();
  private Random random;
  private Follower follower;
  private boolean upsert;
  private long nextId;
  private long newest = DAY;

  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("qwp.test.seeds", 4));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void deliversWhatWasCommitted(long seed) {
    random = new Random(seed * 7_919);
    upsert = seed % 2 == 1;
    columns = List.of("id", "v", "ts");
    filters = seed % 4 < 2 ? List.of() : List.of("id % 3 != 0");
    if (upsert) {
      createKeyed();
      settings = settings.withChangelogMode(ChangelogMode.UPSERT);
    } else {
      create("WAL");
    }
    append(random.nextInt(3) * 700);
    follower = start(Follower.SMALL);

    for (int i = 0; i < OPERATIONS; i++) {
      change();
      for (int steps = random.nextInt(25); steps > 0; steps--) {
        follower.advance();
      }
      switch (random.nextInt(8)) {
        case 0, 1 -> follower.checkpoint();
        case 2 -> follower.restore(read());
        case 3 -> check();
        default -> {}
      }
    }
    check();
  }

  private void change() {
    List<Row> present = stored.stream().filter(row -> row.time() < FUTURE).toList();
    switch (present.isEmpty() ? 0 : random.nextInt(12)) {
      case 0, 1, 2 -> append(1 + random.nextInt(400));
      case 3 -> burstAmongTheNewest(present);
      case 4, 5 -> add(1 + random.nextInt(4), () -> random.nextLong(newest + 1));
      case 6 -> add(1 + random.nextInt(3), () -> FUTURE + random.nextLong(2 * DAY));
      case 7, 8 -> repeat(upsert && random.nextInt(4) == 0 ? 900 : 1 + random.nextInt(4));
      case 9 -> add(1 + random.nextInt(150), () -> newest);
      case 10 -> dropPartition(present);
      default -> addColumn();
    }
  }

  private void append(int rows) {
    add(rows, () -> newest += random.nextInt(3) * STEP);
  }

  private void burstAmongTheNewest(List<Row> present) {
    long from =
        present.stream()
            .mapToLong(Row::time)
            .sorted()
            .skip(Math.max(0, present.size() - Follower.SMALL.recentRows()))
            .findFirst()
            .orElseThrow();
    add(1 + random.nextInt(1_200), () -> random.nextLong(from, newest + 1));
  }

  private void add(int rows, LongSupplier time) {
    commit(Stream.generate(() -> new Row(nextId++, 0, time.getAsLong())).limit(rows).toList());
  }

  /** Writes stored rows again: as corrections to a keyed table, and otherwise as twins. */
  private void repeat(int rows) {
    int first = random.nextInt(stored.size());
    List<Row> again =
        stored.subList(first, Math.min(stored.size(), first + rows)).stream()
            .map(row -> new Row(row.id(), upsert ? random.nextInt(3) : 0, row.time()))
            .toList();
    if (upsert) {
      stored.subList(first, first + again.size()).clear();
    }
    commit(again);
  }

  private void commit(List<Row> rows) {
    if (!rows.isEmpty()) {
      run(
          rows.stream()
              .map(row -> "(%d, %d, %dL::TIMESTAMP)".formatted(row.id(), row.value(), row.time()))
              .collect(joining(", ", "INSERT INTO %s (id, v, ts) VALUES ", "")));
    }
    stored.addAll(rows);
    committed.addAll(rows);
  }

  /** Drops any partition that holds none of the newest rows, and may put a late row into it. */
  private void dropPartition(List<Row> present) {
    long day = stored.get(random.nextInt(stored.size())).time() / DAY;
    long newer = present.stream().filter(row -> row.time() / DAY > day).count();
    if (day >= FUTURE / DAY || newer >= Follower.SMALL.recentRows()) {
      run("ALTER TABLE %s DROP PARTITION LIST '" + LocalDate.ofEpochDay(day) + "'");
      stored.removeIf(row -> row.time() / DAY == day);
      add(random.nextInt(3), () -> day * DAY + random.nextLong(DAY));
    }
  }

  private void addColumn() {
    String name = "extra" + columns.size();
    run("ALTER TABLE %s ADD COLUMN " + name + (random.nextBoolean() ? " VARCHAR" : " BOOLEAN"));
    columns = Stream.concat(columns.stream(), Stream.of(name)).toList();
  }

  private void check() {
    follower.settle();
    List<Row> delivered = follower.rows.stream().map(TailModelITCase::toRow).toList();
    List<Row> expected = select();
    if (upsert) {
      Map<Long, Row> latest = new HashMap<>();
      delivered.forEach(row -> latest.put(row.id(), row));
      assertThat(expected).allMatch(row -> row.equals(latest.get(row.id())));
    } else {
      // A row that was dropped before the reader came to it is the only kind that may be missing.
      Map<Row, Long> copies = count(delivered);
      Map<Row, Long> atMost = count(committed);
      assertThat(count(expected).entrySet())
          .as("none is lost")
          .allMatch(entry -> copies.getOrDefault(entry.getKey(), 0L) >= entry.getValue());
      assertThat(copies.entrySet())
          .as("none is repeated")
          .allMatch(entry -> entry.getValue() <= atMost.get(entry.getKey()));
    }
    long present =
        stored.stream()
            .mapToLong(Row::time)
            .filter(time -> time < FUTURE)
            .max()
            .orElse(Long.MIN_VALUE);
    assertThat(follower.watermark()).isBetween(present, Math.max(present, newest + 1));
  }

  private List<Row> select() {
    String where = filters.isEmpty() ? "" : " WHERE " + filters.get(0);
    try (QueryResult result = client.query("SELECT id, v, ts FROM " + table + where)) {
      return result.toList().stream()
          .map(row -> new Row(row.getLong(0), row.getLong(1), row.getLong(2)))
          .toList();
    }
  }

  private static Row toRow(List<Object> values) {
    Instant time = (Instant) values.get(2);
    long micros = time.getEpochSecond() * 1_000_000 + time.getNano() / 1_000;
    return new Row((Long) values.get(0), (Long) values.get(1), micros);
  }

  private static Map<Row, Long> count(List<Row> rows) {
    return rows.stream().collect(groupingBy(identity(), counting()));
  }
}
