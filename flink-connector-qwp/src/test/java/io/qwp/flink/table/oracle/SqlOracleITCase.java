package io.qwp.flink.table.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import io.qwp.flink.testing.SharedCluster;
import io.qwp.testkit.QwpServer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.TableResult;
import org.apache.flink.table.catalog.Catalog;
import org.apache.flink.types.Row;
import org.apache.flink.util.CloseableIterator;
import org.apache.flink.util.ExceptionUtils;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Runs generated statements on QuestDB and on plain Flink tables with the same rows. The answers
 * must be equal, or ours must be a known refusal at planning that has changed nothing.
 *
 * <p>{@code -Dqwp.oracle.cases=N} runs more cases, and {@code -Dqwp.oracle.seed=S} starts at the
 * one with that seed.
 */
class SqlOracleITCase {
  private static final long FIRST_SEED = Long.getLong("qwp.oracle.seed", 0);
  private static final int CASES = Integer.getInteger("qwp.oracle.cases", 12);
  private static final int CASES_ON_ONE_DATASET = 50;
  private static final QwpServer SERVER = QwpServer.shared();

  private static final List<String> REFUSALS =
      List.of(
          "hints that select different rows",
          "'timestamp-column'",
          "'time-zone'",
          "its replacement would have no key");

  /**
   * Flink's planner fails here, before it asks the source, on some batch queries whose aggregates
   * are all counts of computed values. No source that takes aggregates can prevent that.
   */
  private static final String PLANNER_FAULT = "AggregatePushDownSpec.buildAggregateExpressions";

  private final AtomicInteger compared = new AtomicInteger();
  private Dataset data;
  private long dataSeed = -1;

  @TestFactory
  Stream<DynamicTest> answersAreThoseOfPlainFlink() {
    return Stream.concat(
        LongStream.range(FIRST_SEED, FIRST_SEED + CASES)
            .mapToObj(seed -> DynamicTest.dynamicTest("seed " + seed, () -> check(seed))),
        Stream.of(
            DynamicTest.dynamicTest(
                "most cases are compared, and not refused",
                () -> {
                  System.out.printf("The oracle compared %s of %d cases.%n", compared, CASES);
                  assertThat(compared.get()).isGreaterThanOrEqualTo(CASES * 2 / 3);
                })));
  }

  private void check(long seed) throws Exception {
    if (dataSeed != seed / CASES_ON_ONE_DATASET) {
      dataSeed = seed / CASES_ON_ONE_DATASET;
      data = Dataset.create(SERVER, new Dice(dataSeed));
    }
    Dice dice = new Dice(seed);
    Script script =
        switch ((int) (seed % 5)) {
          case 0 -> new QueryScripts(dice, data).lookups();
          case 1 -> new QueryScripts(dice, data).scansAndLookups();
          case 2 ->
              dice.oneIn(2)
                  ? new QueryScripts(dice, data).statementSet()
                  : new QueryScripts(dice, data).keyedSink();
          default -> new DdlScripts(dice).script();
        };
    Session session =
        new Session(
            seed % 2 == 0 ? RuntimeExecutionMode.STREAMING : RuntimeExecutionMode.BATCH,
            1 + dice.below(2),
            dice.of("UTC", "UTC", "Europe/Berlin"),
            dice.oneIn(2),
            seed % 5 < 3 && dice.oneIn(3));
    TableEnvironment ours = session.onQuestDb();
    try {
      if (compare(script, ours, session.onPlainTables(data))) {
        compared.incrementAndGet();
      }
    } catch (Exception | AssertionError e) {
      throw new AssertionError("Seed %d, %s:%n%s%n".formatted(seed, session, script), e);
    } finally {
      ours.getCatalog("db").ifPresent(Catalog::close);
    }
  }

