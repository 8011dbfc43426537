package io.qwp.client.table.write.internal.spec;

import io.qwp.client.table.internal.Sql;
import io.qwp.client.table.schema.ColumnType;
import io.qwp.client.table.value.EpochUnit;
import io.qwp.client.table.value.internal.FlatField;
import io.qwp.client.table.value.internal.TimeParser;
import java.io.Serializable;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The source of the designated timestamp. An existing table overrides it if a field has the name of
 * its designated column.
 *
 * @param field the position of the field that gives it, or -1
 * @param named whether the user made the choice
 * @param onlyDates whether the choice was among DATE fields, because the rows have no timestamp
 * @param doubt why no choice could be made, and what the user can do
 * @param unit the unit of a number
 * @param zone the zone of local times; null if it is not known
 * @param sessionZone the zone in which the engine computes local times
 */
public record TimeChoice(
    Source source,
    int field,
    boolean named,
    boolean onlyDates,
    String doubt,
    @Nullable EpochUnit unit,
    @Nullable ZoneId zone,
    ZoneId sessionZone)
    implements Serializable {

  /** What gives the designated timestamp. */
  public enum Source {
    FIELD,
    CLOCK,
    /** The key has no time, so all rows share one and each key has one row. */
    CONSTANT,
    /** Only an existing table can decide it. */
    UNDECIDED
  }

  static TimeChoice of(FieldNames fields, List<Integer> keys, Roles roles) {
    TimeChoice choice = new Chooser(fields, keys, roles).choose();
    if (roles.timestampUnit != null && !(choice.named && choice.source == Source.FIELD)) {
      throw new IllegalArgumentException(
          "%s needs %s, to name the column that holds the number."
              .formatted(
                  roles.nameOf(Setting.TIMESTAMP_UNIT), roles.nameOf(Setting.TIMESTAMP_COLUMN)));
    }
    return choice;
  }

  /** Why the field cannot give the designated timestamp, or null if it can. */
  @Nullable String objectionTo(FlatField field, Map<Setting, String> names) {
    ValueKind kind = ValueKind.of(field.type());
    if (field.form() == FlatField.Form.LOCAL_TIME && zone == null) {
      return ("Column '%s' gives the designated timestamp, which is an instant, but it is a"
              + " TIMESTAMP without a zone and the session is in %s. Declare it as TIMESTAMP_LTZ,"
              + " or name the zone of its values with %s, such as '%s' or 'UTC'")
          .formatted(field.name(), sessionZone, Setting.TIME_ZONE.nameIn(names), sessionZone);
    }
    if (kind.isNumber() && unit == null) {
      return ("Column '%s' gives the designated timestamp, but it is a %s. Name it in %s, and say"
              + " what it counts with %s: s, ms, us or ns")
          .formatted(
              field.name(),
              field.type(),
              Setting.TIMESTAMP_COLUMN.nameIn(names),
              Setting.TIMESTAMP_UNIT.nameIn(names));
    }
    if (kind == ValueKind.TIME && unit != null) {
      return "Column '%s' is a %s, so it takes no %s"
          .formatted(field.name(), field.type(), Setting.TIMESTAMP_UNIT.nameIn(names));
    }
    boolean isText = field.type().isText() && field.form() == FlatField.Form.VALUE;
    return kind == ValueKind.TIME || kind.isNumber() || isText
        ? null
        : "Column '%s' cannot be the designated timestamp, because it is a %s"
            .formatted(
                field.name(),
                field.form() == FlatField.Form.DOCUMENT ? "map or a list" : field.type());
  }

  /** The designated column of a new table, which keeps every digit that the field can have. */
  ColumnType newColumnType(ColumnType field) {
    if (field.isTimestamp()) {
      return field;
    }
    ValueKind kind = ValueKind.of(field);
    boolean whole = kind == ValueKind.INTEGER && unit != EpochUnit.NANOSECONDS;
    return kind == ValueKind.TIME || whole ? ColumnType.TIMESTAMP : ColumnType.TIMESTAMP_NS;
  }

  private record Chooser(FieldNames fields, List<Integer> keys, Roles roles) {
    TimeChoice choose() {
      String named = roles.timestampColumn;
      if (named != null) {
        return WriteSpec.CLOCK.equalsIgnoreCase(named)
            ? choice(Source.CLOCK, -1, false, "")
            : choice(Source.FIELD, fields.require(named, "timestamp column"), false, "");
      }
      List<Integer> candidates =
          keys.isEmpty() ? IntStream.range(0, fields.size()).boxed().toList() : keys;
      if (roles.eventTimeColumn != null) {
        int eventTime = fields.indexOf(roles.eventTimeColumn);
        if (candidates.contains(eventTime)) {
          return choice(Source.FIELD, eventTime, false, "");
        }
        if (keys.isEmpty()) {
          return undecided(
              "The event time '%s' is computed, so the sink does not get it"
                  .formatted(roles.eventTimeColumn),
              "the column that it comes from (a number also needs %s)"
                  .formatted(roles.nameOf(Setting.TIMESTAMP_UNIT)),
              false);
        }
      }
      List<Integer> timestamps = having(candidates, ColumnType::isTimestamp);
      return timestamps.isEmpty()
          ? among(having(candidates, ColumnType.DATE::equals), true)
          : among(timestamps, false);
    }

    private TimeChoice among(List<Integer> times, boolean onlyDates) {
      if (times.isEmpty()) {
        return choice(keys.isEmpty() ? Source.CLOCK : Source.CONSTANT, -1, false, "");
      }
      List<String> names = times.stream().map(field -> fields.get(field).name()).toList();
      int field = -1;
      if (times.size() == 1) {
        field = times.get(0);
      } else if (Sql.containsName(names, NewTable.CLOCK_COLUMN)) {
        field = fields.indexOf(NewTable.CLOCK_COLUMN);
      } else if (areOfAWindow(names)) {
        field = fields.indexOf("window_start");
      }
      return field >= 0
          ? choice(Source.FIELD, field, onlyDates, "")
          : undecided(
              "Any of the columns %s could be the designated timestamp".formatted(names),
              "one",
              onlyDates);
    }

    private static boolean areOfAWindow(List<String> names) {
      List<String> bounds = List.of("window_start", "window_end", "window_time");
      return Sql.containsName(names, bounds.get(0))
          && names.stream().allMatch(name -> Sql.containsName(bounds, name));
    }

    private List<Integer> having(List<Integer> candidates, Predicate<ColumnType> type) {
      return candidates.stream().filter(field -> type.test(fields.get(field).type())).toList();
    }

    private TimeChoice undecided(String cause, String which, boolean onlyDates) {
      String doubt =
          "%s. Name %s in %s%s"
              .formatted(
                  cause,
                  which,
                  roles.nameOf(Setting.TIMESTAMP_COLUMN),
                  keys.isEmpty() ? ", or '" + WriteSpec.CLOCK + "' for the writer's clock" : "");
      return choice(Source.UNDECIDED, -1, onlyDates, doubt);
    }

    private TimeChoice choice(Source source, int field, boolean onlyDates, String doubt) {
      ZoneId zone = roles.timeZone;
      if (zone == null && TimeParser.isUtc(roles.sessionZone)) {
        zone = ZoneOffset.UTC;
      }
      boolean named = roles.timestampColumn != null;
      return new TimeChoice(
          source, field, named, onlyDates, doubt, roles.timestampUnit, zone, roles.sessionZone);
    }
  }
}
