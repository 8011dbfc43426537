package io.qwp.beam.providers;

import io.qwp.beam.QwpIO;
import io.qwp.beam.QwpIO.Read;
import io.qwp.beam.QwpIO.Write;
import io.qwp.beam.QwpTransform;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.Schema.Field;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.values.Row;

/** The options of a read or a write, by name. */
final class Options<T extends QwpTransform<?, ?, T>> {
  static final String URL = "url";
  static final String TABLE = "table";
  static final String QUERY = "query";
  static final String COLUMNS = "columns";
  static final String CONTINUOUS = "continuous";

  private static final String USERNAME = "username";
  private static final String PASSWORD = "password";

  static final Options<Read<Row>> READ =
      new Options<>(
          QwpIO.read(),
          List.of(
              Option.text(TABLE, "The table or view to read.", Read::from),
              Option.text(QUERY, "A query in QuestDB's SQL, in place of a table.", Read::fromQuery),
              Option.names(COLUMNS, "The columns to read.", Read::withColumns),
              Option.text("filter", "A condition in QuestDB's SQL.", Read::withFilter),
              Option.text(
                  "timestamp_column",
                  "The column that times and splits a query.",
                  Read::withTimestampColumn),
              Option.time(
                  "start_time", "The first time to read, in ISO 8601.", Read::withStartTime),
              Option.time(
                  "end_time", "The first time not to read, in ISO 8601.", Read::withEndTime),
              Option.number("splits", "How many time ranges to start with.", Read::withSplits),
              Option.flag(
                  CONTINUOUS, "Goes on to read rows as they arrive.", Read::withContinuousReading),
              Option.flag(
                  "start_at_latest",
                  "Leaves out the rows that are stored at the start.",
                  Read::withStartAtLatest),
              Option.millis(
                  "lateness_millis",
                  "How long the watermark waits for rows that are out of order.",
                  Read::withLateness),
              Option.millis(
                  "poll_interval_millis",
                  "How often to look for new rows.",
                  Read::withPollInterval),
              Option.flag(
                  "count_late_rows",
                  "Counts the rows that cannot be delivered, instead of failing.",
                  Read::withLateRowsCounted),
              Option.flag(
                  "reread_late_rows",
                  "Delivers those rows, and may repeat others.",
                  Read::withLateRowsReread),
              Option.text(
                  "changelog_mode",
                  "insert-only, or upsert to emit changed rows again.",
                  Read::withChangelogMode),
              Option.names(
                  "key", "The columns that identify a row in an upsert read.", Read::withKey),
              Option.number(
                  "recent_rows",
                  "Among how many of the newest rows any number of late ones are found.",
                  Read::withRecentRows),
              Option.millis(
                  "clock_skew_millis",
                  "How far ahead of the clock a row may move the watermark.",
                  Read::withClockSkew)));

  static final Options<Write<Row>> WRITE =
      new Options<>(
          QwpIO.<Row>write(),
          List.of(
              Option.text(
                  TABLE, "The table to write, which is created if it is missing.", Write::to),
              Option.text(
                  "timestamp_column",
                  "The field that gives the designated timestamp.",
                  Write::withTimestampColumn),
              Option.text(
                  "timestamp_unit",
                  "What a number in the timestamp column counts: s, ms, us or ns.",
                  Write::withTimestampUnit),
              Option.text("time_zone", "The zone of times that name none.", Write::withTimeZone),
              Option.names(
                  "expand_columns",
                  "Maps and JSON strings whose keys become columns.",
                  Write::withExpandColumns),
              Option.number(
                  "max_columns",
                  "The size of a table at which a new key makes a bad row.",
                  Write::withMaxColumns),
              Option.names("primary_key", "The upsert keys.", Write::withPrimaryKey),
              Option.names(
                  "symbol_columns",
                  "String fields that become SYMBOL columns.",
                  Write::withSymbolColumns),
              Option.names(
                  "indexed_columns",
                  "String fields that become indexed SYMBOL columns.",
                  Write::withIndexedColumns),
              Option.text(
                  "column_types",
                  "Types for new columns, such as: id UUID, place GEOHASH(6c).",
                  Write::withColumnTypes),
              Option.text(
                  "partition_by", "The partition size of a new table.", Write::withPartitionBy),
              Option.text(
                  "ttl", "How long a new table keeps its rows, such as 30 days.", Write::withTtl),
              Option.number(
                  "symbol_capacity",
                  "The distinct values expected in a new SYMBOL column.",
                  Write::withSymbolCapacity),
              Option.flag(
                  "at_least_once",
                  "Lets a retried bundle store its rows again.",
                  Write::withAtLeastOnce),
              Option.flag(
                  "requires_stable_input",
                  "Writes rows only once they are in a checkpoint.",
                  Write::withRequiresStableInput),
              Option.text(
                  "dead_letter_table",
                  "The table that takes bad rows.",
                  Write::withDeadLetterTable),
              Option.millis(
                  "commit_timeout_millis",
                  "How long a bundle waits through an outage.",
                  Write::withCommitTimeout)));

