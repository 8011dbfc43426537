package io.qwp.suites.cluster;

import static io.qwp.suites.cluster.RecipeJobs.check;

import io.qwp.testkit.HttpSql;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The CDC recipe: a snapshot, then inserts, updates, key changes and deletes, with a TaskManager
 * killed among them. A trigger records in PostgreSQL what the history must be.
 */
final class CdcRecipe {
  private static final String HEADING = "Change data capture from PostgreSQL";
  private static final int ROUNDS = 12;
  private static final String POSTGRES_VALUES =
      "id, name, balance, active::text, to_char(updated_at, 'YYYY-MM-DD\"T\"HH24:MI:SS.US\"Z\"')";

  private static final String SCHEMA =
      """
      CREATE TABLE customers (id int PRIMARY KEY, name text, balance numeric(12, 2), active boolean NOT NULL, updated_at timestamp(6));
      ALTER TABLE customers REPLICA IDENTITY FULL;
      CREATE TABLE changes (position serial, kind text, LIKE customers);
      CREATE FUNCTION record() RETURNS trigger LANGUAGE plpgsql AS $$
      BEGIN
        IF TG_OP = 'DELETE' OR (TG_OP = 'UPDATE' AND OLD.id <> NEW.id) THEN
          INSERT INTO changes VALUES (DEFAULT, 'delete', OLD.*);
        END IF;
        IF TG_OP <> 'DELETE' THEN
          INSERT INTO changes VALUES (DEFAULT, CASE WHEN OLD.id = NEW.id THEN 'update' ELSE 'insert' END, NEW.*);
        END IF;
        RETURN NULL;
      END $$;
      CREATE TRIGGER record AFTER INSERT OR UPDATE OR DELETE ON customers FOR EACH ROW EXECUTE FUNCTION record();
      INSERT INTO customers SELECT i, 'snapshot ' || i, i / 4.0, i % 2 = 0, clock_timestamp() FROM generate_series(1, 2000) i;
      """;

  /** The first argument is the round. One key changes twice in a row, and one comes back. */
  private static final String CHANGES =
      """
      INSERT INTO customers SELECT 10000 + 100 * %1$d + i, NULL, 0, true, clock_timestamp() FROM generate_series(1, 50) i;
      UPDATE customers SET balance = balance + 0.01, updated_at = clock_timestamp() WHERE id %% 7 = %1$d %% 7;
      UPDATE customers SET name = 'first %1$d' WHERE id = 1;
      UPDATE customers SET name = 'second %1$d', active = NOT active WHERE id = 1;
      UPDATE customers SET id = id + 100000 WHERE id = 100 + %1$d;
      DELETE FROM customers WHERE id BETWEEN 500 + 10 * %1$d AND 509 + 10 * %1$d;
      INSERT INTO customers VALUES (500 + 10 * %1$d, 'back', 1, false, NULL);
      """;

  private final RecipeJobs jobs;
  private final Postgres postgres;
  private final HttpSql questDb;

  CdcRecipe(RecipeJobs jobs, Postgres postgres) {
    this.jobs = jobs;
    this.postgres = postgres;
    questDb = jobs.questDb();
  }

  String run() {
    postgres.execute(SCHEMA);
    jobs.submit(
        HEADING,
        "'localhost',\n  'port' = '5432'",
        "'127.0.0.1', 'port' = '" + postgres.port() + "'");
    awaitEveryChange();
    for (int round = 0; round < ROUNDS; round++) {
      postgres.execute(CHANGES.formatted(round));
      if (round == ROUNDS / 3) {
        awaitEveryChange();
      } else if (round == 2 * ROUNDS / 3) {
        jobs.killTaskManager();
      }
    }
    awaitEveryChange();
    jobs.finish();

    List<String> current =
        postgres.execute("SELECT " + POSTGRES_VALUES + " FROM customers ORDER BY id");
    questDb.awaitApplied("customers");
    for (String query : jobs.recipe(HEADING).examples("questdb-sql")) {
      compare(query, query.replace(";", " ORDER BY id"), current);
    }
    List<String> history =
        postgres.execute("SELECT kind, " + POSTGRES_VALUES + " FROM changes ORDER BY id, position");
    compare(
        "the history",
        "SELECT change_kind, id, name, balance, active, updated_at FROM customer_history ORDER BY id, change_time",
        history);
    return "PostgreSQL CDC: %d current rows equal the source, and all %d changes are there once and in order, through a killed TaskManager."
        .formatted(current.size(), history.size());
  }

  private void awaitEveryChange() {
    long changes = Long.parseLong(postgres.execute("SELECT count(*) FROM changes").get(0));
    jobs.await(changes + " changes arrive", () -> questDb.count("customer_history") >= changes);
  }

  private void compare(String what, String query, List<String> expected) {
    List<String> stored = questDb.query(query).stream().map(CdcRecipe::line).toList();
    for (int row = 0; row < Math.min(stored.size(), expected.size()); row++) {
      check("row " + row + " of " + what, stored.get(row), expected.get(row));
    }
    check("the rows of " + what, stored.size(), expected.size());
  }

  /** A row as psql prints it. */
  private static String line(List<@Nullable Object> values) {
    return values.stream()
        .map(value -> Objects.toString(value, ""))
        .collect(Collectors.joining("|"));
  }
}
