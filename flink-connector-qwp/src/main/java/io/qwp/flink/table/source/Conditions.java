package io.qwp.flink.table.source;

import io.qwp.client.table.scan.internal.query.Condition;
import io.qwp.client.table.scan.internal.query.Condition.Operator;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.expressions.CallExpression;
import org.apache.flink.table.expressions.FieldReferenceExpression;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.expressions.ValueLiteralExpression;
import org.apache.flink.table.functions.BuiltInFunctionDefinitions;
import org.apache.flink.table.functions.FunctionDefinition;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;

/**
 * Translates Flink's filter expressions into conditions. An expression that has no certain
 * equivalent becomes opaque, and is left to Flink.
 */
@Internal
public final class Conditions {
  private static final Condition OPAQUE = new Condition.Opaque();
  private static final Map<FunctionDefinition, Operator> OPERATORS =
      Map.of(
          BuiltInFunctionDefinitions.EQUALS, Operator.EQUAL,
          BuiltInFunctionDefinitions.NOT_EQUALS, Operator.NOT_EQUAL,
          BuiltInFunctionDefinitions.LESS_THAN, Operator.LESS,
          BuiltInFunctionDefinitions.LESS_THAN_OR_EQUAL, Operator.AT_MOST,
          BuiltInFunctionDefinitions.GREATER_THAN, Operator.GREATER,
          BuiltInFunctionDefinitions.GREATER_THAN_OR_EQUAL, Operator.AT_LEAST);
  private static final List<LogicalTypeRoot> INTEGERS =
      List.of(
          LogicalTypeRoot.TINYINT,
          LogicalTypeRoot.SMALLINT,
          LogicalTypeRoot.INTEGER,
          LogicalTypeRoot.BIGINT);

  private final ZoneId sessionZone;

  public Conditions(ZoneId sessionZone) {
    this.sessionZone = sessionZone;
  }

  public Condition of(ResolvedExpression expression) {
    if (expression instanceof FieldReferenceExpression flag) {
      return new Condition.Comparison(flag.getName(), Operator.EQUAL, true);
    }
    if (!(expression instanceof CallExpression call)) {
      return OPAQUE;
    }
    FunctionDefinition function = call.getFunctionDefinition();
    List<ResolvedExpression> operands = call.getResolvedChildren();
    Operator operator = OPERATORS.get(function);
    if (operator != null) {
      return comparison(operands.get(0), operator, operands.get(1))
          .or(() -> comparison(operands.get(1), operator.mirrored(), operands.get(0)))
          .orElse(OPAQUE);
    } else if (function == BuiltInFunctionDefinitions.AND) {
      return new Condition.And(operands.stream().map(this::of).toList());
    } else if (function == BuiltInFunctionDefinitions.OR) {
      return new Condition.Or(operands.stream().map(this::of).toList());
    } else if (function == BuiltInFunctionDefinitions.NOT) {
      return new Condition.Not(of(operands.get(0)));
    } else if (function == BuiltInFunctionDefinitions.IS_NULL) {
      return isNull(operands.get(0));
    } else if (function == BuiltInFunctionDefinitions.IS_NOT_NULL) {
      return new Condition.Not(isNull(operands.get(0)));
    } else if (function == BuiltInFunctionDefinitions.LIKE && operands.size() == 2) {
      return like(operands.get(0), operands.get(1));
    }
    return OPAQUE;
  }

  /**
   * Rewrites a chain of ORs or ANDs as one call. A long IN list arrives as such a chain, and would
   * overflow the planner's stack if it were handed back unchanged.
   */
  static ResolvedExpression flatten(ResolvedExpression expression) {
    if (!(expression instanceof CallExpression call)) {
      return expression;
    }
    FunctionDefinition function = call.getFunctionDefinition();
    if (function != BuiltInFunctionDefinitions.AND && function != BuiltInFunctionDefinitions.OR) {
      return expression;
    }
    List<ResolvedExpression> operands = new ArrayList<>();
    Deque<ResolvedExpression> rest = new ArrayDeque<>(List.of(call));
    while (!rest.isEmpty()) {
      ResolvedExpression next = rest.removeLast();
      if (next instanceof CallExpression inner && inner.getFunctionDefinition() == function) {
        rest.addAll(inner.getResolvedChildren());
      } else {
        operands.add(flatten(next));
      }
    }
    Collections.reverse(operands);
    return call.replaceArgs(operands, call.getOutputDataType());
  }

  private static Condition isNull(ResolvedExpression operand) {
    return column(operand).<Condition>map(Condition.IsNull::new).orElse(OPAQUE);
  }

