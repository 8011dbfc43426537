package io.qwp.client.table.scan.internal.cursor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import io.qwp.client.QwpQueryClient;
import io.qwp.client.egress.Query;
import io.qwp.client.egress.QueryResult;
import io.qwp.client.table.scan.internal.ScanFixture;
import io.qwp.client.table.scan.internal.position.RangePosition;
import io.qwp.client.table.scan.internal.query.Relation;
import io.qwp.client.table.scan.internal.query.Scan;
import io.qwp.client.table.scan.internal.query.ScanException;
import io.qwp.client.table.scan.internal.query.TimeRange;
import io.qwp.testkit.FaultProxy;
import io.qwp.testkit.QwpServer;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class RangeCursorITCase extends ScanFixture {
  private final AtomicInteger resumes = new AtomicInteger();
  private final ScanListener listener =
      new ScanListener() {
        @Override
        public void onResume() {
          resumes.incrementAndGet();
        }
      };

  @Test
  void resumesFromAnyStepThoughEveryQueryOrdersTiesDifferently() {
    // Groups grow from one row to several batches.
    insert(1, 20_000, "cast(ln(x) * 6 AS LONG)");
    SERVER.awaitApplied(table);
    Scan scan = shuffled("ts");
    Random random = new Random(1);
    List<Long> ids = new ArrayList<>();
    RangePosition position = RangePosition.of(TimeRange.ALL);
    int queries = 0;

    for (; !position.range().isEmpty(); queries++) {
      try (RangeCursor cursor = new RangeCursor(client, scan, position, listener)) {
        List<ScanStep> steps = nextSteps(cursor);
        for (ScanStep step : steps.subList(0, 1 + random.nextInt(steps.size()))) {
          take(step, ids);
          position = (RangePosition) stored(step.next());
        }
      }
    }

    assertThat(queries).isGreaterThan(10);
    assertThat(sorted(ids)).isEqualTo(ids(20_000));
  }

  @Test
  void resumesInsideAnOversizedTimestampWhileItsRowsKeepTheirOrder() {
    insert(1, 70_000, "5");
    insert(70_001, 10, "6");
    SERVER.awaitApplied(table);
    List<Long> ids = new ArrayList<>();

    RangePosition position = firstStep(scan(), ids);
    ids.addAll(drain(new RangeCursor(client, scan(), position, listener)));

    assertThat(position.rowsDone()).isPositive();
    assertThat(sorted(ids)).isEqualTo(ids(70_010));
  }

  @Test
  void failsRatherThanResumeAmongRowsWhoseOrderChanged() {
    insert(1, 70_000, "5");
    SERVER.awaitApplied(table);
    for (Scan scan : List.of(shuffled("ts"), shuffled(null))) {
      RangePosition position = firstStep(scan, new ArrayList<>());

      assertThatThrownBy(() -> drain(new RangeCursor(client, scan, position, listener)))
          .isInstanceOf(ScanException.class)
          .hasMessageContaining("would repeat or skip rows");
    }
  }

  @Test
  void failsWhenAColumnHasChangedItsType() {
    insert(1, 1, "5");
    Scan scan = scan();
    SERVER.execute("ALTER TABLE " + table + " ALTER COLUMN id TYPE TIMESTAMP");

    assertThatThrownBy(() -> readAll(scan, 0))
        .isInstanceOf(ScanException.class)
        .hasMessageContainingAll("'id'", "LONG", "TIMESTAMP");
  }

  @Test
  void goesOnThroughCutConnectionsAndOnAnotherEndpoint() {
    insert(1, 100_000, "x / 300");
    SERVER.awaitApplied(table);
    List<Long> ids = new ArrayList<>();
    try (FaultProxy first = FaultProxy.to(SERVER);
        FaultProxy second = FaultProxy.to(SERVER);
        QwpQueryClient proxied =
            QwpQueryClient.fromConfig(
                "ws::addr=" + first.address() + "," + second.address() + ";max_batch_rows=1000;")) {
      first.refuse(true);
      var firstCut = first.cutAfterReplyBytes(100_001);
      var secondCut = second.cutAfterReplyBytes(200_001);
      RangeCursor cursor =
          new RangeCursor(proxied, scan(), RangePosition.of(TimeRange.ALL), listener);

      ids.addAll(drain(cursor));

      assertThat(firstCut).isDone();
      assertThat(secondCut).isDone();
    }
    assertThat(resumes).hasValueGreaterThanOrEqualTo(2);
    assertThat(sorted(ids)).isEqualTo(ids(100_000));
  }

  @Test
  void outlastsTheQueryTimeoutAndHalvesARangeThatGivesNothingInTime() {
    Duration timeout = Duration.ofMillis(500);
    try (QwpServer server = QwpServer.start()) {
      insert(server, 1, 1_000_000, "x / 3");
      server.awaitApplied(table);
      insert(1, 0, "x");
      Scan scan = scan();
      RangePosition start = RangePosition.of(new TimeRange(0, 400_000));
      server.restart(settings -> settings.queryTimeout(timeout));
      try (QwpQueryClient hurried = QwpQueryClient.fromConfig(server.url());
          QwpQueryClient other = QwpQueryClient.fromConfig(server.url())) {
        QueryResult stalled = other.query(scan.query(TimeRange.ALL).withInitialCredit(1));
        List<Long> ids = new ArrayList<>();
        RangeCursor cursor = new RangeCursor(hurried, scan, start, listener);
        nextSteps(cursor).forEach(step -> take(step, ids));
        await().pollDelay(timeout.multipliedBy(2)).until(() -> true);
        ids.addAll(drain(cursor));

        assertThat(sorted(ids)).isEqualTo(ids(1_000_000));
        assertThat(resumes).hasPositiveValue();

        Throwable timedOut = catchThrowable(stalled::completion);
        assertThat(
                sorted(
                    drain(
                        new RangeCursor(
                            failingWideQueries(hurried, timedOut), scan, start, listener))))
            .isEqualTo(ids(1_000_000));
      }
    }
  }

  private static QwpQueryClient failingWideQueries(QwpQueryClient client, Throwable failure) {
    Pattern bounds = Pattern.compile(">= cast\\((\\d+).* < cast\\((\\d+)");
    return (QwpQueryClient)
        Proxy.newProxyInstance(
            QwpQueryClient.class.getClassLoader(),
            new Class<?>[] {QwpQueryClient.class},
            (proxy, method, arguments) -> {
              Query query = (Query) arguments[0];
              Matcher range = bounds.matcher(query.sql());
              if (!range.find()
                  || Long.parseLong(range.group(2)) - Long.parseLong(range.group(1)) > 60_000) {
                throw failure;
              }
              return client.query(query);
            });
  }

  private Scan shuffled(String timeColumn) {
    String sql = "SELECT id, ts, rnd_double() r FROM " + table + " ORDER BY ts, r LIMIT 1000000";
    return Scan.of(Relation.ofQuery(client, sql, List.of("id"), timeColumn, List.of()));
  }

  private RangePosition firstStep(Scan scan, List<Long> ids) {
    try (RangeCursor cursor =
        new RangeCursor(client, scan, RangePosition.of(TimeRange.ALL), listener)) {
      ScanStep step = nextSteps(cursor).get(0);
      take(step, ids);
      return (RangePosition) stored(step.next());
    }
  }

  private static List<ScanStep> nextSteps(ScanCursor cursor) {
    List<ScanStep> steps = cursor.poll();
    while (steps.isEmpty()) {
      steps = cursor.poll();
    }
    return steps;
  }
}
