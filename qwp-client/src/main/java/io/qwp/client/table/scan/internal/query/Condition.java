package io.qwp.client.table.scan.internal.query;

import java.io.Serializable;
import java.util.List;

/**
 * A predicate with standard SQL semantics: a comparison with NULL is neither true nor false, and
 * numbers compare exactly. QuestDB differs on both points, which {@link Filter#of} compensates for.
 */
public sealed interface Condition extends Serializable {

  /** How a column is compared with a value. */
  enum Operator {
    EQUAL,
    NOT_EQUAL,
    LESS,
    AT_MOST,
    GREATER,
    AT_LEAST;

    /** Returns the operator that is true where this one is false. */
    public Operator negated() {
      return switch (this) {
        case EQUAL -> NOT_EQUAL;
        case NOT_EQUAL -> EQUAL;
        case LESS -> AT_LEAST;
        case AT_MOST -> GREATER;
        case GREATER -> AT_MOST;
        case AT_LEAST -> LESS;
      };
    }

    /** Returns the operator that has the same meaning when the two operands are swapped. */
    public Operator mirrored() {
      return switch (this) {
        case EQUAL, NOT_EQUAL -> this;
        case LESS -> GREATER;
        case AT_MOST -> AT_LEAST;
        case GREATER -> LESS;
        case AT_LEAST -> AT_MOST;
      };
    }
  }

  /** Compares a column with a Boolean, Number, String or Instant. */
  record Comparison(String column, Operator operator, Object value) implements Condition {}

  /** The column is NULL. */
  record IsNull(String column) implements Condition {}

  /** A text column begins with the prefix. */
  record StartsWith(String column, String prefix) implements Condition {}

  /** The operand is false. */
  record Not(Condition operand) implements Condition {}

  /** All operands are true. */
  record And(List<Condition> operands) implements Condition {}

  /** Any operand is true. */
  record Or(List<Condition> operands) implements Condition {}

  /** A part of a predicate that only the caller can evaluate. */
  record Opaque() implements Condition {}
}
