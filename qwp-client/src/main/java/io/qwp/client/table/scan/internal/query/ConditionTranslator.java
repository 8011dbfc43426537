package io.qwp.client.table.scan.internal.query;

import io.qwp.client.table.scan.internal.query.Condition.And;
import io.qwp.client.table.scan.internal.query.Condition.Comparison;
import io.qwp.client.table.scan.internal.query.Condition.IsNull;
import io.qwp.client.table.scan.internal.query.Condition.Not;
import io.qwp.client.table.scan.internal.query.Condition.Operator;
import io.qwp.client.table.scan.internal.query.Condition.Or;
import io.qwp.client.table.scan.internal.query.Condition.StartsWith;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Translates a condition to a filter. Negations are pushed down to single columns, where NULL can
 * be excluded explicitly. Only AND and OR remain above them, so if each term passes a superset of
 * its rows, the whole filter does too.
 */
final class ConditionTranslator {
  /** Limits the size of an AND or OR, because the server's compiler recurses once for each term. */
  private static final int MAX_TERMS = 256;

  private final Relation relation;

  ConditionTranslator(Relation relation) {
    this.relation = relation;
  }

  Filter translate(Condition condition) {
    return translate(condition, false);
  }

  private Filter translate(Condition condition, boolean negated) {
    if (condition instanceof Not not) {
      return translate(not.operand(), !negated);
    } else if (condition instanceof And and) {
      return negated ? any(and.operands(), true) : all(and.operands(), false);
    } else if (condition instanceof Or or) {
      return negated ? all(or.operands(), true) : any(or.operands(), false);
    } else if (condition instanceof Comparison comparison) {
      return on(comparison.column()).compare(operator(comparison, negated), comparison.value());
    } else if (condition instanceof IsNull isNull) {
      return negated ? on(isNull.column()).isNotNull() : on(isNull.column()).isNull();
    } else if (condition instanceof StartsWith startsWith) {
      return negated ? Filter.UNKNOWN : on(startsWith.column()).startsWith(startsWith.prefix());
    }
    return Filter.UNKNOWN;
  }

  private Filter all(List<Condition> operands, boolean negated) {
    return operands.size() > MAX_TERMS
        ? Filter.UNKNOWN
        : Filter.allOf(operands.stream().map(operand -> translate(operand, negated)).toList());
  }

  /**
   * Translates an OR. Text equalities become one IN for each column, which can use a symbol index.
   */
  private Filter any(List<Condition> operands, boolean negated) {
    List<Filter> terms = new ArrayList<>();
    Map<String, List<String>> texts = new LinkedHashMap<>();
    for (Condition operand : operands) {
      if (operand instanceof Comparison comparison
          && operator(comparison, negated) == Operator.EQUAL
          && comparison.value() instanceof String text
          && relation.column(comparison.column()).type().isText()) {
        texts.computeIfAbsent(comparison.column(), column -> new ArrayList<>()).add(text);
      } else {
        terms.add(translate(operand, negated));
      }
    }
    texts.forEach((column, values) -> terms.add(on(column).isAnyText(values)));
    return terms.size() > MAX_TERMS ? Filter.UNKNOWN : Filter.anyOf(terms);
  }

  private static Operator operator(Comparison comparison, boolean negated) {
    return negated ? comparison.operator().negated() : comparison.operator();
  }

  private ColumnFilters on(String column) {
    return new ColumnFilters(relation, relation.column(column));
  }
}