  private static Condition like(ResolvedExpression operand, ResolvedExpression pattern) {
    if (!(operand instanceof FieldReferenceExpression field)
        || !(pattern instanceof ValueLiteralExpression literal)) {
      return OPAQUE;
    }
    return literal
        .getValueAs(String.class)
        .filter(text -> text.matches("[^%_\\\\]*+%"))
        .<Condition>map(
            text -> new Condition.StartsWith(field.getName(), text.substring(0, text.length() - 1)))
        .orElse(OPAQUE);
  }

  private Optional<Condition> comparison(
      ResolvedExpression left, Operator operator, ResolvedExpression right) {
    if (!(right instanceof ValueLiteralExpression literal)) {
      return Optional.empty();
    }
    return column(left)
        .flatMap(
            name ->
                inSessionZone(literal, operator, typeOf(left))
                    .or(() -> value(literal, typeOf(left)))
                    .map(value -> new Condition.Comparison(name, operator, value)));
  }

  /**
   * Converts a TIMESTAMP literal that is compared with an instant. Flink may cast either side, and
   * both ways agree unless the session's zone skips or repeats that local time.
   */
  private Optional<Object> inSessionZone(
      ValueLiteralExpression literal, Operator operator, LogicalType other) {
    if (operator == Operator.EQUAL
        || operator == Operator.NOT_EQUAL
        || !other.is(LogicalTypeRoot.TIMESTAMP_WITH_LOCAL_TIME_ZONE)
        || !typeOf(literal).is(LogicalTypeRoot.TIMESTAMP_WITHOUT_TIME_ZONE)) {
      return Optional.empty();
    }
    return literal
        .getValueAs(LocalDateTime.class)
        .filter(time -> sessionZone.getRules().getValidOffsets(time).size() == 1)
        .map(time -> time.atZone(sessionZone).toInstant());
  }

  /**
   * Returns the value with which Flink would compare a column of the other type, if that is
   * certain.
   */
  private static Optional<?> value(ValueLiteralExpression literal, LogicalType other) {
    LogicalType type = typeOf(literal);
    if (other.is(LogicalTypeFamily.APPROXIMATE_NUMERIC)) {
      // Flink rounds the literal before it compares it with a FLOAT, so only exact literals are
      // safe.
      return literal
          .getValueAs(Number.class)
          .filter(
              number ->
                  other.is(LogicalTypeRoot.DOUBLE)
                      || number.floatValue() == number.doubleValue()
                      || type.is(LogicalTypeRoot.DOUBLE))
          .map(Number::doubleValue);
    } else if (other.is(LogicalTypeFamily.EXACT_NUMERIC)) {
      return type.is(LogicalTypeFamily.EXACT_NUMERIC)
          ? literal.getValueAs(Number.class)
          : Optional.empty();
    } else if (other.is(LogicalTypeFamily.CHARACTER_STRING)) {
      return literal.getValueAs(String.class);
    } else if (type.getTypeRoot() != other.getTypeRoot()) {
      return Optional.empty();
    }
    return switch (type.getTypeRoot()) {
      case BOOLEAN -> literal.getValueAs(Boolean.class);
      case DATE ->
          literal
              .getValueAs(LocalDate.class)
              .map(date -> date.atStartOfDay().toInstant(ZoneOffset.UTC));
      case TIMESTAMP_WITHOUT_TIME_ZONE ->
          literal.getValueAs(LocalDateTime.class).map(time -> time.toInstant(ZoneOffset.UTC));
      case TIMESTAMP_WITH_LOCAL_TIME_ZONE -> literal.getValueAs(Instant.class);
      default -> Optional.empty();
    };
  }

  /**
   * Returns the column that the expression refers to, looking through casts that change no value.
   */
  private static Optional<String> column(ResolvedExpression expression) {
    if (expression instanceof CallExpression cast
        && cast.getFunctionDefinition() == BuiltInFunctionDefinitions.CAST) {
      ResolvedExpression operand = cast.getResolvedChildren().get(0);
      return isWidening(typeOf(operand), typeOf(cast)) ? column(operand) : Optional.empty();
    }
    return expression instanceof FieldReferenceExpression field
        ? Optional.of(field.getName())
        : Optional.empty();
  }

  private static boolean isWidening(LogicalType from, LogicalType to) {
    if (INTEGERS.contains(from.getTypeRoot())) {
      return INTEGERS.indexOf(to.getTypeRoot()) >= INTEGERS.indexOf(from.getTypeRoot());
    }
    if (from.is(LogicalTypeFamily.TIMESTAMP)) {
      return to.is(from.getTypeRoot())
          && LogicalTypeChecks.getPrecision(to) >= LogicalTypeChecks.getPrecision(from);
    }
    return from.is(LogicalTypeFamily.APPROXIMATE_NUMERIC) && to.is(LogicalTypeRoot.DOUBLE);
  }

  private static LogicalType typeOf(ResolvedExpression expression) {
    return expression.getOutputDataType().getLogicalType();
  }
}
