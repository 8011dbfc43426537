package io.qwp.flink.table.oracle;

import io.qwp.testkit.QwpServer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Generates queries over a {@link Dataset}, and statements that store their results. */
final class QueryScripts {
  private static final String BY_K = "$.k = o.k";
  private static final List<String> CACHES =
      List.of(
          "'lookup.cache' = 'NONE'",
          "'lookup.cache' = 'PARTIAL', 'lookup.partial-cache.max-rows' = '3'",
          "'lookup.cache' = 'FULL', 'lookup.full-cache.periodic-reload.interval' = '1 h'");

  private final Dice dice;
  private final Dataset data;
  private final List<String> statements = new ArrayList<>();

  QueryScripts(Dice dice, Dataset data) {
    this.dice = dice;
    this.data = data;
    statements.add(
        "CREATE TEMPORARY VIEW orders AS SELECT id, k, n, big, d, tier, ts, PROCTIME() seen FROM "
            + data.orders());
  }

  /**
   * A union of lookup joins that differ only in a filter or a hint, which the planner may wrongly
   * merge.
   */
  Script lookups() {
    return query(siblings(2 + dice.below(2)));
  }

  Script scansAndLookups() {
    return query(List.of(scan(), scan(), view(join(lookup()))));
  }

  private Script query(List<String> branches) {
    String union = String.join(" UNION ALL ", branches);
    statements.add(
        dice.oneIn(4)
            ? "SELECT s, COUNT(*), COUNT(v), MIN(v), SUM(id) FROM (%s) GROUP BY s".formatted(union)
            : union);
    return new Script(statements, List.of());
  }

  Script statementSet() {
    List<String> tables = new ArrayList<>();
    StringBuilder set = new StringBuilder("EXECUTE STATEMENT SET BEGIN ");
    for (String branch : siblings(2)) {
      String table = sink("id INT, s STRING, v BIGINT", "");
      tables.add(table);
      set.append(
          "INSERT %s %s %s; ".formatted(dice.of("INTO", "INTO", "OVERWRITE"), table, branch));
    }
    statements.add(set + "END");
    return new Script(statements, tables);
  }

  /** An updating query into a table with a key, which may or may not be the query's own. */
  Script keyedSink() {
    String input =
        "(SELECT id, COALESCE(s, '?') s, COALESCE(v, 0) v FROM (%s))"
            .formatted(dice.oneIn(3) ? scan() : join(lookup()));
    String epoch = "TO_TIMESTAMP_LTZ(0, 3)";
    String ranked =
        "(SELECT *, ROW_NUMBER() OVER (PARTITION BY s ORDER BY v DESC, id) place FROM (SELECT DISTINCT * FROM %s))"
            .formatted(input);
    String query =
        dice.of(
            "SELECT s, 0, SUM(v), %s FROM %s GROUP BY s".formatted(epoch, input),
            "SELECT s, 0, COUNT(*), %s FROM %s GROUP BY s HAVING COUNT(*) %s"
                .formatted(epoch, input, dice.of("> 1", "< 3")),
            "SELECT 'n', n, COUNT(*), %s FROM (SELECT COUNT(*) n FROM %s GROUP BY s) GROUP BY n"
                .formatted(epoch, input),
            "SELECT s, place, v, %s FROM %s WHERE place <= 2".formatted(epoch, ranked),
            "SELECT s, v * 100 + id, v, %s FROM %s WHERE place <= 2".formatted(epoch, ranked));
    String table =
        sink(
            "s STRING, slot BIGINT, v BIGINT, ts TIMESTAMP_LTZ(3), PRIMARY KEY (s, slot%s) NOT ENFORCED"
                .formatted(dice.of("", ", ts")),
            " <<WITH ('sink.deletes' = 'tombstone')>>");
    statements.add("INSERT INTO %s %s".formatted(table, query));
    return new Script(statements, List.of(table));
  }

  private String sink(String columns, String options) {
    String table = QwpServer.uniqueTable("oracle");
    statements.add("CREATE TABLE %s (%s)%s".formatted(table, columns, options));
    return table;
  }

  private List<String> siblings(int count) {
    Lookup first = lookup();
    return Stream.generate(() -> view(join(varied(first)))).limit(count).toList();
  }

  /** Like {@link #join}, a query for the columns {@code id}, {@code s} and {@code v}. */
  private String scan() {
    String table = dice.of(data.orders(), data.keyed());
    String rows = "%s t WHERE %s".formatted(table, dice.oneIn(3) ? "TRUE" : filter("t"));
    String group = dice.of("tier", "k", "COALESCE(k, 'a')", "SUBSTRING(tier, 9)");
    String count = dice.of("*", "k", "NULLIF(n, 1)");
    String other = dice.of("MAX(big)", "SUM(big + 1)", "COUNT(*)", "COUNT(big)");
    return view(
        dice.oneIn(3)
            ? "SELECT id, k s, big v FROM " + rows
            : "SELECT CAST(COUNT(%s) AS INT) id, %s s, %s v FROM %s GROUP BY %2$s"
                .formatted(count, group, other, rows));
  }

