package io.qwp.flink.table.sink;

import io.qwp.client.table.internal.Sql;
import io.qwp.client.table.scan.internal.query.Condition;
import io.qwp.client.table.scan.internal.query.Condition.Operator;
import io.qwp.flink.source.mapper.StoredForm;
import io.qwp.flink.table.source.Conditions;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Objects;
import org.apache.flink.table.expressions.CallExpression;
import org.apache.flink.table.expressions.FieldReferenceExpression;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.functions.BuiltInFunctionDefinitions;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.jspecify.annotations.Nullable;

/**
 * Translates the WHERE clause of a DELETE into a range of stored instants. The designated timestamp
 * may be declared as a DATE, a local time or an epoch number, and one declared value then stands
 * for a span of instants: {@code day = DATE '2024-01-02'} is that whole day.
 */
final class DeleteRange {
  private static final BigDecimal SECONDS_PER_DAY = BigDecimal.valueOf(86_400);
  private static final BigDecimal MAX_SECONDS = BigDecimal.valueOf(1L << 40);

  private final String timeColumn;
  private final StoredForm form;
  private final ZoneId sessionZone;
  private final Conditions conditions;
  private @Nullable Instant start;
  private @Nullable Instant end;

  /**
   * How declared values map to instants.
   *
   * @param step the seconds between two neighbouring values
   * @param zone the zone in which the values are local times
   */
  private record Scale(BigDecimal step, ZoneId zone) {}

  /**
   * Intersects the filters.
   *
   * @param timeColumn the declared column that holds the designated timestamp
   * @throws IllegalArgumentException with the reason why the filters are not one range of it
   */
  DeleteRange(
      List<ResolvedExpression> filters, String timeColumn, StoredForm form, ZoneId sessionZone) {
    this.timeColumn = timeColumn;
    this.form = form;
    this.sessionZone = sessionZone;
    this.conditions = new Conditions(sessionZone);
    filters.forEach(this::narrow);
  }

  /** The first instant to delete, or null if the range is open at its start. */
  @Nullable Instant start() {
    return start;
  }

  /** The first instant after the range, or null if it is open at its end. */
  @Nullable Instant end() {
    return end;
  }

  private void narrow(ResolvedExpression filter) {
    if (!(filter instanceof CallExpression call)) {
      throw notARange();
    }
    List<ResolvedExpression> operands = call.getResolvedChildren();
    if (call.getFunctionDefinition() == BuiltInFunctionDefinitions.AND) {
      operands.forEach(this::narrow);
      return;
    }
    List<ResolvedExpression> plain = operands.stream().map(DeleteRange::withoutDateCast).toList();
    if (!(conditions.of(call.replaceArgs(plain, call.getOutputDataType()))
            instanceof Condition.Comparison comparison)
        || comparison.operator() == Operator.NOT_EQUAL
        || !Sql.sameName(comparison.column(), timeColumn)) {
      throw notARange();
    }

    Scale scale = scale(fieldIn(call), !plain.equals(operands));
    BigDecimal steps = steps(comparison.value(), scale);
    BigDecimal atOrAfter = steps.setScale(0, RoundingMode.CEILING);
    BigDecimal after = steps.setScale(0, RoundingMode.FLOOR).add(BigDecimal.ONE);
    Operator operator = comparison.operator();
    if (operator != Operator.LESS && operator != Operator.AT_MOST) {
      Instant from = instant(operator == Operator.GREATER ? after : atOrAfter, scale);
      start = start == null || from.isAfter(start) ? from : start;
    }
    if (operator != Operator.GREATER && operator != Operator.AT_LEAST) {
      Instant to = instant(operator == Operator.LESS ? atOrAfter : after, scale);
      end = end == null || to.isBefore(end) ? to : end;
    }
  }

  private Scale scale(FieldReferenceExpression field, boolean castToDate) {
    LogicalType type = field.getOutputDataType().getLogicalType();
    if (type.is(LogicalTypeRoot.DATE)) {
      return new Scale(SECONDS_PER_DAY, ZoneOffset.UTC);
    }
    if (type.is(LogicalTypeFamily.TIMESTAMP)) {
      ZoneId zone = form.isShifted(type) ? Objects.requireNonNull(form.zone()) : ZoneOffset.UTC;
      if (!castToDate) {
        return new Scale(BigDecimal.ONE.movePointLeft(LogicalTypeChecks.getPrecision(type)), zone);
      }
      boolean isInstant = type.is(LogicalTypeRoot.TIMESTAMP_WITH_LOCAL_TIME_ZONE);
      return new Scale(SECONDS_PER_DAY, isInstant ? sessionZone : zone);
    }
    if (type.is(LogicalTypeFamily.INTEGER_NUMERIC) && form.unit() != null) {
      return new Scale(BigDecimal.valueOf(form.unit().nanos(), 9), ZoneOffset.UTC);
    }
    throw new IllegalArgumentException(
        "'%s' is declared as %s, which is not compared as a time. Declare the table again with that column as TIMESTAMP_LTZ"
            .formatted(field.getName(), type.asSummaryString()));
  }

  /** The literal as a number of steps since 1970. An epoch number is that already. */
  private static BigDecimal steps(Object value, Scale scale) {
    if (!(value instanceof Instant time)) {
      return new BigDecimal(value.toString());
    }
    BigDecimal seconds =
        BigDecimal.valueOf(time.getEpochSecond()).add(BigDecimal.valueOf(time.getNano(), 9));
    return seconds.divide(scale.step(), 20, RoundingMode.HALF_EVEN);
  }

  private static Instant instant(BigDecimal steps, Scale scale) {
    BigDecimal seconds = steps.multiply(scale.step()).min(MAX_SECONDS).max(MAX_SECONDS.negate());
    LocalDateTime local =
        LocalDateTime.ofEpochSecond(seconds.longValue(), 0, ZoneOffset.UTC)
            .plusNanos(seconds.remainder(BigDecimal.ONE).movePointRight(9).longValue());
    if (scale.zone().getRules().getValidOffsets(local).size() != 1) {
      throw new IllegalArgumentException(
          "the range has a bound at %s, a local time that the clocks of %s skip or repeat"
              .formatted(local, scale.zone()));
    }
    return local.atZone(scale.zone()).toInstant();
  }

  /** Turns {@code CAST(ts AS DATE)} into a DATE field of that name. */
  private static ResolvedExpression withoutDateCast(ResolvedExpression operand) {
    return operand instanceof CallExpression cast
            && cast.getFunctionDefinition() == BuiltInFunctionDefinitions.CAST
            && cast.getOutputDataType().getLogicalType().is(LogicalTypeRoot.DATE)
            && cast.getResolvedChildren().get(0) instanceof FieldReferenceExpression field
        ? new FieldReferenceExpression(field.getName(), cast.getOutputDataType(), 0, 0)
        : operand;
  }

  /** The one field of a comparison, which may be under casts. */
  private static FieldReferenceExpression fieldIn(ResolvedExpression comparison) {
    ResolvedExpression operand =
        comparison.getResolvedChildren().stream()
            .filter(
                child ->
                    child instanceof FieldReferenceExpression || child instanceof CallExpression)
            .findFirst()
            .orElseThrow();
    return operand instanceof FieldReferenceExpression field ? field : fieldIn(operand);
  }

  private IllegalArgumentException notARange() {
    return new IllegalArgumentException("the condition is not one range of '" + timeColumn + "'");
  }
}