  /** Runs the script on both sides. Returns false if a statement was refused for a known reason. */
  private static boolean compare(Script script, TableEnvironment ours, TableEnvironment plain)
      throws Exception {
    for (String statement : script.statements()) {
      List<Object> before = tablesInQuestDb();
      TableResult result;
      try {
        result = execute(ours, Script.forQuestDb(statement));
      } catch (RuntimeException refusal) {
        String trace = ExceptionUtils.stringifyException(refusal);
        if (REFUSALS.stream().noneMatch(trace::contains) && isPlanned(plain, statement)) {
          throw refusal;
        }
        assertThat(tablesInQuestDb()).as("tables after a refusal").isEqualTo(before);
        return false;
      }
      List<Row> answer = finish(result, statement);
      assertThat(answer)
          .containsExactlyInAnyOrderElementsOf(
              finish(plain.executeSql(Script.forPlainFlink(statement)), statement));
    }
    for (String table : script.tables()) {
      assertThat(ours.from(table).getResolvedSchema().toPhysicalRowDataType().getLogicalType())
          .isEqualTo(
              plain.from(table).getResolvedSchema().toPhysicalRowDataType().getLogicalType());
      String query =
          "SELECT `%s` FROM %s"
              .formatted(
                  String.join("`, `", plain.from(table).getResolvedSchema().getColumnNames()),
                  table);
      assertThat(finish(ours.executeSql(query), query))
          .containsExactlyInAnyOrderElementsOf(PlainCatalog.rowsOf(table));
    }
    return true;
  }

  /**
   * Runs a statement, with the manual's workaround if the planner fails, so that the answer is
   * still compared.
   */
  private static TableResult execute(TableEnvironment ours, String statement) {
    try {
      return ours.executeSql(statement);
    } catch (RuntimeException e) {
      if (!ExceptionUtils.stringifyException(e).contains(PLANNER_FAULT)) {
        throw e;
      }
      ours.getConfig().set("table.optimizer.source.aggregate-pushdown-enabled", "false");
      return ours.executeSql(statement);
    }
  }

  private static boolean isPlanned(TableEnvironment plain, String statement) {
    try {
      plain.executeSql(Script.forPlainFlink(statement));
      return true;
    } catch (RuntimeException refusedByFlinkItself) {
      return false;
    }
  }

  /** Waits for the statement's job, and returns what is left of a query's changes. */
  private static List<Row> finish(TableResult result, String statement) throws Exception {
    List<Row> rows = new ArrayList<>();
    if (!statement.startsWith("SELECT")) {
      result.await();
      return rows;
    }
    try (CloseableIterator<Row> changes = result.collect()) {
      changes.forEachRemaining(change -> PlainSink.apply(change, rows));
    }
    return rows;
  }

  private static List<Object> tablesInQuestDb() {
    return List.copyOf(
        SERVER.query("SELECT id FROM tables() WHERE table_name LIKE '%oracle%' ORDER BY id"));
  }

  private record Session(
      RuntimeExecutionMode mode, int parallelism, String zone, boolean atomic, boolean rowtime) {

    TableEnvironment onQuestDb() {
      TableEnvironment tables = environment();
      tables.getConfig().set("table.rtas-ctas.atomicity-enabled", String.valueOf(atomic));
      tables.executeSql(
          "CREATE CATALOG db WITH ('type' = 'qwp', 'url' = '%s'%s)"
              .formatted(SERVER.url(), rowtime ? ", 'rowtime-column' = 'rt'" : ""));
      tables.useCatalog("db");
      return tables;
    }

    TableEnvironment onPlainTables(Dataset data) {
      TableEnvironment tables = environment();
      register(tables);
      for (String table : List.of(data.orders(), data.dimension(), data.keyed())) {
        tables.executeSql("CREATE TABLE %s (%s)".formatted(table, Dataset.COLUMNS));
        tables.executeSql("CREATE TABLE %s LIKE %s".formatted(Dataset.newestOf(table), table));
      }
      return tables;
    }

    @SuppressWarnings("deprecation") // The other way needs a factory that Flink can discover.
    private static void register(TableEnvironment tables) {
      tables.registerCatalog("db", new PlainCatalog());
      tables.useCatalog("db");
    }

    private TableEnvironment environment() {
      TableEnvironment tables = SharedCluster.tables(mode, parallelism);
      tables.getConfig().set("table.local-time-zone", zone);
      tables.getConfig().set("table.exec.sink.require-on-conflict", "false");
      return tables;
    }
  }
}