  private final T blank;
  private final List<Option<T>> options = new ArrayList<>();

  private Options(T blank, List<Option<T>> own) {
    this.blank = blank;
    options.add(
        Option.text(
            URL,
            "A QWP connect string such as ws::addr=localhost:9000; by default QDB_CLIENT_CONF.",
            (transform, url) -> transform.withUrl(url)));
    options.add(
        Option.text("token", "A Bearer token.", (transform, token) -> transform.withToken(token)));
    options.add(
        Option.names(
            "lossy_values",
            "The changes to a value that are allowed: reject, allow, or kinds such as nan.",
            (transform, kinds) ->
                transform.withLossyValues(
                    String.join(",", kinds)
                        .replaceFirst("(?i)^true$", "allow")
                        .replaceFirst("(?i)^false$", "reject"))));
    options.addAll(own);
  }

  Schema schema() {
    Stream<Field> login =
        Stream.of(
            Field.nullable(USERNAME, FieldType.STRING).withDescription("The user for Basic login."),
            Field.nullable(PASSWORD, FieldType.STRING).withDescription("The user's password."));
    return Stream.concat(options.stream().map(Option::field), login).collect(Schema.toSchema());
  }

  /**
   * Converts the options that are set to text.
   *
   * @param isColumn tests whether a name of one character is the name of a column
   */
  static Map<String, String> texts(Row configuration, Predicate<String> isColumn) {
    Map<String, String> values = new HashMap<>();
    for (String name : configuration.getSchema().getFieldNames()) {
      Object value = configuration.getValue(name);
      if (value instanceof Collection<?> items) {
        values.put(name, join(items.stream().map(String::valueOf).toList(), isColumn));
      } else if (value != null) {
        values.put(name, value.toString());
      }
    }
    return values;
  }

  /**
   * Joins a list with commas. When a user passes a string for a list option, Python sends the list
   * of its characters, which are joined back into the string.
   */
  private static String join(List<String> items, Predicate<String> isColumn) {
    boolean isText =
        items.size() > 1
            && items.stream().allMatch(item -> item.codePointCount(0, item.length()) == 1)
            && !items.stream().allMatch(isColumn);
    return String.join(isText ? "" : ",", items);
  }

  /** Builds the transform from these values, and ignores those that are not among its options. */
  T configure(Map<String, String> values) {
    T transform = blank;
    for (Option<T> option : options) {
      String value = values.get(option.field().getName());
      if (value != null) {
        transform = option.apply(transform, value);
      }
    }
    String username = values.get(USERNAME);
    String password = values.get(PASSWORD);
    if (username == null && password == null) {
      return transform;
    } else if (username == null || password == null || values.containsKey("token")) {
      throw new IllegalArgumentException("Give either 'username' and 'password', or 'token'.");
    }
    return transform.withCredentials(username, password);
  }
}