  private String view(String query) {
    if (!dice.oneIn(4)) {
      return query;
    }
    String view = "view" + statements.size();
    statements.add("CREATE TEMPORARY VIEW %s AS %s".formatted(view, query));
    return "SELECT * FROM " + view;
  }

  /**
   * One lookup join. The first components are the same in its sibling joins, and the rest may vary.
   */
  private record Lookup(
      String kind,
      String table,
      String key,
      boolean filterInJoin,
      String probes,
      String hints,
      boolean newest,
      String filter) {}

  /** The new filter is often on the same column, so that nothing else in the plan differs. */
  private Lookup varied(Lookup first) {
    boolean byK = first.key().equals(BY_K);
    return new Lookup(
        first.kind(),
        first.table(),
        first.key(),
        first.filterInJoin(),
        first.probes(),
        dice.oneIn(4) ? hints() : first.hints(),
        byK && dice.oneIn(10) ? !first.newest() : first.newest(),
        dice.oneIn(2) ? "$.id > " + dice.below(14) : lookupFilter(byK));
  }

  private Lookup lookup() {
    boolean newest = dice.oneIn(6);
    String key =
        newest
            ? BY_K
            : dice.of(
                BY_K,
                "$.n = o.n",
                "$.id = o.n",
                "$.k = o.k AND $.n = o.n",
                "$.big = CAST(o.n AS BIGINT)",
                "$.n = CAST(o.big AS INT)",
                "$.k = LOWER(o.k)",
                "$.d = o.d",
                "$.ts = o.ts",
                "$.k = 'a'",
                "$.n = 2 AND $.tier = o.tier");
    return new Lookup(
        dice.of("JOIN", "JOIN", "LEFT JOIN"),
        dice.of(data.dimension(), data.keyed()),
        key,
        dice.oneIn(3),
        dice.oneIn(2) ? dice.of("o.n = 2", "o.k = 'a'", filter("o")) : "TRUE",
        hints(),
        newest,
        lookupFilter(key.equals(BY_K)));
  }

  private String join(Lookup lookup) {
    String second = dice.oneIn(6) ? joinClause(varied(lookup), "e", true) : "";
    return "SELECT o.id, d.k s, %s v FROM orders o %s %s WHERE (%s) AND (%s)"
        .formatted(
            second.isEmpty() ? "d.big + d.id" : "d.big + e.id",
            joinClause(lookup, "d", lookup.filterInJoin()),
            second,
            lookup.filterInJoin() ? "TRUE" : lookup.filter().replace("$", "d"),
            lookup.probes());
  }

  private String joinClause(Lookup lookup, String alias, boolean withFilter) {
    String table =
        "<<%s /*+ OPTIONS(%s, 'lookup.newest-row' = '%s') */||%s>>"
            .formatted(
                lookup.table(),
                lookup.hints(),
                lookup.newest(),
                lookup.newest() ? Dataset.newestOf(lookup.table()) : lookup.table());
    return "%s %s FOR SYSTEM_TIME AS OF o.seen AS $ ON %s AND (%s)"
        .formatted(lookup.kind(), table, lookup.key(), withFilter ? lookup.filter() : "TRUE")
        .replace("$", alias);
  }

  private String hints() {
    return "%s, 'lookup.async' = '%s'".formatted(dice.of(CACHES), dice.oneIn(2));
  }

  /**
   * An equality with a constant becomes part of the lookup key, which by design changes which row
   * is the newest.
   */
  private String lookupFilter(boolean mayBeNewest) {
    return mayBeNewest ? inequality("$") : filter("$");
  }

  private String filter(String table) {
    return switch (dice.below(5)) {
      case 0 -> inequality(table);
      case 1 -> "%s %s %s".formatted(equality(table), dice.of("AND", "OR"), inequality(table));
      case 2 -> "NOT (%s)".formatted(inequality(table));
      default -> equality(table);
    };
  }

  private String equality(String table) {
    return dice.of(
            "$.tier = 'gold'",
            "$.tier = 'basic'",
            "$.k = 'it''s'",
            "$.k = ''",
            "$.n = 1",
            "$.big = 2",
            "$.big = 4294967297",
            "$.d = 1e0",
            "$.d = 2.5",
            "CAST($.n AS BIGINT) = 3",
            "$.ts = TO_TIMESTAMP_LTZ(1704074400000, 3)")
        .replace("$", table);
  }

  private String inequality(String table) {
    return dice.of(
            "$.tier <> 'gold'",
            "$.tier IS NULL",
            "$.k IS NULL",
            "$.k IS NOT NULL",
            "$.k IN ('a', 'b', 'it''s')",
            "$.tier LIKE 'g%'",
            "$.n > 1",
            "$.n NOT IN (0, 3)",
            "$.big BETWEEN 2 AND 3",
            "$.d > 1e0",
            "MOD($.id, 2) > 0",
            "$.ts > TO_TIMESTAMP_LTZ(1704088800000, 3)",
            "$.ts < TIMESTAMP '2024-01-01 09:00:00'")
        .replace("$", table);
  }
}
